// Most shared state, such as a chat's history, never reaches a sink. Leaving it out makes settling cheap.
#pragma once

#include "analyzer/flow/summary.hpp"

namespace weir::flow {

/// The parts of the stores that a use may depend on, judged by the names of fields and roots alone.
std::vector<std::pair<Path, Value>> needed_stores(const Stores& stores, const std::vector<Use>& uses);

}  // namespace weir::flow
