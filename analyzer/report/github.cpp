// Workflow commands, which GitHub Actions shows as annotations.
#include <llvm/ADT/StringExtras.h>

#include "analyzer/report/report.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::report {
namespace {

std::string escaped(std::string_view text, llvm::StringRef special) {
  std::string result;
  for (const char c : printable(text)) result += special.contains(c) ? "%" + llvm::toHex({&c, 1}) : std::string(1, c);
  return result;
}

}  // namespace

std::string github(const findings::Outcome& outcome) {
  std::string out;
  const auto add = [&](const std::string& level, const ir::Position& at, const std::string& title,
                       const std::string& message) {
    out += "::" + level + " ";
    if (at.file != ir::Name()) out += "file=" + escaped(outcome.stored_name(at.file), "%:,") + ",";
    if (at.line > 0) out += "line=" + std::to_string(at.line) + ",";
    out += "title=" + escaped(title, "%:,") + "::" + escaped(message, "%") + "\n";
  };
  for (const findings::Finding& finding : outcome.findings) {
    if (finding.status != findings::Status::open) continue;
    const flow::Flow& flow = finding.flow;
    // The change that made the finding may be at the entry, far from the sink.
    add("error", finding.sink().position, "Weir " + std::string(rules::name_of(flow.rule)) + " in " + tool_of(flow),
        message_of(flow) + " Entry: " + place_of(flow.entry_position, outcome));
  }
  for (const findings::PolicyChange& change : changes_of(outcome)) {
    add("warning", change.term.position, "This change alters Weir's gate", describe(change));
  }
  for (const auto& [position, message] : outcome.warnings) add("warning", position, "Weir", message);
  const char* gap_level = outcome.verdict() == findings::Verdict::incomplete ? "error" : "warning";
  for (const findings::Gap& gap : outcome.coverage.gaps) {
    if (!gap.accepted) add(gap_level, {gap.file}, "Weir's scan is incomplete", describe(gap));
  }
  return out;
}

}  // namespace weir::report
