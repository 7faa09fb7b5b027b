// What the helper learns and builds once, for every sandbox that it makes.
#pragma once

#include <sys/types.h>

#include <map>
#include <utility>

#include "runtime-guard/sandbox/wire.hpp"

namespace weir::sandbox {

/// The user and group that a task sees itself as.
inline constexpr uid_t inner_id = 1000;

class Host {
 public:
  /// Leaves this process inside the base, unless the tier has no namespaces. Throws the cause and the cure.
  explicit Host(Settings settings);

  const Settings& settings() const { return settings_; }
  bool has_namespaces() const { return settings_.tier != SandboxTier::weaker_without_namespaces; }
  int landlock_abi() const { return landlock_abi_; }
  /// The host's /proc.
  int proc() const { return proc_.get(); }
  /// Whom the host sees tasks run as: the caller, or nobody in place of root.
  uid_t task_user() const { return task_user_; }
  gid_t task_group() const { return task_group_; }

  /// Maps the task's user and group into the new user namespace of a child.
  void map_ids(pid_t child) const;
  /// A read-only mount of the caller's file or folder, ready to attach in a sandbox.
  Descriptor share(const Descriptor& source);

 private:
  void build_base();
  void enter_own_namespaces();
  Descriptor clone_read_only(const std::string& path);
  int namespace_mapping(uid_t owner, gid_t group);

  Settings settings_;
  int landlock_abi_ = 0;
  Descriptor proc_;
  uid_t task_user_;
  gid_t task_group_;
  Descriptor host_mounts_;
  Descriptor base_mounts_;
  std::map<std::pair<uid_t, gid_t>, Descriptor> mappings_;
};

}  // namespace weir::sandbox
