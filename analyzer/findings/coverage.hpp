// How much of the project a scan saw, so that an empty or broken scan never looks clean.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/flow/flow.hpp"
#include "analyzer/frontend/frontend.hpp"

namespace weir::findings {

struct Gap {
  rules::Gap kind = rules::Gap::no_sources;
  ir::Name file{};  ///< Empty for no_sources.
  std::string cause;
  /// The reason that weir.yaml gives for accepting it.
  std::optional<std::string> accepted;
};

struct Coverage {
  /// Source files that were analysed, in whole or in part.
  std::size_t analysed = 0;
  std::size_t functions = 0;
  std::vector<Gap> gaps;
  std::vector<std::string> excluded;
  std::set<std::string> library_files;
  std::vector<flow::SourceSite> sources;
  std::vector<flow::UnresolvedCall> unresolved;
  std::vector<std::string> widened;
  std::map<std::string, std::uint64_t> language_bytes;

  std::size_t count(rules::Gap kind) const;
  /// Something was analysed, and every gap is accepted.
  bool complete() const;
  /// The share of own source code that is not C or C++, rounded up.
  unsigned unread_percent() const;
};

/// "a, b, c and 2 more"
std::string first_few(const std::vector<std::string>& items);
bool is_read(std::string_view language);

/// The part that is known before the solver consumes the units.
Coverage parse_coverage(const project::Project& project, const frontend::Lowered& lowered);
void add_analysis(Coverage& coverage, const flow::Result& result);
/// `root` is the project's root, as seen from the folder that the globs are relative to.
void accept_gaps(Coverage& coverage, const std::vector<rules::AcceptedGap>& accepted,
                 const std::filesystem::path& root);

}  // namespace weir::findings
