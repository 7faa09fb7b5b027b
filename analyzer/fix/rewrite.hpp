// Turns a joined command into the shape of a weir::Command, and joined SQL into a statement with bound values.
#pragma once

#include "analyzer/fix/edit.hpp"
#include "analyzer/flow/flow.hpp"

namespace weir::fix {

/// Whether there is a rewrite for calls of the function that the flow reaches.
bool has_rewrite(const flow::Flow& flow);

/// `flows` are all that reach the call. Throws NotMechanical.
std::vector<Edit> rewrite(const CallSite& site, const std::vector<const flow::Flow*>& flows, std::string_view file);

}  // namespace weir::fix
