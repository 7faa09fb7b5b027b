#include "analyzer/flow/source_pools.hpp"

namespace weir::flow {
namespace {

/// Above the number of any place where a source is read.
constexpr std::uint32_t first_pool = 1U << 30U;

/// Holes that are alike in this give the same finding.
std::tuple<std::uint32_t, Site, ir::Name, int> finding_of(const Piece& hole) {
  return {hole.entry ? 0 : hole.id, hole.entry, hole.argument, hole.cleared};
}

}  // namespace

Piece continued(Piece hole, const Piece& later) {
  if (later.argument != ir::Name()) {
    hole.argument = later.argument;
    hole.entry = later.entry;
  }
  hole.cleared |= later.cleared;
  hole.trace = then(hole.trace, later.trace);
  return hole;
}

Piece SourcePools::make() {
  pools_.emplace_back();
  return {.kind = Piece::source, .id = first_pool + static_cast<std::uint32_t>(pools_.size()) - 1};
}

SourcePools::Pool* SourcePools::pool_of(const Piece& hole) {
  return hole.id < first_pool ? nullptr : &pools_[hole.id - first_pool];
}

void SourcePools::add(const Piece& pool, const Piece& hole) {
  Pool& into = *pool_of(pool);
  if (into.known.insert(hash_value(hole) >> 1U).second) into.members.push_back(hole);
}

std::vector<Piece> SourcePools::sources_in(const Piece& pool) {
  std::vector<Piece> sources;
  llvm::DenseSet<decltype(finding_of(pool))> found;
  llvm::DenseSet<std::size_t> visited;
  for (std::deque<Piece> pending{pool}; !pending.empty(); pending.pop_front()) {
    const Piece way = pending.front();
    // Once a key has picked the text out, any one source will do.
    if (way.entry && found.contains(finding_of(way))) continue;
    for (const Piece& member : pool_of(way)->members) {
      const Piece hole = continued(member, {.cleared = way.cleared, .argument = way.argument, .entry = way.entry});
      if (!pool_of(member) && found.insert(finding_of(hole)).second) sources.push_back(continued(member, way));
      if (pool_of(member) && visited.insert(hash_value(hole) >> 1U).second) pending.push_back(continued(member, way));
    }
  }
  return sources;
}

std::vector<Piece> SourcePools::expand(const Piece& hole) {
  Pool* pool = pool_of(hole);
  if (!pool) return {hole};
  if (!pool->expanded) pool->expanded = sources_in({.kind = Piece::source, .id = hole.id});
  std::vector<Piece> holes;
  llvm::DenseSet<decltype(finding_of(hole))> found;
  for (const Piece& source : *pool->expanded) {
    const Piece whole = continued(source, hole);
    if (found.insert(finding_of(whole)).second) holes.push_back(whole);
  }
  return holes;
}

}  // namespace weir::flow
