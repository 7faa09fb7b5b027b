// What each rule means to the person who has to mend a finding.
#pragma once

#include <string_view>
#include <vector>

#include "rules/rule.hpp"

namespace weir::findings {

struct RuleText {
  /// What the untrusted text is used as: "a shell command".
  std::string_view use;
  /// The calls that count as sinks.
  std::string_view sinks;
  std::string_view why;
  std::string_view fix;
  std::vector<int> cwe;
  /// On CVSS's scale, which GitHub uses to rank alerts.
  std::string_view severity;
};

const RuleText& text_of(rules::Rule rule);

}  // namespace weir::findings
