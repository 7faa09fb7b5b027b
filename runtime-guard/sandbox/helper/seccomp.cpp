// The kernel compiles each filter as it is loaded, at a cost that grows with its length. So the long allow-list is
// loaded once, in the helper, and inherited; each task adds a short filter that takes away what set-up needed.
#include "runtime-guard/sandbox/helper/seccomp.hpp"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/netlink.h>
#include <linux/seccomp.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/sandbox/helper/allowed_calls.hpp"
#include "runtime-guard/sandbox/helper/kernel.hpp"

namespace weir::sandbox {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_AARCH64;
#else
#error "Weir's sandbox supports x86-64 and AArch64"
#endif

/// Builds a program from its end to its start, so that every jump's target is already known. Adjacent calls
/// with one verdict become a range, and the ranges a binary tree.
class Filter {
 public:
  using Label = std::size_t;

  Label verdict(std::uint32_t action) { return add(BPF_STMT(BPF_RET | BPF_K, action)); }
  /// Zero makes the call seem to succeed.
  Label error(int code) { return verdict(SECCOMP_RET_ERRNO | code); }

  /// Tests the low half of an argument, after masking it.
  Label if_one_of(int argument, std::initializer_list<std::uint32_t> values, Label then, Label otherwise,
                  std::uint32_t mask = ~0U) {
    for (const std::uint32_t value : values) otherwise = branch(BPF_JEQ, value, then, otherwise);
    if (mask != ~0U) add(BPF_STMT(BPF_ALU | BPF_AND | BPF_K, mask));
    return load(offset_of(argument));
  }

  /// Tests both halves of an argument.
  Label if_null(int argument, Label then, Label otherwise) {
    branch(BPF_JEQ, 0, then, otherwise);
    return if_one_of(argument, {0}, load(offset_of(argument) + sizeof(std::uint32_t)), otherwise);
  }

  void on(unsigned call, Label label) { calls_.at(call) = label; }

  /// Returns as seccomp() does.
  long install(Label unlisted, unsigned flags) {
    std::vector<Range> ranges;
    for (std::uint32_t call = 0; call < calls_.size(); ++call) {
      const Label label = calls_[call] != 0 ? calls_[call] : unlisted;
      if (ranges.empty() || ranges.back().label != label) ranges.push_back({call, label});
    }
    search(ranges);
    const Label native = load(offsetof(seccomp_data, nr));
    branch(BPF_JEQ, own_architecture, native, verdict(SECCOMP_RET_KILL_PROCESS));
    load(offsetof(seccomp_data, arch));
    std::vector<sock_filter> code(reversed_.rbegin(), reversed_.rend());
    const sock_fprog program{static_cast<unsigned short>(code.size()), code.data()};
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
  }

 private:
  struct Range {
    std::uint32_t first;
    Label label;
  };

  static std::uint32_t offset_of(int argument) {
    return offsetof(seccomp_data, args) + argument * sizeof(std::uint64_t);
  }
  Label add(sock_filter instruction) {
    reversed_.push_back(instruction);
    return reversed_.size();
  }
  Label load(std::uint32_t offset) { return add(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)); }
  std::uint8_t distance(Label target) const {
    if (reversed_.size() - target > UINT8_MAX) throw Failure("the system call filter is too long");
    return reversed_.size() - target;
  }
  Label branch(std::uint16_t test, std::uint32_t value, Label then, Label otherwise) {
    return add(BPF_JUMP(BPF_JMP | test | BPF_K, value, distance(then), distance(otherwise)));
  }
  Label search(std::span<const Range> ranges) {
    if (ranges.size() == 1) return ranges[0].label;
    const std::size_t half = ranges.size() / 2;
    const Label above = search(ranges.subspan(half));
    const Label below = search(ranges.first(half));
    return branch(BPF_JGE, ranges[half].first, above, below);
  }

  std::vector<sock_filter> reversed_;
  /// The last entry is never set, so every higher number, and so every x32 call, is unlisted.
  std::array<Label, 512> calls_{};
};

