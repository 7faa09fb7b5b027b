// Changes that mend or excuse a finding. Each is tried on a copy of the text before it is offered.
#pragma once

#include "analyzer/cli/pipeline.hpp"
#include "analyzer/fix/edit.hpp"

namespace weir::fix {

/// For one sink call, and so for every finding that ends there.
struct Rewrite {
  ir::Position sink;
  rules::Rule rule = rules::Rule::shell;
  /// In the sink's file. Empty if the call is left as it is.
  std::vector<Edit> edits;
  std::string why_not;
};

/// One for each call of `system`, `popen` or SQLite that a chosen finding reaches. With all of their edits made, the
/// files parse, those findings are gone, and there is no new one. `outcome` is that of `request`. Forks.
std::vector<Rewrite> rewrites(const cli::CheckRequest& request, const findings::Outcome& outcome,
                              const std::function<bool(const findings::Finding&)>& chosen);

/// The new text of each file that the rewrites change, by absolute path.
project::Buffers rewritten_files(const std::vector<Rewrite>& rewrites, const findings::Outcome& outcome);

/// A comment, in the file of the finding's entry, that waives it and no other tool once its reason is filled in.
/// Not every layout allows one.
std::optional<Edit> waiver_comment(const findings::Finding& finding, const findings::Outcome& outcome);

}  // namespace weir::fix
