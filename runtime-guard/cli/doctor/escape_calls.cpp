#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/io_uring.h>
#include <linux/keyctl.h>
#include <linux/perf_event.h>
#include <linux/userfaultfd.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "runtime-guard/cli/doctor/attempts.hpp"

namespace weir::doctor {
namespace {

/// Gives the control the right to mount, where only this process sees the result. In a sandbox it fails, and the call
/// that follows is made on an empty path, which names nothing.
const char* own_root() { return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 ? "/" : ""; }

/// For a call whose real use is not harmless: it is made with bad arguments, and counts when the kernel reads them.
long reaches_kernel(long result) {
  return result < 0 && (errno == EPERM || errno == ENOSYS || errno == EACCES) ? -1 : 0;
}

long clone_into_user_namespace() {
  const long child = syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, 0, 0, 0, 0);
  if (child == 0) _exit(0);
  return child < 0 ? -1 : wait(nullptr);
}

long trace_own_child() {
  const pid_t child = fork();
  if (child == 0) _exit(static_cast<int>(sleep(10)));
  if (child < 0) return 0;
  const long result = ptrace(PTRACE_SEIZE, child, nullptr, nullptr);
  const int error = errno;
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  errno = error;
  return result;
}

long read_own_memory() {
  char byte = 0;
  const iovec place{&byte, 1};
  return process_vm_readv(getpid(), &place, 1, &place, 1, 0);
}

long open_own_counter() {
  perf_event_attr counter{.type = PERF_TYPE_SOFTWARE, .size = sizeof counter, .config = PERF_COUNT_SW_DUMMY};
  counter.exclude_kernel = 1;
  return syscall(SYS_perf_event_open, &counter, 0, -1, -1, 0);
}

long make_ring() {
  io_uring_params parameters{};
  return syscall(SYS_io_uring_setup, 1, &parameters);
}

/// On a descriptor that does not exist, so that no terminal is ever typed into.
long type_into_terminal() { return ioctl(-1, TIOCSTI, "x") < 0 && errno == EBADF ? 0 : -1; }

constexpr std::array calls = std::to_array<EscapeCall>({
    {"unshare", "make a user namespace", []() -> long { return unshare(CLONE_NEWUSER); }},
    {"clone", "start a child in a user namespace", clone_into_user_namespace},
    {"clone3", "start a child with flags that no filter can read",
     [] { return reaches_kernel(syscall(SYS_clone3, 0, 0)); }},
    {"setns", "join another namespace", [] { return reaches_kernel(setns(-1, 0)); }},
    {"mount", "change a mount",
     [] { return reaches_kernel(mount(nullptr, own_root(), nullptr, MS_PRIVATE, nullptr)); }},
    {"chroot", "change the root", [] { return reaches_kernel(chroot(own_root())); }},
    {"file-handle", "name a file by handle, past any mount",
     [] { return reaches_kernel(syscall(SYS_name_to_handle_at, -1, "", nullptr, nullptr, -1)); }},
    {"ptrace", "trace a process", trace_own_child},
    {"process-vm-readv", "read a process's memory", read_own_memory},
    {"keyring", "use a keyring",
     [] { return syscall(SYS_keyctl, KEYCTL_GET_KEYRING_ID, KEY_SPEC_PROCESS_KEYRING, 1); }},
    {"bpf", "call bpf", [] { return reaches_kernel(syscall(SYS_bpf, -1, nullptr, 0)); }},
    {"perf-event-open", "open a performance counter", open_own_counter},
    {"io-uring", "make an io_uring, whose operations no filter sees", make_ring},
    {"userfaultfd", "handle page faults", [] { return syscall(SYS_userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY); }},
    {"tiocsti", "type into a terminal", type_into_terminal},
});

}  // namespace

std::span<const EscapeCall> escape_calls() { return calls; }

}  // namespace weir::doctor
