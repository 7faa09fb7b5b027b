// What a spreadsheet would make of a cell.
#pragma once

#include "runtime-guard/scan/scanner/item.hpp"

namespace weir::scan {

/// Whether the formula starts a program, fetches a URL or reads another file.
bool reaches_outside(std::string_view formula);

/// One that reaches outside is a macro too, so that a user who allows formulas still holds it back.
void flag_formula(const Item& item, std::string_view place, std::string_view formula);

}  // namespace weir::scan
