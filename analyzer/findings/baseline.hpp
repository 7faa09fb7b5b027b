// The findings that a team has chosen to live with for now, so that only new ones fail.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analyzer/findings/finding.hpp"

namespace weir::findings {

inline constexpr int baseline_version = 1;

/// The fingerprint, code and file find the finding again. The rest is for the people who review the baseline.
struct BaselineRow {
  std::string rule, tool, entry, argument, sink, file, code, fingerprint;

  auto operator<=>(const BaselineRow&) const = default;
};

/// `file` is the sink's, as it will be stored.
BaselineRow row_for(const Finding& finding, std::string file);

/// Throws rules::ConfigError with a message for the user.
std::vector<BaselineRow> load_baseline(const std::string& file);
/// JSON, sorted and with one row a line, so that it merges well.
std::string baseline_text(std::vector<BaselineRow> rows);

/// Each row excuses at most one open finding: one with its key, in the same file or else with the same code.
/// Returns the rows that are left over.
std::vector<BaselineRow> apply_baseline(const std::vector<BaselineRow>& rows, std::vector<Finding>& findings,
                                        const std::function<std::string(ir::Name)>& stored_name);

}  // namespace weir::findings
