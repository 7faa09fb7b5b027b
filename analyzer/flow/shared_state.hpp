// State that outlives calls: globals, and objects that threads and stored callbacks share. No order is assumed between
// its writes and its reads.
#pragma once

#include "analyzer/flow/field_graph.hpp"
#include "analyzer/flow/needed_stores.hpp"

namespace weir::flow {

class SharedState {
 public:
  SharedState(const Program& program, const Stores& stores, Detail detail);

  /// Quick, and true if in doubt.
  bool may_be_untrusted(const Text& text) const { return graph_.may_be_untrusted(text); }
  /// The uses, with what the program stores in place of each shared input.
  std::vector<Use> settle(const std::vector<Use>& uses);
  /// Whether telling objects and keys apart cost too much.
  bool is_widened() const { return budget_ < 0; }

  /// What some of the settled holes stand for.
  SourcePools pools;

 private:
  void apply(const std::vector<std::size_t>& stores);

  const Program& program_;
  const StoreList stores_;
  NeededStores needed_;
  SharedMemory memory_;
  FieldGraph graph_;
  std::int64_t budget_;
};

}  // namespace weir::flow
