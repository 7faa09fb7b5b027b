#include "runtime-guard/sandbox/helper/host.hpp"

#include <grp.h>
#include <linux/keyctl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/helper/base.hpp"
#include "runtime-guard/sandbox/helper/diagnosis.hpp"
#include "runtime-guard/sandbox/helper/kernel.hpp"
#include "runtime-guard/sandbox/helper/landlock.hpp"
#include "runtime-guard/sandbox/helper/seccomp.hpp"
#include "runtime-guard/sandbox/helper/task.hpp"

namespace weir::sandbox {
namespace {

constexpr uid_t nobody = 65534;

long write_id_maps(int proc, const std::string& process, std::pair<uid_t, uid_t> user, std::pair<gid_t, gid_t> group) {
  const auto line = [](auto ids) { return std::to_string(ids.first) + " " + std::to_string(ids.second) + " 1"; };
  if (write_text(proc, process + "/setgroups", "deny") < 0) return -1;
  if (write_text(proc, process + "/uid_map", line(user)) < 0) return -1;
  return write_text(proc, process + "/gid_map", line(group));
}

/// Root owns files that no capability guards, and RLIMIT_NPROC does not bind it.
bool can_become_nobody() {
  if (geteuid() != 0 || setgroups(0, nullptr) < 0 || setresuid(-1, -1, nobody) < 0) return false;
  must(setresuid(-1, -1, 0), "restore the saved user");
  return true;
}

}  // namespace

Host::Host(Settings settings)
    : settings_(std::move(settings)),
      proc_(must(open("/proc", O_PATH | O_CLOEXEC), "open /proc")),
      task_user_(geteuid()),
      task_group_(getegid()) {
  if (settings_.tier != SandboxTier::weaker_without_landlock) {
    const int abi = kernel_landlock_abi();
    if (abi < 0) throw Failure(why_no_landlock(errno));
    landlock_abi_ = std::min(abi, settings_.newest_landlock_abi);
  }
  // Where this is refused there is no keyring to leave. Tasks cannot make keyring calls in any case.
  syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, nullptr);

  if (can_become_nobody()) {
    task_user_ = task_group_ = nobody;
  } else if (geteuid() == 0 && can_fork_within(0)) {
    throw Failure(
        "the process limit cannot be enforced: it does not bind root, and this process may not switch to another "
        "user. Run as an ordinary user, or keep CAP_SETUID and CAP_SETGID");
  }
  if (has_namespaces()) build_base();
  restrict_helper_calls();
}

void Host::build_base() {
  enter_own_namespaces();
  std::vector<std::pair<std::string, Descriptor>> extras;
  extras.reserve(settings_.read_only.size());
  for (const std::string& path : settings_.read_only) extras.emplace_back(path, clone_read_only(path));
  enter_base(extras);
  base_mounts_ = Descriptor(must(openat(proc(), "self/ns/mnt", O_RDONLY | O_CLOEXEC), "keep the base"));
}

void Host::enter_own_namespaces() {
  const auto keep_host_mounts = [&] {
    host_mounts_ = Descriptor(must(openat(proc(), "self/ns/mnt", O_RDONLY | O_CLOEXEC), "keep the host's mounts"));
  };
  if (task_user_ != geteuid()) {
    keep_host_mounts();
    if (unshare(CLONE_NEWNS) == 0) return;
    // Root without CAP_SYS_ADMIN, as in a container, goes on as an ordinary user.
    must(setresgid(task_group_, task_group_, task_group_), "leave root's group");
    must(setresuid(task_user_, task_user_, task_user_), "leave root");
    must(prctl(PR_SET_DUMPABLE, 1), "regain access to /proc/self");
  }
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) < 0 ||
      write_id_maps(proc(), "self", {task_user_, task_user_}, {task_group_, task_group_}) < 0 ||
      (keep_host_mounts(), unshare(CLONE_NEWNS)) < 0) {
    throw Failure(why_no_namespaces(proc(), errno));
  }
}

void Host::map_ids(pid_t child) const {
  must(write_id_maps(proc(), std::to_string(child), {inner_id, task_user_}, {inner_id, task_group_}),
       "map the sandbox's user");
}

int Host::namespace_mapping(uid_t owner, gid_t group) {
  Descriptor& mapping = mappings_[{owner, group}];
  if (mapping) return mapping.get();
  // A namespace needs a process in it until it is open.
  auto [held, released] = socket_pair();
  const pid_t child = fork_with(CLONE_NEWUSER);
  if (child < 0) throw Failure(why_no_namespaces(proc(), errno));
  if (child == 0) {
    released = Descriptor();
    char byte = 0;
    _exit(static_cast<int>(read(held.get(), &byte, 1)));
  }
  const std::string process = std::to_string(child);
  if (write_id_maps(proc(), process, {owner, task_user_}, {group, task_group_}) >= 0) {
    mapping = Descriptor(openat(proc(), (process + "/ns/user").c_str(), O_RDONLY | O_CLOEXEC));
  }
  released = Descriptor();
  waitpid(child, nullptr, __WCLONE);
  return mapping.get();
}

Descriptor Host::clone_read_only(const std::string& path) {
  Descriptor tree = clone_mounts(path.c_str());
  struct stat status{};
  must(tree ? fstat(tree.get(), &status) : -1, "share a folder with the sandbox");
  must(set_mount_attributes(
           tree.get(), {.set = MountAttributes::read_only | MountAttributes::no_set_id | MountAttributes::no_devices,
                        .propagation = MS_PRIVATE}),
       "make a shared folder read-only");
  if (task_user_ != geteuid()) {
    // Root's task runs as nobody, and reads the folder as its owner would. A file system that cannot map owners
    // leaves it with what everyone may read.
    const int mapping = namespace_mapping(status.st_uid, status.st_gid);
    set_mount_attributes(tree.get(),
                         {.set = MountAttributes::id_mapped, .user_namespace = static_cast<std::uint64_t>(mapping)});
  }
  return tree;
}

Descriptor Host::share(const Descriptor& source) {
  struct Visit {
    int back;
    ~Visit() {
      // Sandboxes must never be made from the host's mounts.
      if (setns(back, CLONE_NEWNS) < 0) _exit(1);
    }
  } const visit{base_mounts_.get()};
  must(setns(host_mounts_.get(), CLONE_NEWNS), "reach the host's mounts");

  // The descriptor belongs to the caller's mount namespace, so the folder is found again by name and compared.
  Descriptor tree = clone_read_only(link_target(proc(), "self/fd/" + std::to_string(source.get())));
  struct stat wanted{};
  struct stat found{};
  if (fstat(source.get(), &wanted) < 0 || fstat(tree.get(), &found) < 0 || wanted.st_dev != found.st_dev ||
      wanted.st_ino != found.st_ino) {
    throw Failure("the input folder was moved, or was mounted after this Sandbox started");
  }
  return tree;
}

}  // namespace weir::sandbox
