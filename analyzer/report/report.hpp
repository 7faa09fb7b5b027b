// The output formats. Each is a pure function of an outcome, and keeps text from the scanned tree as text.
#pragma once

#include <llvm/Support/JSON.h>

#include <filesystem>
#include <string>

#include "analyzer/findings/outcome.hpp"

namespace weir::report {

struct Terminal {
  /// The folder that file names are shown relative to.
  std::filesystem::path folder;
  bool colour = false;
  /// Every step of each trace, every gap, and the findings that are waived or in the baseline.
  bool verbose = false;
};

/// The findings, for people.
std::string text(const findings::Outcome& outcome, const Terminal& terminal);
/// Warnings, coverage and the verdict: what every run says on stderr, whatever its format.
std::string summary(const findings::Outcome& outcome, const Terminal& terminal);

inline constexpr int json_version = 1;
llvm::json::Object json(const findings::Outcome& outcome);
std::string sarif(const findings::Outcome& outcome);
/// GitLab's Code Quality report.
llvm::json::Array gitlab(const findings::Outcome& outcome);
/// Workflow commands that GitHub shows as annotations.
std::string github(const findings::Outcome& outcome);
/// A summary for a pull request or a CI job's page.
std::string markdown(const findings::Outcome& outcome);

/// Indented, with sorted keys and a final newline.
std::string serialise(const llvm::json::Value& value);

}  // namespace weir::report
