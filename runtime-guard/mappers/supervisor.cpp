// The supervisor runs beside the calling thread and shares its errno, so it makes system calls without libc.
#include "runtime-guard/mappers/supervisor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>

// glibc's clone, under the name that sanitizers do not intercept and treat as a fork.
extern "C" int clone_directly(int (*)(void*), void*, int, void*, ...) __asm__("__clone");

namespace weir {
namespace {

/// The result, or minus errno.
long system_call(long number, long a, long b, long c, long d, long e) {
#if defined(__x86_64__)
  register long fourth __asm__("r10") = d;
  register long fifth __asm__("r8") = e;
  __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth) : "rcx", "r11", "memory");
  return number;
#elif defined(__aarch64__)
  register long x8 __asm__("x8") = number;
  register long x0 __asm__("x0") = a;
  register long x1 __asm__("x1") = b;
  register long x2 __asm__("x2") = c;
  register long x3 __asm__("x3") = d;
  register long x4 __asm__("x4") = e;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4) : "memory");
  return x0;
#else
#error "Weir::command supports x86-64 and AArch64"
#endif
}

template <class A = long, class B = long, class C = long, class D = long>
long call(long number, A a = 0, B b = 0, C c = 0, D d = 0) {
  return system_call(number, (long)a, (long)b, (long)c, (long)d, 0);
}

constexpr int control = 3;
constexpr int ruleset = 4;
constexpr long signal_set_bytes = 8;

int become_program(void* argument) {
  auto& job = *static_cast<Supervision*>(argument);
  long result = call(SYS_setsid);
  if (result >= 0 && job.ruleset >= 0) {
    result = call(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1);
    if (result >= 0) result = call(SYS_landlock_restrict_self, ruleset);
  }
  if (result >= 0) {
    const unsigned long none = 0;
    call(SYS_rt_sigprocmask, SIG_SETMASK, &none, 0, signal_set_bytes);
    result = call(SYS_execve, job.program, job.arguments, job.environment);
  }
  job.error = static_cast<int>(-result);
  return 127;
}

/// Leaves only the standard three, the control socket and the ruleset.
long arrange_descriptors(const Supervision& job) {
  long wanted[] = {job.descriptors[0], job.descriptors[1], job.descriptors[2], job.descriptors[3], job.ruleset};
  const int count = job.ruleset >= 0 ? 5 : 4;
  for (int i = 0; i < count; ++i) {
    if (wanted[i] < count) wanted[i] = call(SYS_fcntl, wanted[i], F_DUPFD, count);
    if (wanted[i] < 0) return wanted[i];
  }
  for (int i = 0; i < count; ++i) {
    if (const long result = call(SYS_dup3, wanted[i], i, i >= control ? O_CLOEXEC : 0); result < 0) return result;
  }
  return call(SYS_close_range, count, ~0U);
}

/// Each death hands that process's children to the supervisor, so repeat until none is left.
void end_descendants() {
  for (;;) {
    const long reaped = call(SYS_wait4, -1, 0, WNOHANG | __WALL);
    if (reaped < 0) return;
    if (reaped > 0) continue;
    const long list = call(SYS_openat, AT_FDCWD, "/proc/thread-self/children", O_RDONLY);
    char text[4096];
    const long size = call(SYS_read, list, text, sizeof text);
    call(SYS_close, list);
    bool killed = false;
    for (long i = 0, id = 0; i < size; ++i) {
      if (text[i] == ' ' && id > 0) {
        call(SYS_kill, -id, SIGKILL);
        killed |= call(SYS_kill, id, SIGKILL) == 0;
      }
      id = text[i] == ' ' ? 0 : id * 10 + (text[i] - '0');
    }
    // What is left has become another user's, as through sudo, and waiting for it might never end.
    if (!killed) return;
    call(SYS_wait4, -1, 0, __WALL);
  }
}

int run_supervisor(void* argument) {
  auto& job = *static_cast<Supervision*>(argument);
  const unsigned long default_action[4] = {};
  for (int signal = 1; signal <= 64; ++signal) call(SYS_rt_sigaction, signal, default_action, 0, signal_set_bytes);
  // Out of the host's process group, it outlives a kill of that group and can still clean up.
  long result = call(SYS_setsid);
  if (result >= 0) result = call(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1);
  if (result >= 0 && job.directory >= 0) result = call(SYS_fchdir, job.directory);
  if (result >= 0) result = arrange_descriptors(job);
  if (result < 0) {
    job.error = static_cast<int>(-result);
    return 0;
  }
  int ended = -1;
  const long program = clone_directly(become_program, job.program_stack.end(),
                                      CLONE_VM | CLONE_VFORK | CLONE_PIDFD | SIGCHLD, &job, &ended);
  if (program < 0) {
    job.error = EAGAIN;
    return 0;
  }
  for (int i = 0; i < control; ++i) call(SYS_close, i);
  pollfd events[] = {{ended, POLLIN, 0}, {control, POLLIN, 0}};
  while (call(SYS_ppoll, events, 2) == -EINTR) {
  }
  call(SYS_kill, -program, SIGKILL);
  const bool killed = call(SYS_kill, program, SIGKILL) == 0;
  call(SYS_wait4, program, &job.status, killed ? 0 : WNOHANG);
  end_descendants();
  return 0;
}

}  // namespace

pid_t supervise(Supervision& supervision) {
  // No handler of the host's may run on the shared memory.
  const unsigned long all = ~0UL;
  unsigned long before = 0;
  call(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, signal_set_bytes);
  const pid_t id = clone_directly(run_supervisor, supervision.supervisor_stack.end(), CLONE_VM, &supervision);
  call(SYS_rt_sigprocmask, SIG_SETMASK, &before, 0, signal_set_bytes);
  return id;
}

}  // namespace weir
