#include "runtime-guard/sandbox/helper/task.hpp"

#include <linux/capability.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/helper/base.hpp"
#include "runtime-guard/sandbox/helper/kernel.hpp"
#include "runtime-guard/sandbox/helper/landlock.hpp"
#include "runtime-guard/sandbox/helper/seccomp.hpp"

namespace weir::sandbox {
namespace {

using Access = Ruleset::Access;

constexpr rlim_t open_files = 4096;

void lower_limit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  must(setrlimit(resource, &limit), "set a resource limit");
}

/// Outside a user namespace, RLIMIT_NPROC counts every process of the user. This finds how many that is, and leaves
/// room for them to come and go.
rlim_t allowance_for_other_processes() {
  constexpr rlim_t step = 128;
  rlimit limit{};
  getrlimit(RLIMIT_NPROC, &limit);
  rlim_t count = step;
  while (count < std::min<rlim_t>(limit.rlim_max, 1U << 22U) && !can_fork_within(count)) count += step;
  return count + step;
}

/// Runs in a child that shares memory and descriptors with its suspended parent until it executes. So the members are
/// the parent's too, and it is the parent that destroys them.
class Launch {
 public:
  Launch(const Host& host, const Workspace& workspace, Sockets sockets, int cgroup)
      : host_(host), workspace_(workspace), sockets_(sockets), cgroup_(cgroup), rules_(host.landlock_abi()) {}

  std::optional<Task> start() {
    alignas(16) static std::array<char, 256 << 10> stack;
    task_.pid = static_cast<pid_t>(
        must(clone(child_main, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD, this),
             "start the task"));
    if (!error_.empty() || !request_) waitpid(task_.pid, nullptr, 0);
    if (!error_.empty()) throw Failure(error_);
    if (!request_) return std::nullopt;
    for (int stream = 0; stream < 3; ++stream) close(stream);
    task_.wall_time = request_->wall_time;
    return std::move(task_);
  }

 private:
  static int child_main(void* self) {
    auto& launch = *static_cast<Launch*>(self);
    try {
      launch.run();
    } catch (const std::exception& failure) {
      launch.error_ = failure.what();
    }
    _exit(127);
  }

  void run() {
    must(setsid(), "leave the terminal");
    if (cgroup_ >= 0) must(write(cgroup_, "0", 1), "join the cgroup");
    allow_paths();
    // Without namespaces, the filter and the change of user would both get in the way of preparing the input.
    if (host_.has_namespaces()) confine();
    if (!await_request()) return;
    const std::string input = take_input();
    if (!host_.has_namespaces()) confine();

    if (program_) rules_.allow(program_.get(), Access::read);
    const bool shares_folders = request_->has_input || !host_.settings().read_only.empty();
    if (shares_folders && host_.landlock_abi() < landlock_abi_for_sockets) forbid_named_sockets();
    rules_.enforce();
    drop_capabilities();
    if (request_->has_input && access(input.c_str(), R_OK | X_OK) < 0) {
      throw Failure(
          cannot("read the input folder") +
          ". Root's tasks run as nobody, and here that user cannot be given the owner's access: let all read it");
    }
    must(chdir((request_->start_in_input ? input : workspace_.path("out")).c_str()), "enter the working folder");
    for (int stream = 0; stream < 3; ++stream) must(dup2(streams_[stream].get(), stream), "connect the task's streams");
    add_environment(input);
    const int error = execute();
    if (error == E2BIG) throw Failure("the arguments and the environment are too long");
    task_.refused = error == ENOENT ? SandboxOutcome::not_found : SandboxOutcome::not_executable;
  }

  void allow_paths() {
    if (host_.has_namespaces()) {
      rules_.allow("/", Access::read);
      rules_.allow("/dev/shm", Access::write);
    } else {
      rules_.allow_system();
      for (const std::string& path : host_.settings().read_only) rules_.allow(path, Access::read);
    }
    for (const char* device : devices) rules_.allow(device, Access::device);
    for (const char* folder : {"out", "tmp"}) rules_.allow(workspace_.path(folder), Access::write);
  }

  void confine() {
    for (int capability = 0; prctl(PR_CAPBSET_DROP, capability) == 0;) ++capability;
    if (!host_.has_namespaces() && geteuid() != host_.task_user()) {
      must(setresgid(host_.task_group(), host_.task_group(), host_.task_group()), "leave root's group");
      must(setresuid(host_.task_user(), host_.task_user(), host_.task_user()), "leave root");
    }
    must(prctl(PR_SET_PDEATHSIG, SIGKILL), "tie the task to its watchdog");

    // The kernel allows one past each limit, which is how the watchdog tells that the task tried.
    const SandboxLimits& limits = host_.settings().limits;
    lower_limit(RLIMIT_NPROC, limits.processes + 1 + (host_.has_namespaces() ? 1 : allowance_for_other_processes()));
    lower_limit(RLIMIT_FSIZE, limits.file_bytes + 1);
    lower_limit(RLIMIT_CPU, std::chrono::ceil<std::chrono::seconds>(limits.cpu_time).count() + 1);
    lower_limit(RLIMIT_NOFILE, open_files);
    // Zero would still hand a dump to the host's crash reporter. One is the kernel's sign for none by pipe.
    lower_limit(RLIMIT_CORE, 1);
    lower_limit(RLIMIT_RTPRIO, 0);
    lower_limit(RLIMIT_NICE, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);

    task_.mappings =
        restrict_task_calls({.has_namespaces = host_.has_namespaces(), .report_shared_memory = cgroup_ < 0});
  }