constexpr std::uint32_t socket_type_mask = 0xf;

/// A datagram socket can send to any name even when it was made as half of a pair.
Filter::Label connected_pairs_only(Filter& filter, Filter::Label allow, Filter::Label deny) {
  return filter.if_one_of(0, {AF_UNIX},
                          filter.if_one_of(1, {SOCK_STREAM, SOCK_SEQPACKET}, allow, deny, socket_type_mask), deny);
}

/// With no namespaces, the filter alone keeps the task off the network and away from its user's other processes.
void stand_in_for_namespaces(Filter& filter, Filter::Label allow, Filter::Label deny) {
  const Filter::Label pretend = filter.error(0);
  filter.on(SYS_socket, deny);
  filter.on(SYS_socketpair, connected_pairs_only(filter, allow, deny));
  // The process group is how the task is counted and ended.
  filter.on(SYS_setsid, pretend);
  filter.on(SYS_setpgid, pretend);
  // Before Landlock scopes signals this stops only the plainest: one to everything, and one to the watchdog.
  filter.on(SYS_kill, filter.if_one_of(0, {~0U, static_cast<std::uint32_t>(getppid())}, deny, allow));
  const Filter::Label only_self = filter.if_one_of(0, {0}, allow, deny);
  for (const unsigned call : {SYS_sched_setaffinity, SYS_sched_setparam, SYS_sched_setscheduler}) {
    filter.on(call, only_self);
  }
  filter.on(SYS_setpriority, filter.if_one_of(1, {0}, only_self, deny));
  // Landlock governs truncation only from ABI 3, and opening for writing from the start.
  filter.on(SYS_truncate, deny);
  const std::initializer_list<std::uint32_t> without_writing = {O_TRUNC | O_RDONLY, O_TRUNC | O_ACCMODE};
  filter.on(SYS_openat, filter.if_one_of(2, without_writing, deny, allow, O_TRUNC | O_ACCMODE));
#ifdef SYS_open
  filter.on(SYS_open, filter.if_one_of(1, without_writing, deny, allow, O_TRUNC | O_ACCMODE));
#endif
}

/// What the helper needs and a task must not have. `clone` and `ioctl` have such uses too.
constexpr std::array set_up_calls = {SYS_mount,         SYS_unshare,     SYS_setns,         SYS_open_tree,
                                     SYS_mount_setattr, SYS_sethostname, SYS_setdomainname, SYS_kcmp};

long install_task_filter(CallPolicy policy, std::uint32_t on_shared_memory) {
  Filter filter;
  const Filter::Label allow = filter.verdict(SECCOMP_RET_ALLOW);
  const Filter::Label deny = filter.error(EPERM);
  for (const unsigned call : set_up_calls) filter.on(call, deny);
  constexpr std::uint32_t new_namespaces =
      CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET;
  filter.on(SYS_clone, filter.if_one_of(0, {0}, allow, deny, new_namespaces));
  filter.on(SYS_ioctl,
            filter.if_one_of(1, {SIOCSIFFLAGS, SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND}, deny, allow));
  // Lowering this limit to zero would have the kernel pipe a dump to the host's crash reporter after all.
  const Filter::Label pretend = filter.error(0);
  filter.on(SYS_setrlimit, filter.if_one_of(0, {RLIMIT_CORE}, pretend, allow));
  const Filter::Label only_reading = filter.if_null(2, allow, filter.if_one_of(3, {0}, pretend, deny));
  filter.on(SYS_prlimit64, filter.if_one_of(1, {RLIMIT_CORE}, only_reading, allow));
  if (on_shared_memory != SECCOMP_RET_ALLOW) {
    constexpr std::uint32_t shared = MAP_SHARED | MAP_ANONYMOUS;
    filter.on(SYS_mmap, filter.if_one_of(3, {shared}, filter.verdict(on_shared_memory), allow, shared));
  }
  if (!policy.has_namespaces) stand_in_for_namespaces(filter, allow, deny);
  return filter.install(allow, on_shared_memory == SECCOMP_RET_USER_NOTIF ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0);
}

