#include "runtime-guard/mappers/processes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <list>
#include <system_error>

#include "runtime-guard/mappers/root_state.hpp"
#include "runtime-guard/mappers/supervisor.hpp"
#include "runtime-guard/mappers/writing.hpp"

namespace weir {
namespace {

using Clock = std::chrono::steady_clock;

Refusal not_started(int error) {
  return {"", error == E2BIG ? "too-large" : "system",
          "the program did not start: " + std::generic_category().message(error)};
}

struct Channel {
  Descriptor near;
  Descriptor far;

  bool open(bool two_way) {
    int ends[2];
    if ((two_way ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) : pipe2(ends, O_CLOEXEC)) != 0)
      return false;
    near.reset(ends[0]);
    far.reset(ends[1]);
    return true;
  }
};

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](const auto& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

class ProcessTree {
 public:
  explicit ProcessTree(const Launch& launch)
      : arguments_(pointers_to(launch.invocation.arguments)), environment_(pointers_to(launch.invocation.environment)) {
    job_.program = launch.program.c_str();
    job_.arguments = arguments_.data();
    job_.environment = environment_.data();
    job_.directory = launch.invocation.root ? launch.invocation.root->descriptor() : -1;
    job_.ruleset = launch.ruleset;
  }
  ProcessTree(const ProcessTree&) = delete;
  ~ProcessTree() { end(); }

  bool start(int in, int out, int err) {
    if (!control_.open(true)) return false;
    job_.descriptors = {in, out, err, control_.far.get()};
    supervisor_ = supervise(job_);
    control_.far.reset();
    return supervisor_ > 0;
  }

  /// Readable once the whole tree has ended.
  int ended() const { return control_.near.get(); }

  const Supervision& end() {
    if (supervisor_ <= 0) return job_;
    shutdown(control_.near.get(), SHUT_WR);
    int status = 0;
    while (waitpid(supervisor_, &status, __WALL) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) job_.status = status;
    supervisor_ = -1;
    return job_;
  }

 private:
  std::vector<char*> arguments_;
  std::vector<char*> environment_;
  Channel control_;
  pid_t supervisor_ = -1;
  Supervision job_;
};

/// Reads stdout and stderr, the first two events, until every event is over or a limit is met.
Output collect(std::vector<pollfd> events, Clock::time_point deadline, std::size_t most) {
  Output output;
  for (std::size_t open = events.size(); open > 0 && output.ending == Output::Ending::exited;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) output.ending = Output::Ending::time_limit;
    if (left <= 0 || poll(events.data(), events.size(), std::min<long>(left, 60'000)) <= 0) continue;
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (events[i].revents == 0) continue;
      char buffer[16384];
      const ssize_t size = i < 2 ? read(events[i].fd, buffer, sizeof buffer) : 0;
      if (size == 0) {
        events[i].fd = -1;
        --open;
      } else if (size > 0) {
        std::string& text = i == 0 ? output.out : output.err;
        const std::size_t room = most - text.size();
        if (static_cast<std::size_t>(size) > room) output.ending = Output::Ending::output_limit;
        text.append(buffer, std::min<std::size_t>(size, room));
      }
    }
  }
  return output;
}

}  // namespace

Result<Output> run_processes(std::span<const Launch> launches) {
  // As a file, stdin needs no feeding and cannot raise SIGPIPE in the host.
  const std::string& text = launches.front().invocation.input;
  Descriptor input(text.empty() ? open("/dev/null", O_RDONLY | O_CLOEXEC) : memfd_create("stdin", MFD_CLOEXEC));
  Channel errors;
  if (!input || write_all(input.get(), text) != 0 || lseek(input.get(), 0, SEEK_SET) != 0 || !errors.open(false)) {
    return not_started(errno);
  }
  std::list<ProcessTree> trees;
  std::vector<pollfd> events(2);
  std::chrono::milliseconds timeout = std::chrono::years(100);
  for (const Launch& launch : launches) {
    Channel pipe;
    if (!pipe.open(false) || !trees.emplace_back(launch).start(input.get(), pipe.far.get(), errors.far.get())) {
      return not_started(errno);
    }
    input = std::move(pipe.near);
    events.push_back({trees.back().ended(), POLLIN, 0});
    timeout = std::min(timeout, launch.invocation.timeout);
  }
  errors.far.reset();
  events[0] = {input.get(), POLLIN, 0};
  events[1] = {errors.near.get(), POLLIN, 0};
  Output output = collect(std::move(events), Clock::now() + timeout, launches.back().invocation.max_output_bytes);

  bool signalled = false;
  for (ProcessTree& tree : trees) {
    const Supervision& job = tree.end();
    if (job.error != 0) return not_started(job.error);
    // A broken pipe only means that the next command had read enough.
    if (job.status == 0 || (&tree != &trees.back() && WIFSIGNALED(job.status) && WTERMSIG(job.status) == SIGPIPE)) {
      continue;
    }
    signalled = WIFSIGNALED(job.status);
    output.status = signalled ? 128 + WTERMSIG(job.status) : WEXITSTATUS(job.status);
  }
  if (signalled && output.ending == Output::Ending::exited) output.ending = Output::Ending::signalled;
  return output;
}

}  // namespace weir
