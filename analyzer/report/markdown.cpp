// A summary for a CI job's page. GitHub shows only about ten annotations, and at most 1 MiB of this.
#include <llvm/ADT/StringExtras.h>

#include "analyzer/report/report.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::report {
namespace {

constexpr std::size_t section_bytes = 200'000;

/// CommonMark lets a backslash disarm any punctuation.
std::string plain(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    if (llvm::isPunct(c) && c != ',') result += '\\';
    result += c;
  }
  return result;
}

std::string section(const std::string& heading, const std::vector<std::string>& lines) {
  if (lines.empty()) return {};
  std::string out = "\n### " + heading + "\n";
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (out.size() + lines[i].size() > section_bytes) {
      return out + "\n\nThe job's log has " + std::to_string(lines.size() - i) + " more.\n";
    }
    out += "\n" + lines[i];
  }
  return out + "\n";
}

}  // namespace

std::string markdown(const findings::Outcome& outcome) {
  const auto item = [&](const ir::Position& at, const std::string& text) {
    return "- " + plain(at.file == ir::Name() ? text : place_of(at, outcome) + ": " + text);
  };
  std::vector<std::string> changes, rows, warnings, coverage;
  for (const findings::PolicyChange& change : changes_of(outcome))
    changes.push_back(item(change.term.position, describe(change)));
  for (const findings::Finding& finding : outcome.findings) {
    if (finding.status != findings::Status::open) continue;
    if (rows.empty()) rows = {"| Rule | Tool | Entry | Sink | Finding |", "|---|---|---|---|---|"};
    const flow::Flow& flow = finding.flow;
    rows.push_back("| " +
                   llvm::join_items(" | ", plain(rules::name_of(flow.rule)), plain(tool_of(flow)),
                                    plain(place_of(flow.entry_position, outcome)),
                                    plain(place_of(finding.sink().position, outcome)), plain(message_of(flow))) +
                   " |");
  }
  warnings.reserve(outcome.warnings.size());
  for (const auto& [position, message] : outcome.warnings) warnings.push_back(item(position, message));
  for (const std::string& line : coverage_lines(outcome.coverage)) coverage.push_back(item({}, line));
  for (const findings::Gap& gap : outcome.coverage.gaps) {
    if (!gap.accepted) coverage.push_back(item({gap.file}, describe(gap)));
  }
  return "## Weir: " + verdict_line(outcome) + "\n" + section("This change alters the gate", changes) +
         section("Findings", rows) + section("Warnings", warnings) + section("Coverage", coverage);
}

}  // namespace weir::report
