// GitLab's Code Quality report, which every tier shows on a merge request.
#include "analyzer/ir/cache.hpp"
#include "analyzer/report/json_values.hpp"
#include "analyzer/report/report.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::report {

Array gitlab(const findings::Outcome& outcome) {
  Array issues;
  const auto add = [&](std::string_view check, const ir::Position& at, const char* severity, const std::string& message,
                       const std::string& fingerprint) {
    // GitLab wants a file and a line for every issue.
    const std::string file = at.file == ir::Name() ? "weir.yaml" : valid_utf8(outcome.stored_name(at.file));
    issues.push_back(Object{
        {"check_name", "weir/" + std::string(check)},
        {"description", message},
        {"fingerprint", fingerprint},
        {"severity", severity},
        {"location", Object{{"path", file}, {"lines", Object{{"begin", std::max(at.line, 1U)}}}}},
    });
  };
  for (const findings::Finding& finding : outcome.findings) {
    if (finding.status != findings::Status::open) continue;
    add(rules::name_of(finding.flow.rule), finding.sink().position, finding.flow.guessed ? "major" : "critical",
        message_of(finding.flow), finding.fingerprint);
  }
  // Issues with one fingerprint are shown as one.
  std::map<std::string, unsigned> seen;
  const auto add_notice = [&](std::string_view check, const ir::Position& at, const char* severity,
                              const std::string& text) {
    const std::string key = ir::digest(outcome.stored_name(at.file) + '\0' + text);
    const unsigned count = ++seen[key];
    add(check, at, severity, printable(text), count == 1 ? key : key + ":" + std::to_string(count));
  };
  for (const findings::PolicyChange& change : changes_of(outcome)) {
    add_notice("policy", change.term.position, "major", "This change alters Weir's gate: " + describe(change));
  }
  for (const auto& [position, message] : outcome.warnings) add_notice("warning", position, "minor", message);
  for (const findings::Gap& gap : outcome.coverage.gaps) {
    if (!gap.accepted) add_notice("coverage", {gap.file}, "minor", "Weir's scan is incomplete: " + describe(gap));
  }
  return issues;
}

}  // namespace weir::report
