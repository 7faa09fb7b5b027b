// weir-sandbox: the small process that sandboxes are forked from.
//
// Forking a large host takes tens of milliseconds, is unsafe when it has threads, and would copy its secrets into
// PID 1. So each weir::Sandbox starts this program once, with an empty environment and a socket as its stdin. It
// outlives its caller just long enough to remove what is left.
#include <poll.h>
#include <sched.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <map>

#include "runtime-guard/sandbox/helper/cgroup.hpp"
#include "runtime-guard/sandbox/helper/diagnosis.hpp"
#include "runtime-guard/sandbox/helper/init.hpp"
#include "runtime-guard/sandbox/helper/kernel.hpp"

namespace weir::sandbox {
namespace {

class Helper {
 public:
  explicit Helper(const Settings& settings) {
    try {
      cgroups_.emplace(settings.cgroup);
      host_.emplace(settings);
    } catch (const Failure& failure) {
      refusal_ = failure.what();
    }
  }
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;

  ~Helper() {
    for (auto& [pid, lifeline] : sandboxes_) lifeline = Descriptor();
    reap(0);
  }

  /// Returns false when the caller has gone.
  bool take_order(int control) {
    std::vector<Descriptor> fds;
    const std::optional<Order> order = receive<Order>(control, fds);
    if (!order) return false;
    const int answer = fds.at(0).get();
    try {
      if (!host_) throw Failure(refusal_);
      if (order->kind == Order::make_sandbox) {
        make_sandbox(answer);
      } else if (order->is_roots_program && host_->task_user() != 0) {
        // It needs no read-only mount, and a helper that has become nobody may be unable to reach its folder.
        send(answer, Report{.kind = Report::shared}, {fds.at(1).get()});
      } else {
        send(answer, Report{.kind = Report::shared}, {host_->share(fds.at(1)).get()});
      }
    } catch (const Failure& failure) {
      send(answer, Report{.error = failure.what()});
    }
    return true;
  }

  void reap(int flags) {
    for (pid_t pid = 0; (pid = waitpid(-1, nullptr, flags)) > 0;) {
      cgroups_->remove(pid);
      sandboxes_.erase(pid);
    }
  }

 private:
  void make_sandbox(int caller) {
    auto [lifeline, inner_end] = socket_pair();
    const pid_t pid = fork_with(SIGCHLD | (host_->has_namespaces() ? CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS : 0));
    if (pid == 0) run_init(*host_, {.caller = caller, .helper = inner_end.get()});
    if (pid < 0 && host_->has_namespaces()) throw Failure(why_no_namespaces(host_->proc(), errno));
    must(pid, "start a sandbox");
    const int init = (sandboxes_[pid] = std::move(lifeline)).get();
    try {
      if (host_->has_namespaces()) host_->map_ids(pid);
      // If the host itself runs out of memory, the task goes first.
      write_text(host_->proc(), std::to_string(pid) + "/oom_score_adj", "1000");
      const std::vector<Descriptor> cgroup = cgroups_->make(pid, host_->settings().limits.memory_bytes);
      send(init, Report{.kind = Report::ready},
           cgroup.empty() ? std::vector<int>{} : std::vector{cgroup[0].get(), cgroup[1].get()});
    } catch (const Failure& failure) {
      send(init, Report{.error = failure.what()});
    }
  }

  std::optional<Cgroups> cgroups_;
  std::optional<Host> host_;
  std::string refusal_;
  /// Each init, and the socket whose closing ends it.
  std::map<pid_t, Descriptor> sandboxes_;
};

/// Sheds what the caller passed down, and returns the control socket.
Descriptor start_clean() {
  Descriptor control(must(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "keep the control socket"));
  must(dup2(STDOUT_FILENO, STDIN_FILENO), "replace stdin");
  must(chdir("/"), "leave the caller's folder");
  umask(022);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  return control;
}

void serve() {
  const Descriptor control = start_clean();
  const Descriptor caller = open_parent();
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&handled, signal);
  sigprocmask(SIG_BLOCK, &handled, nullptr);
  const Descriptor signals(must(signalfd(-1, &handled, SFD_CLOEXEC), "watch for signals"));

  std::vector<Descriptor> none;
  const std::optional<Settings> settings = receive<Settings>(control.get(), none);
  if (!settings) return;
  Helper helper(*settings);
  std::array<pollfd, 3> waits{{{control.get(), POLLIN, 0}, {signals.get(), POLLIN, 0}, {caller.get(), POLLIN, 0}}};
  while (TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), -1)) > 0 && waits[2].revents == 0) {
    if (waits[0].revents && !helper.take_order(control.get())) return;
    if (signalfd_siginfo signal{}; waits[1].revents && read(signals.get(), &signal, sizeof signal) > 0) {
      if (signal.ssi_signo != SIGCHLD) return;
      helper.reap(WNOHANG);
    }
  }
}

}  // namespace
}  // namespace weir::sandbox

int main(int count, char** arguments) { return weir::sandbox::run_helper(count, arguments, weir::sandbox::serve); }
