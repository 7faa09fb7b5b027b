// runtime-guard's public headers are built in, so that code which uses a mapper is checked where it is not built.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "analyzer/project/project.hpp"

namespace weir::project {

/// The search folder that holds them, in memory only.
inline constexpr llvm::StringLiteral guard_header_folder = "/.weir-guard/include";

/// Whether an include of this name means one of them.
bool is_guard_header(llvm::StringRef name);
/// Their text by absolute path.
const Buffers& guard_headers();

}  // namespace weir::project
