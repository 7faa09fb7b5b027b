#include "analyzer/findings/coverage.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "analyzer/project/paths.hpp"

namespace weir::findings {
namespace {

std::string first_names(const std::vector<ir::Name>& names) {
  std::vector<std::string> texts(names.size());
  std::ranges::transform(names, texts.begin(), ir::text_of);
  return first_few(texts);
}

/// Empty for a unit that was parsed in full.
std::string why_partly_parsed(const ir::Unit& unit) {
  std::vector<std::string> causes;
  if (!unit.missing_headers.empty()) causes.push_back("missing " + first_names(unit.missing_headers));
  if (!unit.stand_ins.empty()) causes.push_back("undeclared " + first_names(unit.stand_ins));
  if (unit.error_count > 0) {
    causes.push_back(std::to_string(unit.error_count) + (unit.error_count == 1 ? " parse error" : " parse errors"));
    if (causes.size() == 1 && !unit.errors.empty()) {
      const auto& [position, message] = unit.errors.front();
      causes.back() += (", first at " + ir::text_of(position.file) + ":" + std::to_string(position.line) + ": " +
                        ir::text_of(message))
                           .str();
    }
  }
  return llvm::join(causes, "; ");
}

}  // namespace

std::string first_few(const std::vector<std::string>& items) {
  constexpr std::size_t most = 3;
  const std::string shown = llvm::join(llvm::ArrayRef(items).take_front(most), ", ");
  return items.size() > most ? shown + " and " + std::to_string(items.size() - most) + " more" : shown;
}

bool is_read(std::string_view language) { return language == "C" || language == "C++"; }

std::size_t Coverage::count(rules::Gap kind) const { return std::ranges::count(gaps, kind, &Gap::kind); }

bool Coverage::complete() const {
  return analysed > 0 && std::ranges::all_of(gaps, [](const Gap& gap) { return gap.accepted.has_value(); });
}

unsigned Coverage::unread_percent() const {
  std::uint64_t all = 0, unread = 0;
  for (const auto& [language, bytes] : language_bytes) {
    all += bytes;
    if (!is_read(language)) unread += bytes;
  }
  return all == 0 ? 0 : (unread * 100 + all - 1) / all;
}

Coverage parse_coverage(const project::Project& project, const frontend::Lowered& lowered) {
  Coverage coverage{.analysed = lowered.units.size(),
                    .excluded = project.excluded,
                    .library_files = project.library_files,
                    .language_bytes = project.language_bytes};
  std::map<std::string, std::string> skipped;
  for (const auto& [file, reason] : project.skipped) skipped.emplace(file, reason);
  for (const auto& [file, reason] : lowered.skipped) skipped.emplace(file, reason);
  for (const auto& [file, reason] : skipped) coverage.gaps.push_back({rules::Gap::skipped, ir::intern(file), reason});
  for (const ir::Unit& unit : lowered.units) {
    std::string cause = why_partly_parsed(unit);
    if (!cause.empty()) coverage.gaps.push_back({rules::Gap::partly_parsed, unit.file, std::move(cause)});
  }
  return coverage;
}

void add_analysis(Coverage& coverage, const flow::Result& result) {
  coverage.functions = result.functions;
  coverage.sources = result.sources;
  coverage.unresolved = result.unresolved;
  coverage.widened = result.widened;
  if (!result.sources.empty() || !result.flows.empty()) return;
  const char* cause = coverage.analysed > 0 ? "no source of untrusted text was seen" : "no C or C++ file was analysed";
  coverage.gaps.insert(coverage.gaps.begin(), {rules::Gap::no_sources, {}, cause});
}

void accept_gaps(Coverage& coverage, const std::vector<rules::AcceptedGap>& accepted,
                 const std::filesystem::path& root) {
  if (coverage.analysed == 0) return;
  for (const rules::AcceptedGap& row : accepted) {
    const project::Globs globs(row.files);
    for (Gap& gap : coverage.gaps) {
      if (gap.kind != row.gap || gap.accepted) continue;
      const std::string file = (root / ir::text_of(gap.file).str()).lexically_normal();
      if (row.files.empty() || globs.match(file)) gap.accepted = row.reason;
    }
  }
}

}  // namespace weir::findings
