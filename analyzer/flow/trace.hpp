// Traces share their steps: each is one step, or one whole trace, added to an earlier trace.
#pragma once

#include <vector>

#include "analyzer/flow/flow.hpp"

namespace weir::flow {

/// An instruction's number in the whole program, or a function's own for its parameters. 0 is none.
using Site = std::uint32_t;
/// 0 is the empty trace.
using Trace = std::uint32_t;

struct Hop {
  TraceStep::Kind kind = TraceStep::Kind::source;
  Site site = 0;
  ir::Name subject{};
};

Trace then(Trace trace, Hop hop);
Trace then(Trace first, Trace second);
std::uint32_t length_of(Trace trace);

/// Each hop in order, with the trace that ends at it.
std::vector<std::pair<Hop, Trace>> hops_of(Trace trace);

void reset_traces();

}  // namespace weir::flow
