// The memory that outlives calls, while it is settled. It only grows.
//
// It is kept in cells, one for each root and for each field of each object. A cell holds text, documents and pointers.
// In place of an object it holds a link to it, so copying an object costs one link and never its tree.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <set>
#include <unordered_map>

#include "analyzer/flow/memory.hpp"
#include "analyzer/flow/source_pools.hpp"
#include "analyzer/flow/summary.hpp"

namespace weir::flow {

using StoreList = std::vector<std::pair<Path, Value>>;

/// The stores, with each object in a value replaced by a link, and a further store for each of its fields.
StoreList split_objects(const Stores& stores);

class SharedMemory final : public Memory {
 public:
  SharedMemory(const StoreList& stores, SourcePools& pools);

  using Memory::peek;
  Value peek(Path place) override;
  Text text_in(const Value& value) override;
  Paths reachable(const Paths& /*places*/, Selector /*field*/) override { return {world_path}; }

  void write(Path place, const Value& value);
  /// Too many pointers or links become one to any object.
  Value coarsened(const Value& value);

  /// The store being applied, which is applied again when something that it read changes.
  std::optional<std::size_t> reader;
  std::set<std::size_t> pending;
  bool guessing = false;

 private:
  struct Cell {
    Value value;
    llvm::SmallSetVector<std::size_t, 2> readers;
    /// The cells of the fields of the object that is here.
    Paths fields;
    unsigned changes = 0;
    llvm::DenseSet<std::size_t> contents;
  };
  /// The holes that have reached one place: the first few as they are, and the rest in a pool.
  struct Arrivals {
    llvm::SmallVector<Piece, 0> apart;
    std::optional<Piece> pool;
  };

  bool guesses_targets() const override { return guessing; }
  Cell& read(Path cell);
  Value field_of_object(const Value& object, Selector field);
  Paths objects_in(const Value& value);
  Value pooled(Path place, const Value& value);
  void add(Path cell, const Value& value);

  SourcePools& pools_;
  /// The places that split_objects() made a store for.
  llvm::DenseSet<Path> set_by_split_;
  llvm::DenseMap<Path, Arrivals> arrivals_;
  std::unordered_map<Path, Cell> cells_;
};

}  // namespace weir::flow
