// Wording findings so that they cannot carry the hazard that they report.
#pragma once

#include <string>
#include <string_view>

#include "weir/scan.hpp"

namespace weir::scan {

/// Valid UTF-8 on one line, with controls and invisible characters spelled as \xNN and credentials removed.
std::string printable(std::string_view text);

ScanFinding make_finding(std::string_view path, std::string_view member, Hazard hazard, std::string_view reason);

bool allows(const ScanOptions& options, Hazard hazard);

}  // namespace weir::scan
