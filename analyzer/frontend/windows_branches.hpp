// Code behind `#ifdef _WIN32` is off on this machine. Where it matters, the unit is parsed once more as for Windows,
// and each function that differs gets a second body. Only own files change: libraries stay Linux's, and stand-ins take
// the place of <windows.h>.
#pragma once

#include "analyzer/frontend/stand_ins.hpp"
#include "analyzer/ir/ir.hpp"

namespace weir::frontend {

/// Whether the code that an `#if` left out of a file may be for Windows, and starts a program or is most of the file.
bool may_matter_on_windows(llvm::StringRef left_out, llvm::StringRef file);

/// What makes the conditions in the unit's own files choose Windows.
StandIns as_for_windows(const project::Project& project, const project::Unit& unit);

/// Adds the functions that have code in the stretches that `unit` left out, and those that it lacks.
void add_windows_bodies(const project::Project& project, const StandIns& edits, ir::Unit& unit,
                        llvm::ArrayRef<ir::Position> left_out, ir::Unit windows);

}  // namespace weir::frontend
