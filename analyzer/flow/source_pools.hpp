// Where very many sources meet, one hole stands for them all. That keeps texts small, and is undone only at a sink.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <deque>

#include "analyzer/flow/text.hpp"

namespace weir::flow {

class SourcePools {
 public:
  /// Gives the hole that stands for whatever is added to the new pool, at any time.
  Piece make();
  void add(const Piece& pool, const Piece& hole);
  /// The holes that this one stands for, one for each finding that it can give. Nothing may be added afterwards.
  std::vector<Piece> expand(const Piece& hole);

 private:
  struct Pool {
    std::vector<Piece> members;
    llvm::DenseSet<std::size_t> known;
    std::optional<std::vector<Piece>> expanded;
  };

  Pool* pool_of(const Piece& hole);
  std::vector<Piece> sources_in(const Piece& pool);

  std::deque<Pool> pools_;
};

/// The hole, after it has gone the way that `later` went.
Piece continued(Piece hole, const Piece& later);

}  // namespace weir::flow
