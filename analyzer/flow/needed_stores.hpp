// Finds the stores that a use may depend on, by the names of fields and variables alone.
#pragma once

#include "analyzer/flow/shared_memory.hpp"

namespace weir::flow {

class NeededStores {
 public:
  explicit NeededStores(const StoreList& stores);

  /// The indexes of the stores that these uses need and no earlier one did.
  std::vector<std::size_t> add(const std::vector<Use>& uses);

 private:
  void need(Path place);
  void need(const Text& text);

  const StoreList& stores_;
  llvm::DenseMap<Path, llvm::SmallVector<std::size_t, 2>> by_name_;
  llvm::DenseSet<Path> names_;
  llvm::SmallVector<Path> pending_{world_path};
};

}  // namespace weir::flow
