#include "runtime-guard/sandbox/helper/watchdog.hpp"

#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/helper/usage.hpp"

namespace weir::sandbox {
namespace {

using Clock = std::chrono::steady_clock;
using Outcome = std::optional<SandboxOutcome>;
using namespace std::chrono_literals;

constexpr auto shortest_pause = 5ms;
constexpr auto longest_pause = 50ms;

class Watchdog {
 public:
  Watchdog(const Host& host, const Workspace& workspace, const Task& task, const Descriptor& kills)
      : host_(host),
        limits_(host.settings().limits),
        workspace_(workspace),
        task_(task),
        kills_(kills),
        usage_(host.has_namespaces() ? 0 : task.pid) {}
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog() { end_task(); }

  Report run(Sockets sockets) {
    Outcome outcome = task_.refused ? task_.refused : wait(sockets);
    if (!outcome && (reap() || ended_together_ > 1)) outcome = check_processes();
    end_task();
    if (!outcome) outcome = check_remains();
    return {.kind = Report::finished,
            .outcome = outcome.value_or(WIFSIGNALED(*status_) ? SandboxOutcome::signalled : SandboxOutcome::exited),
            .status = *status_,
            .cpu_microseconds = std::max(cpu_time_, reaped_cpu_time()).count(),
            .memory_enforcer = kills_ ? MemoryEnforcer::cgroup : MemoryEnforcer::watchdog,
            .landlock_abi = host_.landlock_abi()};
  }

 private:
  /// Until the first process ends, a limit is broken, or the caller leaves.
  Outcome wait(Sockets sockets) {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    const Descriptor children(must(signalfd(-1, &child_ended, SFD_CLOEXEC | SFD_NONBLOCK), "watch the task"));
    std::array<pollfd, 4> waits{{{children.get(), POLLIN, 0},
                                 {task_.mappings.get(), POLLIN, 0},
                                 {sockets.caller, POLLIN, 0},
                                 {sockets.helper, POLLIN, 0}}};
    const Clock::time_point deadline = Clock::now() + task_.wall_time;
    for (Clock::time_point next_check = Clock::now() + shortest_pause;;) {
      const auto pause = std::chrono::ceil<std::chrono::milliseconds>(std::min(next_check, deadline) - Clock::now());
      must(TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), static_cast<int>(std::max(pause, 0ms).count()))),
           "watch the task");
      if (signalfd_siginfo signal{}; waits[0].revents && read(children.get(), &signal, sizeof signal) > 0) reap();
      if (status_) return std::nullopt;
      if (waits[2].revents || waits[3].revents) return SandboxOutcome::signalled;
      // This hangs up as the last process begins to exit, which may take a while yet.
      if (waits[1].revents & POLLHUP) waits[1].fd = -1;
      if ((waits[1].revents & POLLIN) && !grant_mapping()) return SandboxOutcome::memory_limit;

      const Clock::time_point now = Clock::now();
      if (now >= deadline) return SandboxOutcome::wall_time_limit;
      if (now < next_check) continue;
      if (const Outcome broken = check_running()) return broken;
      next_check = Clock::now() + std::clamp<Clock::duration>((Clock::now() - now) * 10, shortest_pause, longest_pause);
    }
  }

  /// Returns whether any child is left.
  bool reap(int flags = WNOHANG) {
    int status = 0;
    pid_t pid = 0;
    if (!status_) ended_together_ = 0;
    while ((pid = waitpid(-1, &status, flags | __WALL)) > 0) {
      if (pid == task_.pid && !status_) status_ = status;
      ++ended_together_;
    }
    return pid == 0;
  }

  void end_task() {
    if (!reap()) return;
    // Only as the first process of a PID namespace does -1 mean the task and nothing else.
    kill(host_.has_namespaces() && getpid() == 1 ? -1 : -task_.pid, SIGKILL);
    reap(0);
  }

  bool grant_mapping() {
    seccomp_notif call{};
    if (ioctl(task_.mappings.get(), SECCOMP_IOCTL_NOTIF_RECV, &call) < 0) return true;
    if (call.data.args[1] > limits_.memory_bytes) return false;
    usage_.add_shared_mapping(call.data.args[1]);
    seccomp_notif_resp answer{.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(task_.mappings.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer);
    return true;
  }

  Outcome check_processes() {
    usage_.sample();
    cpu_time_ = std::max(cpu_time_, usage_.cpu_time());
    if (usage_.threads() + (status_ ? ended_together_ : 0) > limits_.processes) return SandboxOutcome::process_limit;
    if (cpu_time_ > limits_.cpu_time) return SandboxOutcome::cpu_limit;
    return std::nullopt;
  }

  Outcome check_storage(DiskUse disk) const {
    if (kills_ && number_after(read_text(kills_), "oom_kill ") > 0) return SandboxOutcome::memory_limit;
    if (disk.bytes > limits_.disk_bytes) return SandboxOutcome::disk_limit;
    if (disk.files > limits_.files) return SandboxOutcome::file_count_limit;
    return std::nullopt;
  }

  /// Cgroup v1, known by a line of its own, leaves out TCP's and UDP's buffers.
  bool must_count_memory() const {
    return !kills_ ||
           (usage_.socket_memory() > limits_.memory_bytes / 16 && read_text(kills_).starts_with("oom_kill_disable"));
  }

  Outcome check_running() {
    if (const Outcome broken = check_processes()) return broken;
    usage_.slow_down_crowd();
    const DiskUse disk = workspace_.use();
    if (const Outcome broken = check_storage(disk)) return broken;
    const std::uint64_t in_files = host_.has_namespaces() ? disk.bytes : 0;
    if (must_count_memory() &&
        (in_files > limits_.memory_bytes || usage_.memory_exceeds(limits_.memory_bytes - in_files))) {
      return SandboxOutcome::memory_limit;
    }
    return std::nullopt;
  }

  /// The kernel may have stopped the task at a limit between two checks.
  Outcome check_remains() const {
    const DiskUse disk = workspace_.use();
    if (const Outcome broken = check_storage(disk)) return broken;
    const int signal = WIFSIGNALED(*status_) ? WTERMSIG(*status_) : 0;
    if (signal == SIGXFSZ || (disk.bytes > 0 && workspace_.largest_file() > limits_.file_bytes)) {
      return SandboxOutcome::file_size_limit;
    }
    if (signal == SIGSYS) return SandboxOutcome::violation;
    if (reaped_cpu_time() > limits_.cpu_time) return SandboxOutcome::cpu_limit;
    return std::nullopt;
  }

  const Host& host_;
  const SandboxLimits& limits_;
  const Workspace& workspace_;
  const Task& task_;
  const Descriptor& kills_;
  Usage usage_;
  std::optional<int> status_;
  /// The first process and the children that ended with it. A task that gives up at the limit is seen only by these.
  std::uint64_t ended_together_ = 0;
  std::chrono::microseconds cpu_time_{};
};

}  // namespace

Report watch(const Host& host, const Workspace& workspace, const Task& task, Sockets sockets, const Descriptor& kills) {
  return Watchdog(host, workspace, task, kills).run(sockets);
}

}  // namespace weir::sandbox
