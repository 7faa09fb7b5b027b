// The system calls that a task may make.
#pragma once

#include "weir/descriptor.hpp"

namespace weir::sandbox {

struct CallPolicy {
  bool has_namespaces = true;
  /// Have the watchdog count each shared anonymous mapping, since /proc does not show what one holds.
  bool report_shared_memory = false;
};

/// Loads the allow-list, which everything that this process starts inherits.
void restrict_helper_calls();

/// Takes away what only set-up needs. Returns the descriptor on which mappings are reported, if they are.
Descriptor restrict_task_calls(CallPolicy policy);

/// A further filter, for when nothing else stops a connection to a socket in a shared folder.
void forbid_named_sockets();

}  // namespace weir::sandbox
