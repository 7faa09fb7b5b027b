#include "analyzer/flow/needed_stores.hpp"

namespace weir::flow {

NeededStores::NeededStores(const StoreList& stores) : stores_(stores) {
  for (const auto& [index, store] : llvm::enumerate(stores)) {
    // A write through a pointer may go to any place.
    by_name_[is_behind_pointer(store.first) ? world_path : name_of(store.first)].push_back(index);
  }
}

void NeededStores::need(Path place) {
  for (const Path name : names_on(place)) {
    if (!names_.insert(name).second) continue;
    pending_.push_back(name);
    if (node_of(name).kind == Root::field) need(filling_of(name));
  }
}

void NeededStores::need(const Text& text) {
  for (const Spelling& spelling : text) {
    for (const Piece& piece : spelling) {
      if (piece.kind == Piece::input) need(piece.id);
    }
  }
}

std::vector<std::size_t> NeededStores::add(const std::vector<Use>& uses) {
  for (const Use& use : uses) {
    for (const Text& text : use.texts) need(text);
  }
  std::vector<std::size_t> needed;
  while (!pending_.empty()) {
    for (const std::size_t index : by_name_.lookup(pending_.pop_back_val())) {
      needed.push_back(index);
      need(stores_[index].first);
      walk(stores_[index].second, [&](const Content& node) {
        need(node.text);
        for (const Piece& copy : node.copies) need(copy.id);
        for (const Target link : node.targets) need(link.id);
        for (const Path referent : node.referents) need(referent);
      });
    }
  }
  return needed;
}

}  // namespace weir::flow
