// Runs filled commands on the host.
#pragma once

#include <span>

#include "weir/command.hpp"

namespace weir {

struct Launch {
  const Invocation& invocation;
  const std::string& program;
  /// A Landlock ruleset, or negative.
  int ruleset;
};

/// Joins each launch's stdout to the next one's stdin.
Result<Output> run_processes(std::span<const Launch> launches);

/// A Landlock ruleset of the system's programs and libraries, `program`, and what `options` names. Throws Refused.
Descriptor confinement_for(const std::string& program, const CommandOptions& options);

}  // namespace weir
