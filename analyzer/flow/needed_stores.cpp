#include "analyzer/flow/needed_stores.hpp"

#include <llvm/ADT/DenseSet.h>

namespace weir::flow {
namespace {

/// A field is named by its `field` root, and any other place by its own root.
Path name_of(Selector field) { return root_path(Root::field, field.id); }

class Needs {
 public:
  explicit Needs(const Stores& stores) {
    for (const auto& [place, value] : stores) {
      const PathNode member = node_of(enclosing_member(place));
      const bool is_field = member.depth > 0 && member.selector.kind == Selector::field;
      // A write through a pointer may go to any place.
      const Path name = is_field ? name_of(member.selector) : member.depth == 0 ? member.root : world_path;
      offer(name, place, value);
    }
    need(world_path);
  }

  void need(const Text& text) {
    for (const Spelling& spelling : text) {
      for (const Piece& piece : spelling) {
        if (piece.kind == Piece::input) need(piece.id);
      }
    }
  }

  void close() {
    while (!pending_.empty()) {
      for (const auto& [place, value] : offers_.lookup(pending_.pop_back_val())) {
        need(place);
        need_content(value);
        needed_places_.insert(place);
      }
    }
  }

  bool is_needed(Path place) const { return needed_places_.contains(place); }

  Value needed_part(const Value& value) const {
    if (!value || value->is_document) return value;
    Parts parts = *value;
    std::erase_if(parts.fields, [&](const auto& field) {
      return field.first.kind == Selector::field && !names_.contains(name_of(field.first)) &&
             !holds_needed(field.second);
    });
    for (auto& field : parts.fields) field.second = needed_part(field.second);
    return make_value(std::move(parts));
  }

 private:
  bool holds_needed(const Value& value) const {
    bool holds = false;
    walk(value, [&](const Content& node) {
      for (const auto& field : node.fields)
        holds |= field.first.kind == Selector::field && names_.contains(name_of(field.first));
    });
    return holds;
  }

  void offer(Path name, Path place, const Value& value) {
    offers_[name].emplace_back(place, value);
    walk(value, [&](const Content& node) {
      for (const auto& [selector, field] : node.fields) {
        if (selector.kind == Selector::field) offers_[name_of(selector)].emplace_back(place, field);
      }
    });
  }

  void need(Path place) {
    for (PathNode node = node_of(place);; node = node_of(node.parent)) {
      const bool is_named = node.depth == 0 || node.selector.kind == Selector::field;
      const Path name = !is_named ? 0 : node.depth == 0 ? node.root : name_of(node.selector);
      if (is_named && names_.insert(name).second) {
        pending_.push_back(name);
        if (node_of(name).kind == Root::field) need(name_of(filling_of({Selector::field, node_of(name).first})));
      }
      if (node.depth == 0) return;
    }
  }

  /// Its own fields are offered under their own names.
  void need_content(const Value& value) {
    if (!value) return;
    need(value->text);
    for (const Piece& copy : value->copies) need(copy.id);
    for (const Path referent : value->referents) need(referent);
    for (const auto& [selector, field] : value->fields) {
      if (selector.kind != Selector::field) need_content(field);
    }
  }

  llvm::DenseMap<Path, std::vector<std::pair<Path, Value>>> offers_;
  llvm::DenseSet<Path> names_, needed_places_;
  llvm::SmallVector<Path> pending_;
};

}  // namespace

std::vector<std::pair<Path, Value>> needed_stores(const Stores& stores, const std::vector<Use>& uses) {
  Needs needs(stores);
  for (const Use& use : uses) {
    for (const Text& text : use.texts) needs.need(text);
  }
  needs.close();
  std::vector<std::pair<Path, Value>> needed;
  for (const auto& [place, value] : stores) {
    if (needs.is_needed(place)) needed.emplace_back(place, needs.needed_part(value));
  }
  return needed;
}

}  // namespace weir::flow
