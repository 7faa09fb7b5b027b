// Watches a running task, ends it at the first limit that it breaks, and says which that was.
#pragma once

#include "runtime-guard/sandbox/helper/task.hpp"

namespace weir::sandbox {

/// Returns once every process of the task is gone. `kills` is the cgroup's count of out-of-memory kills, if there is a
/// cgroup. SIGCHLD must be blocked.
Report watch(const Host& host, const Workspace& workspace, const Task& task, Sockets sockets, const Descriptor& kills);

}  // namespace weir::sandbox