Filter::Label common_sockets_only(Filter& filter, Filter::Label allow, Filter::Label deny) {
  const Filter::Label protocols = filter.if_one_of(2, {0, IPPROTO_TCP, IPPROTO_UDP}, allow, deny);
  const Filter::Label internet = filter.if_one_of(1, {SOCK_STREAM, SOCK_DGRAM}, protocols, deny, socket_type_mask);
  const Filter::Label routes = filter.if_one_of(2, {NETLINK_ROUTE}, allow, deny);
  const Filter::Label others = filter.if_one_of(0, {AF_NETLINK}, routes, filter.error(EAFNOSUPPORT));
  return filter.if_one_of(0, {AF_UNIX}, allow, filter.if_one_of(0, {AF_INET, AF_INET6}, internet, others));
}

}  // namespace

void restrict_helper_calls() {
  Filter filter;
  const Filter::Label allow = filter.verdict(SECCOMP_RET_ALLOW);
  const Filter::Label deny = filter.error(EPERM);
  for (const unsigned call : allowed_calls) filter.on(call, allow);
  for (const unsigned call : set_up_calls) filter.on(call, allow);
  filter.on(SYS_clone, allow);
  // /in is attached after the task's filter is loaded. The call needs a capability, which goes before the task starts.
  filter.on(SYS_move_mount, allow);

  filter.on(SYS_prlimit64, filter.if_one_of(0, {0}, allow, deny));
  filter.on(SYS_ioctl, filter.if_one_of(1,
                                        {FIONREAD, FIONBIO, FIOCLEX, FIONCLEX, SIOCOUTQ, SIOCGIFCONF, SIOCGIFFLAGS,
                                         SIOCGIFADDR, SIOCGIFINDEX, SIOCGIFNAME, SIOCGIFNETMASK, SIOCGIFMTU,
                                         SIOCSIFFLAGS, SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND},
                                        allow, filter.error(ENOTTY)));
  const Filter::Label sockets = common_sockets_only(filter, allow, deny);
  filter.on(SYS_socket, sockets);
  filter.on(SYS_socketpair, sockets);
  // Buffers keep their default size, so that the number of sockets bounds their memory.
  const Filter::Label socket_options = filter.if_one_of(2, {SO_SNDBUF, SO_RCVBUF}, filter.error(0), allow);
  filter.on(SYS_setsockopt, filter.if_one_of(1, {SOL_SOCKET}, socket_options, allow));
  const Filter::Label unsupported = filter.error(EOPNOTSUPP);
  for (const unsigned call :
       {SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr}) {
    filter.on(call, unsupported);
  }
  // This also keeps any exec from regaining a capability.
  must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up new privileges");
  must(filter.install(filter.error(ENOSYS), 0), "load a seccomp filter, which needs CONFIG_SECCOMP_FILTER");
}

Descriptor restrict_task_calls(CallPolicy policy) {
  if (policy.report_shared_memory) {
    const long listener = install_task_filter(policy, SECCOMP_RET_USER_NOTIF);
    if (listener >= 0) return Descriptor(static_cast<int>(listener));
  }
  // A process can have one listener. Where something above has it, memory that cannot be counted is refused.
  must(install_task_filter(policy, policy.report_shared_memory ? SECCOMP_RET_ERRNO | ENOMEM : SECCOMP_RET_ALLOW),
       "load the task's seccomp filter");
  return {};
}

void forbid_named_sockets() {
  Filter filter;
  const Filter::Label allow = filter.verdict(SECCOMP_RET_ALLOW);
  const Filter::Label deny = filter.error(EACCES);
  filter.on(SYS_socket, filter.if_one_of(0, {AF_UNIX}, deny, allow));
  filter.on(SYS_socketpair, connected_pairs_only(filter, allow, deny));
  must(filter.install(allow, 0), "load the socket filter");
}

}  // namespace weir::sandbox
