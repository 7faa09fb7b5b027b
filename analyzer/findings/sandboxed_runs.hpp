// Which of a program's weir::Commands were given a sandbox. A flow says only that it passed a Command.
#pragma once

#include <vector>

#include "analyzer/ir/ir.hpp"

namespace weir::findings {

/// The calls of Command::run that cannot start a program on the host. Where it is not plain which Command is run, as
/// through a pointer, it may be any in the program.
std::vector<ir::Position> sandboxed_runs(const std::vector<ir::Unit>& units);

}  // namespace weir::findings
