#include "analyzer/findings/outcome.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace weir::findings {

std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::clean) return "clean";
  return verdict == Verdict::findings ? "findings" : "incomplete";
}

Verdict Outcome::verdict() const {
  if (count(Status::open) > 0) return Verdict::findings;
  return coverage.complete() ? Verdict::clean : Verdict::incomplete;
}

std::size_t Outcome::count(Status status) const { return std::ranges::count(findings, status, &Finding::status); }

bool Outcome::is_sandboxed(const flow::Flow& flow) const {
  return flow.mapper == "weir::Sandbox::run" ||
         (flow.mapper == "weir::Command::run" && llvm::is_contained(sandboxed_runs, flow.trace.back().position));
}

std::string Outcome::stored_name(ir::Name file) const {
  return file == ir::Name() ? "" : (root / ir::text_of(file).str()).lexically_normal().lexically_proximate(repository);
}

std::string Outcome::name_from(const std::filesystem::path& folder, ir::Name file) const {
  return file == ir::Name() ? "" : shown_name((root / ir::text_of(file).str()).lexically_normal(), folder);
}

std::string shown_name(const std::filesystem::path& path, const std::filesystem::path& folder) {
  const std::string relative = path.lexically_proximate(folder);
  return relative.starts_with("../../") ? path.string() : relative;
}

void judge(Outcome& outcome, flow::Result result, const std::optional<std::vector<BaselineRow>>& baseline,
           std::string_view today, const CommentFilter& trusted) {
  add_analysis(outcome.coverage, result);
  outcome.tools = std::move(result.tools);
  std::vector<flow::Flow> unmapped;
  for (flow::Flow& flow : result.flows) (flow.mapper.empty() ? unmapped : outcome.mapped).push_back(std::move(flow));
  outcome.findings = identify(std::move(unmapped), outcome.text);
  std::ranges::move(result.annotated_mappers, std::back_inserter(outcome.mappers));

  apply_waivers(outcome.waivers, outcome.findings, outcome.text, today, trusted);
  for (const Waiver& waiver : outcome.waivers) {
    if (waiver.state != Waiver::State::used) outcome.warnings.push_back(warning_for(waiver));
  }
  for (const std::string& name : result.unmatched) {
    outcome.warnings.push_back({{outcome.config}, "'" + name + "' matches no function in the scanned code"});
  }
  if (!baseline) return;
  outcome.stale_rows =
      apply_baseline(*baseline, outcome.findings, [&](ir::Name file) { return outcome.stored_name(file); });
  for (const BaselineRow& row : *outcome.stale_rows) {
    outcome.warnings.push_back({{},
                                "stale baseline row: the " + row.rule + " finding from '" +
                                    (row.tool.empty() ? row.entry : row.tool) + "' to " + row.sink + " in " + row.file +
                                    " is gone; run 'weir baseline' again so that it cannot come back"});
  }
}

std::optional<std::filesystem::path> find_repository(const std::filesystem::path& start) {
  for (std::filesystem::path folder = start;; folder = folder.parent_path()) {
    std::error_code unreadable;
    if (std::filesystem::exists(folder / ".git", unreadable)) return folder;
    if (!folder.has_relative_path()) return std::nullopt;
  }
}

}  // namespace weir::findings