  bool await_request() {
    send(sockets_.caller, Report{.kind = Report::ready});
    if (await_message(sockets_.caller, sockets_.helper, 0)) request_ = receive<Request>(sockets_.caller, streams_);
    if (!request_) return false;
    if (request_->has_input) input_ = receive_shared();
    if (request_->has_program) program_ = receive_shared();
    return true;
  }

  Descriptor receive_shared() const {
    std::vector<Descriptor> carried;
    const std::optional<Report> report = receive<Report>(sockets_.helper, carried);
    if (!report || report->kind != Report::shared) throw Failure(report ? report->error : "weir-sandbox was killed");
    return std::move(carried.at(0));
  }

  /// Returns the path at which the task finds it.
  std::string take_input() {
    std::string path = workspace_.path("in");
    if (host_.has_namespaces()) {
      if (request_->has_input) must(attach_mounts(input_.get(), "/in"), "mount /in");
      return path;
    }
    if (request_->has_input && geteuid() == host_.task_user()) {
      path = link_target(AT_FDCWD, "/proc/self/fd/" + std::to_string(input_.get()));
      rules_.allow(input_.get(), Access::read);
      return path;
    }
    if (request_->has_input) workspace_.copy_input(input_.get());
    rules_.allow(path, Access::read);
    return path;
  }

  static void drop_capabilities() {
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    const std::array<__user_cap_data_struct, 2> none{};
    must(syscall(SYS_capset, &header, none.data()), "drop capabilities");
  }

  const std::string* find_variable(std::string_view name_and_sign) const {
    for (const std::string& entry : request_->environment) {
      if (entry.starts_with(name_and_sign)) return &entry;
    }
    return nullptr;
  }

  void add_environment(const std::string& input) {
    const auto add = [&](const std::string& name_and_sign, const std::string& value) {
      if (!find_variable(name_and_sign)) request_->environment.push_back(name_and_sign + value);
    };
    add("PATH=", "/usr/local/bin:/usr/bin:/bin");
    add("HOME=", workspace_.path("tmp"));
    add("LANG=", "C.UTF-8");
    if (!host_.has_namespaces()) {
      add("TMPDIR=", workspace_.path("tmp"));
      add("WEIR_IN=", input);
      add("WEIR_OUT=", workspace_.path("out"));
      // Git gives up on a file that it can see and may not read.
      add("GIT_CONFIG_NOSYSTEM=", "1");
    }
    if (host_.settings().proxy) {
      for (const char* name : {"http_proxy=", "https_proxy=", "HTTP_PROXY=", "HTTPS_PROXY="}) {
        add(name, "http://127.0.0.1:" + std::to_string(proxy_port));
      }
      add("NODE_USE_ENV_PROXY=", "1");
    }
  }

  /// Returns errno. Unlike execvp(), it never hands a file to a shell.
  int execute() {
    const std::vector<char*> arguments = pointers_to(request_->arguments);
    const std::vector<char*> environment = pointers_to(request_->environment);
    const std::string& name = request_->arguments.front();
    if (program_) {
      syscall(SYS_execveat, program_.get(), "", arguments.data(), environment.data(), AT_EMPTY_PATH);
      return errno;
    }
    if (name.find('/') != std::string::npos) {
      execve(name.c_str(), arguments.data(), environment.data());
      return errno;
    }
    int error = ENOENT;
    const std::string& path = *find_variable("PATH=");
    for (std::size_t start = path.find('=') + 1, end = 0; start < path.size(); start = end + 1) {
      end = std::min(path.find(':', start), path.size());
      execve(path.substr(start, end - start).append("/").append(name).c_str(), arguments.data(), environment.data());
      if (errno != ENOENT && errno != ENOTDIR) error = errno;
    }
    return error;
  }

  const Host& host_;
  const Workspace& workspace_;
  Sockets sockets_;
  int cgroup_;
  Ruleset rules_;
  std::optional<Request> request_;
  std::vector<Descriptor> streams_;
  Descriptor input_;
  Descriptor program_;
  Task task_;
  std::string error_;
};

}  // namespace

std::optional<Task> start_task(const Host& host, const Workspace& workspace, Sockets sockets, int cgroup) {
  return Launch(host, workspace, sockets, cgroup).start();
}

bool can_fork_within(rlim_t limit) {
  rlimit before{};
  getrlimit(RLIMIT_NPROC, &before);
  const rlimit trial{limit, before.rlim_max};
  must(setrlimit(RLIMIT_NPROC, &trial), "try the process limit");
  const pid_t child = fork_with(0);
  if (child == 0) _exit(0);
  if (child > 0) waitpid(child, nullptr, __WCLONE);
  setrlimit(RLIMIT_NPROC, &before);
  return child > 0;
}

}  // namespace weir::sandbox
