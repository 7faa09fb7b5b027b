// compile_commands.json.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "analyzer/project/flags.hpp"

namespace weir::project {

using Database = llvm::DenseMap<const File*, Flags>;

/// Throws std::runtime_error if `build_dir` has no database, or the one found cannot be read.
Database read_database(Tree& tree, const std::optional<std::filesystem::path>& build_dir);

}  // namespace weir::project
