#include "rules/rule.hpp"

#include <algorithm>

namespace weir::rules {

std::optional<Rule> rule_named(std::string_view name) {
  const auto* found = std::ranges::find(rule_names, name);
  if (found == rule_names.end()) return std::nullopt;
  return static_cast<Rule>(found - rule_names.begin());
}

}  // namespace weir::rules
