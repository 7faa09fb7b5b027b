// What `weir-guard run --log` recorded.
#pragma once

#include <llvm/Support/JSON.h>

#include <string>

namespace weir::report {

/// The runs, and the decisions counted by tool, argument and rule. Throws std::runtime_error with a message for the
/// user.
llvm::json::Object load_guard_log(const std::string& file);

}  // namespace weir::report
