#include "analyzer/flow/trace.hpp"

#include <algorithm>
#include <deque>

namespace weir::flow {
namespace {

/// Nested calls can double a trace at each level, so past this length it gains only the hops that matter most.
constexpr std::uint32_t max_length = 2000;

struct Node {
  Trace before = 0, after = 0;
  std::uint32_t length = 0;
  Hop hop;
};

std::deque<Node> nodes{1};

}  // namespace

Trace then(Trace trace, Hop hop) {
  const Node& last = nodes[trace];
  if (last.after == 0 && last.hop.site == hop.site && last.hop.kind == hop.kind && trace != 0) return trace;
  nodes.push_back({trace, 0, last.length + 1, hop});
  return nodes.size() - 1;
}

Trace then(Trace first, Trace second) {
  if (first == 0 || second == 0) return first + second;
  if (length_of(first) + length_of(second) > max_length) {
    while (nodes[second].after != 0) second = nodes[second].after;
    return then(first, nodes[second].hop);
  }
  nodes.push_back({first, second, length_of(first) + length_of(second)});
  return nodes.size() - 1;
}

std::uint32_t length_of(Trace trace) { return nodes[trace].length; }

std::vector<std::pair<Hop, Trace>> hops_of(Trace trace) {
  std::vector<std::pair<Hop, Trace>> hops;
  for (std::vector<Trace> pending{trace}; !pending.empty();) {
    const Trace next = pending.back();
    pending.pop_back();
    if (next == 0) continue;
    pending.push_back(nodes[next].before);
    if (nodes[next].after != 0) {
      pending.push_back(nodes[next].after);
    } else {
      hops.emplace_back(nodes[next].hop, next);
    }
  }
  std::ranges::reverse(hops);
  return hops;
}

void reset_traces() { nodes = std::deque<Node>(1); }

}  // namespace weir::flow
