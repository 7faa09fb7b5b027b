// GitLab's Code Quality report, which every tier shows on a merge request.
#include "analyzer/report/json_values.hpp"
#include "analyzer/report/report.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::report {

Array gitlab(const findings::Outcome& outcome) {
  Array issues;
  for (const findings::Finding& finding : outcome.findings) {
    if (finding.status != findings::Status::open) continue;
    const ir::Position& sink = finding.sink().position;
    issues.push_back(Object{
        {"check_name", "weir/" + std::string(rules::name_of(finding.flow.rule))},
        {"description", message_of(finding.flow)},
        {"fingerprint", finding.fingerprint},
        {"severity", finding.flow.guessed ? "major" : "critical"},
        {"location",
         Object{{"path", valid_utf8(outcome.stored_name(sink.file))}, {"lines", Object{{"begin", sink.line}}}}},
    });
  }
  return issues;
}

}  // namespace weir::report
