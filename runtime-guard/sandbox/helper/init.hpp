// The first process of one sandbox: it finishes the isolation, starts the task, watches it and reports.
#pragma once

#include "runtime-guard/sandbox/helper/task.hpp"

namespace weir::sandbox {

/// Runs in a new child of the helper. The helper then sends a Report on its socket, with the cgroup's files.
[[noreturn]] void run_init(const Host& host, Sockets sockets);

}  // namespace weir::sandbox
