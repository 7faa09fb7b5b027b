// Kernel interfaces that older C libraries do not wrap. Their headers clash with <linux/mount.h>, so the few
// constants are stated here.
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

#include "weir/descriptor.hpp"

namespace weir::sandbox {

inline constexpr unsigned at_recursive = 0x8000;

struct MountAttributes {
  static constexpr std::uint64_t read_only = 0x1, no_set_id = 0x2, no_devices = 0x4, id_mapped = 0x100000;

  std::uint64_t set = 0;
  std::uint64_t clear = 0;
  std::uint64_t propagation = 0;
  std::uint64_t user_namespace = 0;
};

/// A detached copy of the mounts at and beneath a path.
inline Descriptor clone_mounts(const char* path) {
  constexpr unsigned open_tree_clone = 1;
  return Descriptor(syscall(SYS_open_tree, AT_FDCWD, path, open_tree_clone | O_CLOEXEC | at_recursive));
}

inline long attach_mounts(int tree, const char* target) {
  constexpr unsigned from_empty_path = 4;
  return syscall(SYS_move_mount, tree, "", AT_FDCWD, target, from_empty_path);
}

inline long set_mount_attributes(int tree, MountAttributes attributes) {
  return syscall(SYS_mount_setattr, tree, "", AT_EMPTY_PATH | at_recursive, &attributes, sizeof attributes);
}

/// As fork(), with clone flags.
inline pid_t fork_with(long flags) { return static_cast<pid_t>(syscall(SYS_clone, flags, 0, 0, 0, 0)); }

}  // namespace weir::sandbox
