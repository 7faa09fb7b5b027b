// weir::Sandbox and `weir-guard sandbox` beside bubblewrap. The two sides of each row take turns, so that a busy
// machine slows both.
//
//   sandbox_bench [ROUNDS]
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <thread>

#include "runtime-guard/sandbox/wire.hpp"
#include "weir/sandbox.hpp"

namespace {

using Words = std::vector<std::string>;
using Work = std::function<void()>;
using namespace std::chrono_literals;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Starts a program and reads its output, as a caller of either command would.
void spawn(Words words) {
  std::array<int, 2> output{};
  weir::sandbox::must(pipe2(output.data(), O_CLOEXEC), "make a pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
  pid_t pid = 0;
  int status =
      posix_spawn(&pid, words[0].c_str(), &actions, nullptr, weir::sandbox::pointers_to(words).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(output[1]);
  for (std::array<char, 4096> buffer; read(output[0], buffer.data(), buffer.size()) > 0;) {
  }
  close(output[0]);
  if (status == 0) waitpid(pid, &status, 0);
  if (status != 0) throw std::runtime_error(words[0] + " failed");
}

/// Every namespace, and fewer mounts than Weir makes. It loads no seccomp filter, and has no Landlock and no limits.
Work bubblewrap(const Words& command, const Words& more = {}) {
  Words words = {"/usr/bin/bwrap",    "--unshare-all", "--unshare-user",
                 "--die-with-parent", "--new-session", "--clearenv"};
  words = words + Words{"--cap-drop", "ALL", "--ro-bind", "/usr", "/usr", "--proc", "/proc", "--dev", "/dev"};
  for (const std::string folder : {"/bin", "/lib", "/lib64"})
    words = words + Words{"--symlink", "usr" + folder, folder};
  words = words + Words{"--ro-bind", "/etc/ld.so.cache", "/etc/ld.so.cache", "--tmpfs", "/tmp", "--tmpfs", "/out"};
  return [words = words + Words{"--setenv", "LANG", "C.UTF-8"} + more + command] { spawn(words); };
}

Work library(const weir::Sandbox& sandbox, const weir::SandboxTask& task) {
  return [=] {
    if (!sandbox.run(task)->succeeded()) throw std::runtime_error("a task failed");
  };
}

/// Two callers for each processor, each running tasks back to back.
Work sustained(const Work& work, int tasks) {
  return [=] {
    std::vector<std::jthread> callers(2 * std::thread::hardware_concurrency());
    for (std::size_t caller = 0; caller < callers.size(); ++caller) {
      callers[caller] = std::jthread([&, caller, step = callers.size()] {
        for (auto task = static_cast<int>(caller); task < tasks; task += static_cast<int>(step)) work();
      });
    }
  };
}

void compare(const char* name, int rounds, const Work& theirs, const Work& ours, int tasks = 1) {
  std::array<std::vector<double>, 2> times;
  for (int round = -1; round < rounds; ++round) {
    for (const int side : {round & 1, ~round & 1}) {
      // Lets the last sandbox be torn down and the pool refill, so that neither is charged to the other side.
      std::this_thread::sleep_for(tasks == 1 ? 8ms : 200ms);
      const auto start = std::chrono::steady_clock::now();
      (side == 0 ? theirs : ours)();
      const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
      if (round >= 0) times[side].push_back(taken.count() / tasks);
    }
  }
  for (std::vector<double>& side : times) std::ranges::sort(side);
  std::printf("| %-34s |", name);
  // On a busy machine the median includes waiting for a processor. The first decile mostly does not.
  for (const int rank : {rounds / 2, rounds / 10}) {
    std::printf(" %6.2f | %6.2f | %5.2f |", times[0][rank], times[1][rank], times[0][rank] / times[1][rank]);
  }
  std::puts("");
}

}  // namespace

int main(int count, char** arguments) {
  const int rounds = std::max(count > 1 ? std::stoi(arguments[1]) : 300, 1);
  const Words nothing = {"/bin/true"};
  const Words python = {"/usr/bin/python3", "-c", "print(1)"};
  const Words input = {"--ro-bind", "/usr/include", "/in"};
  const Words guard = {WEIR_GUARD_PROGRAM, "sandbox", "--"};
  const weir::Sandbox cold;
  const weir::Sandbox pooled({.pool = 4});
  pooled.prepare().value();

  std::printf("User %u, memory limited by the %s. Milliseconds, over %d rounds.\n\n", geteuid(),
              std::string(name_of(cold.run({nothing})->memory_enforcer)).c_str(), rounds);
  std::printf(
      "| %-34s | Median: bwrap | Weir | Ratio | First decile: bwrap | Weir | Ratio |\n|---|--:|--:|--:|--:|--:|--:|\n",
      "Task");
  compare("Library, cold", rounds, bubblewrap(nothing), library(cold, {nothing}));
  compare("Library, cold, with /in", rounds, bubblewrap(nothing, input),
          library(cold, {.command = nothing, .in = input[1]}));
  compare("Library, from the pool", rounds, bubblewrap(nothing), library(pooled, {nothing}));
  compare("Library, from the pool, with /in", rounds, bubblewrap(nothing, input),
          library(pooled, {.command = nothing, .in = input[1]}));
  compare("Library, sustained", rounds / 60 + 1, sustained(bubblewrap(nothing), 200),
          sustained(library(cold, {nothing}), 200), 200);
  compare("`weir-guard sandbox`", rounds, bubblewrap(nothing), [&] { spawn(guard + nothing); });
  compare("Python, cold", rounds / 3 + 1, bubblewrap(python), library(cold, {python}));
  compare("Python, from the pool", rounds / 3 + 1, bubblewrap(python), library(pooled, {python}));
  compare("Python, `weir-guard sandbox`", rounds / 3 + 1, bubblewrap(python), [&] { spawn(guard + python); });
}
