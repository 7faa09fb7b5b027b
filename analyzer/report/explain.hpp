#pragma once

#include <string>

#include "rules/rule.hpp"

namespace weir::report {

/// What the rule reports and why, with unsafe code and its fix.
std::string explain(rules::Rule rule);
/// One line for each rule.
std::string list_rules();

}  // namespace weir::report
