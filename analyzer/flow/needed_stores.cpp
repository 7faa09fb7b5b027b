#include "analyzer/flow/needed_stores.hpp"

namespace weir::flow {
namespace {

class Needs {
 public:
  void need(Path place) {
    for (const Path name : names_on(place)) {
      if (!names_.insert(name).second) continue;
      pending.push_back(name);
      if (const PathNode node = node_of(name); node.kind == Root::field)
        need(extend(world_path, filling_of({Selector::field, node.first})));
    }
  }

  void need(const Text& text) {
    for (const Spelling& spelling : text) {
      for (const Piece& piece : spelling) {
        if (piece.kind == Piece::input) need(piece.id);
      }
    }
  }

  void need(const Value& value) {
    walk(value, [&](const Content& node) {
      need(node.text);
      for (const Piece& copy : node.copies) need(copy.id);
      for (const Path referent : node.referents) need(referent);
    });
  }

  llvm::SmallVector<Path> pending{world_path};

 private:
  llvm::DenseSet<Path> names_;
};

}  // namespace

StoreList needed_stores(StoreList stores, const std::vector<Use>& uses) {
  llvm::DenseMap<Path, llvm::SmallVector<std::size_t, 2>> by_name;
  for (const auto& [index, store] : llvm::enumerate(stores)) {
    // A write through a pointer may go to any place.
    by_name[is_behind_pointer(store.first) ? world_path : name_of(store.first)].push_back(index);
  }
  Needs needs;
  for (const Use& use : uses) {
    for (const Text& text : use.texts) needs.need(text);
  }
  std::vector<bool> needed(stores.size());
  while (!needs.pending.empty()) {
    for (const std::size_t index : by_name.lookup(needs.pending.pop_back_val())) {
      needed[index] = true;
      needs.need(stores[index].first);
      needs.need(stores[index].second);
    }
  }
  StoreList kept;
  for (const auto& [store, is_needed] : llvm::zip(stores, needed)) {
    if (is_needed) kept.push_back(std::move(store));
  }
  return kept;
}

}  // namespace weir::flow
