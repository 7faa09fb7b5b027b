// Decides which rule, if any, each hole of a settled use breaks: by the program that is started, by where in a URL the
// hole is, and by which files are run.
#pragma once

#include "analyzer/flow/summary.hpp"
#include "rules/programs.hpp"

namespace weir::flow {

struct Hit {
  rules::Rule rule = rules::Rule::shell;
  Site site = 0;
  ir::Name callee{};
  Spelling spelling;
  std::size_t hole = 0;
  /// Other constant arguments stand beside it.
  bool among_arguments = false;
};

/// Indexes of the writes to a file or pipe that some use runs.
std::vector<std::size_t> writes_that_are_run(const std::vector<Use>& uses, std::span<const rules::Program> programs);

std::vector<Hit> find_hits(const std::vector<Use>& uses, std::span<const rules::Program> programs);

}  // namespace weir::flow
