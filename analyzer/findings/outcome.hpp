// All that one check found out. Every output format is a function of this.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/findings/baseline.hpp"
#include "analyzer/findings/coverage.hpp"
#include "analyzer/findings/finding.hpp"
#include "analyzer/findings/policy_changes.hpp"
#include "analyzer/findings/waivers.hpp"

namespace weir::findings {

/// Each value is the exit status. Status 2, for a check that could not run, has no outcome.
enum class Verdict : std::uint8_t { clean = 0, findings = 1, incomplete = 3 };
std::string_view name_of(Verdict verdict);

struct Outcome {
  /// The project's root, which every position is relative to.
  std::filesystem::path root;
  /// The repository's root, or the working directory outside a repository.
  std::filesystem::path repository;
  SourceText text;

  /// Sorted by sink.
  std::vector<Finding> findings;
  /// Flows that an approved mapper made safe: evidence, not findings.
  std::vector<flow::Flow> mapped;
  /// Every tool that was seen, with or without a flow.
  std::vector<flow::Tool> tools;
  /// The calls that run a weir::Command in a sandbox.
  std::vector<ir::Position> sandboxed_runs;
  std::vector<Waiver> waivers;
  /// The mappers that the project approved itself, in weir.yaml or by annotation.
  std::vector<rules::Mapper> mappers;
  /// With a baseline, its rows that match no finding.
  std::optional<std::vector<BaselineRow>> stale_rows;
  /// With a base to compare with, how the policy differs from it.
  std::optional<std::vector<PolicyChange>> policy_changes;
  Coverage coverage;
  std::vector<Warning> warnings;

  /// The weir.yaml that was used, if any, and a digest of its rows.
  ir::Name config{};
  std::string config_digest;
  /// Covers the analysed files and their flags.
  std::string sources_digest;
  bool process_sources = false;

  Verdict verdict() const;
  std::size_t count(Status status) const;
  /// Whether what the flow steers runs in a weir::Sandbox.
  bool is_sandboxed(const flow::Flow& flow) const;
  /// A file's name relative to the repository.
  std::string stored_name(ir::Name file) const;
  /// A file's name for someone who works in `folder`.
  std::string name_from(const std::filesystem::path& folder, ir::Name file) const;
};

/// Sorts the solver's flows into findings and evidence, then applies the outcome's waivers and the baseline.
/// `today` is YYYY-MM-DD.
void judge(Outcome& outcome, flow::Result result, const std::optional<std::vector<BaselineRow>>& baseline,
           std::string_view today, const CommentFilter& trusted = {});

/// An absolute path as seen from `folder`, unless that takes more than one step up.
std::string shown_name(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The nearest folder, from `start` upwards, that holds a `.git`.
std::optional<std::filesystem::path> find_repository(const std::filesystem::path& start);

}  // namespace weir::findings
