#pragma once

#include "analyzer/flow/shared_memory.hpp"

namespace weir::flow {

/// The stores that the uses may depend on, judged by the names of fields and variables alone.
StoreList needed_stores(StoreList stores, const std::vector<Use>& uses);

}  // namespace weir::flow
