// The whole check as one function: policy, project, front end, solver, findings.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "analyzer/findings/outcome.hpp"
#include "analyzer/frontend/frontend.hpp"
#include "analyzer/project/project.hpp"

namespace weir::cli {

struct CheckRequest {
  /// With no paths, the working directory. `config_dir` is worked out.
  project::Request project;
  /// Otherwise weir.yaml is looked for, from the paths upwards.
  std::optional<std::filesystem::path> config;
  std::optional<std::filesystem::path> baseline;
  /// A checkout of the branch that this tree would be merged into, to compare the policy with.
  std::optional<std::filesystem::path> base;
  /// Judge by the base's weir.yaml, baseline, comments and annotations.
  bool policy_from_base = false;
  /// Where lowered units are kept between runs, if anywhere.
  std::optional<std::filesystem::path> cache_folder;
  frontend::Options frontend;
  flow::Options flow;
  /// YYYY-MM-DD, for the expiry of waivers. If empty, the date in UTC.
  std::string today;
};

/// Throws std::runtime_error, with a message for the user, when the check cannot run.
/// Forks when a unit is not in the cache, so no other thread may be running.
findings::Outcome check(const CheckRequest& request);

/// Reads the built-in rules now, for a process whose children will each check.
void preload();

/// The first stages of check(), for the commands that stop early.
project::Project discover(const CheckRequest& request);
frontend::Lowered lower(const project::Project& project, const CheckRequest& request);

}  // namespace weir::cli
