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

#include <algorithm>
#include <array>
#include <csignal>
#include <deque>
#include <map>

#include "runtime-guard/sandbox/helper/cgroup.hpp"
#include "runtime-guard/sandbox/helper/diagnosis.hpp"
#include "runtime-guard/sandbox/helper/init.hpp"
#include "runtime-guard/sandbox/helper/kernel.hpp"

namespace weir::sandbox {
namespace {

using Clock = std::chrono::steady_clock;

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
    for (auto& [pid, made] : sandboxes_) made.lifeline = Descriptor();
    reap(0);
  }

  /// Returns false when the caller has gone.
  bool take_order(int control) {
    std::vector<Descriptor> fds;
    const std::optional<Order> order = receive<Order>(control, fds);
    if (!order) return false;
    if (order->kind != Order::share)
      waiting_.push_back({order->sandbox, std::move(fds.at(0)), Clock::now() + courtesy});
    if (order->kind != Order::make_soon) make_waiting(Clock::time_point::max());
    if (order->kind == Order::share) share(*order, fds.at(0));
    return true;
  }

  /// Makes the sandboxes that are due by then. Returns the milliseconds until the next is, or -1.
  int make_waiting(Clock::time_point time) {
    for (; !waiting_.empty() && waiting_.front().due <= time; waiting_.pop_front()) {
      const int caller = waiting_.front().caller.get();
      try {
        if (!host_) throw Failure(refusal_);
        make_sandbox(waiting_.front().number, caller);
      } catch (const Failure& failure) {
        send(caller, Report{.error = failure.what()});
      }
    }
    if (waiting_.empty()) return -1;
    return static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(waiting_.front().due - time).count());
  }

  void reap(int flags) {
    for (pid_t pid = 0; (pid = waitpid(-1, nullptr, flags)) > 0;) {
      cgroups_->remove(pid);
      sandboxes_.erase(pid);
    }
  }

 private:
  struct Waiting {
    std::uint64_t number;
    Descriptor caller;
    Clock::time_point due;
  };
  struct Made {
    std::uint64_t number;
    /// Closing it ends the sandbox.
    Descriptor lifeline;
  };

  void share(const Order& order, const Descriptor& source) {
    const auto made = std::ranges::find(sandboxes_, order.sandbox, [](const auto& one) { return one.second.number; });
    if (made == sandboxes_.end()) return;
    const int init = made->second.lifeline.get();
    try {
      // Root's program needs no read-only mount, and a helper that has become nobody may be unable to reach its folder.
      const bool as_it_is = !host_->has_namespaces() || (order.is_roots_program && host_->task_user() != 0);
      const Descriptor tree = as_it_is ? Descriptor() : host_->share(source);
      send(init, Report{.kind = Report::shared}, {(as_it_is ? source : tree).get()});
    } catch (const Failure& failure) {
      send(init, Report{.error = failure.what()});
    }
  }

  void make_sandbox(std::uint64_t number, int caller) {
    auto [lifeline, inner_end] = socket_pair();
    const pid_t pid = fork_with(SIGCHLD | (host_->has_namespaces() ? CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS : 0));
    if (pid == 0) run_init(*host_, {.caller = caller, .helper = inner_end.get()});
    if (pid < 0 && host_->has_namespaces()) throw Failure(why_no_namespaces(host_->proc(), errno));
    must(pid, "start a sandbox");
    const int init = (sandboxes_[pid] = {number, std::move(lifeline)}).lifeline.get();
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
  std::deque<Waiting> waiting_;
  /// By the process id of its init.
  std::map<pid_t, Made> sandboxes_;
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
  while (TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), helper.make_waiting(Clock::now()))) >= 0 &&
         waits[2].revents == 0) {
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
