// The two jobs that run Clang. Each is meant for a process that ends afterwards.
#pragma once

#include <optional>

#include "analyzer/frontend/shared_headers.hpp"
#include "analyzer/ir/ir.hpp"

namespace weir::frontend {

/// Writes the precompiled header to `path`. A header with errors is left out. Empty if nothing could be built.
std::optional<HeaderIndex> precompile(const project::Project& project, const HeaderPlan& plan, const std::string& path);

/// Equal for the copies of a function in the units that include its file.
std::uint64_t identity_of(ir::Symbol symbol, ir::Name file);

struct ParsedUnit {
  ir::Unit unit;
  /// Apart from those of the shared header.
  std::vector<std::string> files_consulted;
  bool used_shared_header = false;
  /// The identity of each function whose body was skipped, as it lies in one of the unit's borrowed files.
  std::vector<std::uint64_t> borrowed;
};

/// The result is the same with or without `shared`: it is dropped where it would change what the unit means.
ParsedUnit parse_unit(const project::Project& project, const project::Unit& unit, const HeaderIndex* shared);

}  // namespace weir::frontend
