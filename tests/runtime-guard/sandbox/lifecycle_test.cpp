// However a task ends, nothing of it is left.
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <random>
#include <thread>

#include "tests/runtime-guard/sandbox/support.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

std::vector<pid_t> children() {
  std::istringstream text(read_file("/proc/thread-self/children"));
  return {std::istream_iterator<pid_t>(text), {}};
}

std::size_t count_entries(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

Words names_in(const fs::path& folder) {
  Words names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  // The thread sanitizer leaves these when it is killed as it starts.
  std::erase_if(names, [](const std::string& name) { return name.starts_with("tsan.rodata."); });
  return names;
}

/// The cgroups that these helpers made and did not remove.
Words cgroups_of(const std::vector<pid_t>& helpers) {
  const std::string own = read_file("/proc/self/cgroup");
  const bool legacy = own.find(":memory:") != std::string::npos;
  const std::size_t start = own.find('/', own.find(legacy ? ":memory:" : "0::"));
  const std::string folder =
      (legacy ? "/sys/fs/cgroup/memory" : "/sys/fs/cgroup") + own.substr(start, own.find('\n', start) - start);
  Words left;
  std::error_code no_cgroups;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, no_cgroups)) {
    for (const pid_t helper : helpers) {
      if (entry.path().filename().string().find("-" + std::to_string(helper) + "-") != std::string::npos) {
        left.push_back(entry.path());
      }
    }
  }
  return left;
}

class Lifecycle : public testing::Test {
 protected:
  Lifecycle() {
    // Whatever outlives its parent becomes this process's child, where it can be seen.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    fs::permissions(temporary.path(), fs::perms::all);
    setenv("TMPDIR", temporary.path().c_str(), 1);
  }

  void TearDown() override {
    reap_orphans();
    EXPECT_THAT(cgroups_of(helpers), testing::IsEmpty());
    EXPECT_EQ(count_entries("/proc/self/fd"), descriptors);
    EXPECT_EQ(read_file("/proc/self/mountinfo"), mounts);
    EXPECT_THAT(names_in(temporary.path()), testing::IsEmpty());
    setenv("TMPDIR", temporary.path().parent_path().c_str(), 1);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
  }

  void reap_orphans() {
    const auto deadline = std::chrono::steady_clock::now() + 30s;
    for (pid_t pid = 0; (pid = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
      ASSERT_LT(std::chrono::steady_clock::now(), deadline) << "still running: " << testing::PrintToString(children());
      pid > 0 ? helpers.push_back(pid) : std::this_thread::sleep_for(200us);
    }
  }

  void note_helpers() { std::ranges::copy(children(), std::back_inserter(helpers)); }

  const ScratchDir temporary;
  const std::size_t descriptors = count_entries("/proc/self/fd");
  const std::string mounts = read_file("/proc/self/mountinfo");
  std::vector<pid_t> helpers;
  const Words busy = {"/bin/sh", "-c", "echo x >file; mkdir -m 0 $HOME/closed; sleep 100 & sleep 100"};
};

TEST_F(Lifecycle, FiveThousandRunsLeaveNothing) {
  const ScratchDir input;
  input.write("data", "x");
  {
    const Sandbox cold;
    const Sandbox pooled({.pool = 3});
    const Sandbox hurried({.limits = {.wall_time = 2ms, .cpu_time = 1s}});
    const Sandbox weaker(
        {.limits = {.wall_time = 3ms, .cpu_time = 1s}, .tier = SandboxTier::weaker_without_namespaces});
    for (int round = 0; round < 250; ++round) {
      for (int task = 0; task < 8; ++task) {
        ASSERT_TRUE(cold.run({{"/bin/true"}})->succeeded());
        ASSERT_EQ(pooled.run({.command = {"/bin/cat", "/in/data"}, .in = input.path()})->out, "x");
      }
      for (const Sandbox* sandbox : {&hurried, &hurried, &hurried, &weaker}) {
        ASSERT_EQ(sandbox->run({busy})->outcome, SandboxOutcome::wall_time_limit);
      }
    }
    note_helpers();
    EXPECT_EQ(helpers.size(), 4);
    // The pool's three, and a few that are being torn down.
    EXPECT_LT(cgroups_of(helpers).size(), 50);
    for (const pid_t helper : helpers) {
      EXPECT_LT(
          std::ranges::count(
              read_file("/proc/" + std::to_string(helper) + "/task/" + std::to_string(helper) + "/children"), ' '),
          50);
    }
  }
  EXPECT_THAT(children(), testing::IsEmpty());
}

TEST_F(Lifecycle, AKilledCallerLeavesNothing) {
  // The kills must reach past the start-up of a slow build too.
  const auto start = std::chrono::steady_clock::now();
  ASSERT_EQ(Process(guard({"sandbox", "--", "true"})).finish().status, 0);
  const auto span = std::clamp<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - start,
                                                         std::chrono::milliseconds(12), std::chrono::milliseconds(100));
  ASSERT_NO_FATAL_FAILURE(reap_orphans());
  helpers.clear();
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int round = 0; round < 200; ++round) {
    Words command = guard({"sandbox", "--tier", round % 4 == 0 ? "weaker-without-namespaces" : "full", "--"});
    command.insert(command.end(), busy.begin(), busy.end());
    Process caller(command);
    std::this_thread::sleep_for(span * (random() % 1000) / 1000);
    kill(caller.pid(), SIGKILL);
    ASSERT_EQ(caller.finish().status, 128 + SIGKILL);
    ASSERT_NO_FATAL_FAILURE(reap_orphans());
    ASSERT_THAT(cgroups_of(helpers), testing::IsEmpty());
  }
  EXPECT_FALSE(helpers.empty());
}

TEST_F(Lifecycle, ACommandThatEndsLeavesNothing) {
  for (int round = 0; round < 20; ++round) {
    ASSERT_EQ(Process(guard({"sandbox", "--", "sh", "-c", "sleep 100 & exit 4"})).finish().status, 4);
    ASSERT_NO_FATAL_FAILURE(reap_orphans());
    ASSERT_THAT(cgroups_of(helpers), testing::IsEmpty());
  }
}

TEST_F(Lifecycle, AKilledHelperIsReplacedAndTidiedUpAfter) {
  {
    const Sandbox sandbox({.pool = 2});
    sandbox.prepare().value();
    note_helpers();
    ASSERT_EQ(helpers.size(), 1);
    kill(helpers[0], SIGKILL);
    siginfo_t ended{};
    waitid(P_PID, helpers[0], &ended, WEXITED | WNOWAIT);
    EXPECT_TRUE(sandbox.run({{"true"}})->succeeded());
  }
  reap_orphans();
  EXPECT_TRUE(Sandbox().run({{"true"}})->succeeded());
}

TEST_F(Lifecycle, AForkedHostGetsItsOwnHelper) {
  const Sandbox sandbox({.pool = 1});
  sandbox.prepare().value();
  Process child({"/bin/true"}, "", [&] { _exit(sandbox.run({{"sh", "-c", "exit 5"}})->status); });
  EXPECT_EQ(child.finish().status, 5);
  EXPECT_TRUE(sandbox.run({{"true"}})->succeeded());
}

}  // namespace
}  // namespace weir::test
