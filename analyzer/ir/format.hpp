// The IR's file format, and a listing for people.
#pragma once

#include <optional>
#include <string>

#include "analyzer/ir/ir.hpp"

namespace weir::ir {

std::string write_unit(const Unit& unit);
std::optional<Unit> read_unit(llvm::StringRef bytes);

std::string listing(const Function& function);

}  // namespace weir::ir
