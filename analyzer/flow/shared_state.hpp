// State that outlives calls: globals, and objects that threads and stored callbacks share. No order is assumed between
// its writes and its reads.
#pragma once

#include "analyzer/flow/program.hpp"
#include "analyzer/flow/summary.hpp"

namespace weir::flow {

/// The uses, with each shared input replaced by all that the stores may put there.
std::vector<Use> settle(const Program& program, const Stores& stores, const std::vector<Use>& uses);

}  // namespace weir::flow
