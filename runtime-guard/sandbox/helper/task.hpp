// The task's first process. It gives up everything that it can before its request comes, so that a sandbox from the
// pool has little left to do but execute.
#pragma once

#include <sys/resource.h>

#include <optional>

#include "runtime-guard/sandbox/helper/host.hpp"
#include "runtime-guard/sandbox/helper/workspace.hpp"

namespace weir::sandbox {

struct Sockets {
  int caller;
  /// Closes when the helper ends.
  int helper;
};

struct Task {
  pid_t pid = -1;
  std::chrono::milliseconds wall_time{};
  /// Why the program did not start.
  std::optional<SandboxOutcome> refused;
  /// Reports the task's shared mappings.
  Descriptor mappings;
};

/// Waits for the request and starts it. Returns nothing when no request came. `cgroup` is the file to join, or -1.
std::optional<Task> start_task(const Host& host, const Workspace& workspace, Sockets sockets, int cgroup);

/// Whether this process could fork with RLIMIT_NPROC at `limit`.
bool can_fork_within(rlim_t limit);

}  // namespace weir::sandbox
