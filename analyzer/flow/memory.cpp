#include "analyzer/flow/memory.hpp"

namespace weir::flow {

Value Memory::peek(const Paths& places) {
  Value result;
  for (const Path place : places) result = join(result, peek(place));
  return result;
}

Paths Memory::pointees(const Paths& places) {
  Paths result;
  for (const Path place : places) {
    const Value pointer = peek(place);
    if (pointer) {
      for (const Path referent : pointer->referents) add_path(result, referent);
      for (const Piece& copy : pointer->copies) add_path(result, extend(copy.id, {Selector::pointee}));
    }
    const bool has_target = pointer && (!pointer->referents.empty() || !pointer->copies.empty());
    const bool has_content = pointer && (!pointer->fields.empty() || !pointer->targets.empty() ||
                                         (!pointer->text.empty() && pointer->text != unknown_text()));
    if (!has_target || has_content) add_path(result, place);
    if (!has_target && guesses_targets()) add_path(result, world_path);
  }
  return result;
}

Paths Memory::step(const Paths& places, Selector selector) {
  if (selector.kind == Selector::pointee) return pointees(places);
  Paths result;
  for (const Path place : places)
    add_path(result, selector.kind == Selector::field ? field_of(place, selector) : extend(place, selector));
  return result;
}

Paths Memory::spread(const Paths& places) {
  Paths result;
  for (const Path place : places) {
    const PathNode node = node_of(place);
    const bool indexed = node.depth > 0 && node.selector.kind == Selector::index;
    if (!indexed && node.object == place) mark_spread(place);
    add_path(result, indexed ? extend(node.parent, {Selector::any}) : place);
  }
  return result;
}

Paths Memory::reachable(const Paths& places, Selector having) {
  Paths result;
  llvm::DenseSet<Path> seen;
  std::vector<std::pair<Path, Value>> pending;
  const auto visit = [&](Path place) {
    if (seen.insert(place).second) pending.emplace_back(place, peek(place));
  };
  llvm::for_each(places, visit);
  while (!pending.empty()) {
    const auto [place, value] = std::move(pending.back());
    pending.pop_back();
    if (!value) continue;
    // Without this, the field would be read from every text on the way, such as a tainted sibling.
    if (value->find(having) || llvm::is_contained(places, place)) add_path(result, place);
    for (const Piece& copy : value->copies) add_path(result, extend(copy.id, {Selector::anywhere}));
    llvm::for_each(value->referents, visit);
    for (const auto& [selector, field] : value->fields) {
      // A document holds none of the project's objects.
      const bool may_lead_on = field && !(field->is_document && !field->has_referents && field->copies.empty());
      if (may_lead_on && selector.kind != Selector::slot) pending.emplace_back(extend(place, selector), field);
    }
  }
  return result;
}

Text Memory::text_in(const Value& value) {
  return flatten(value, [this](Path place) { return peek(place); });
}

Text Memory::flatten(const Value& value, llvm::function_ref<Value(Path)> read) {
  Text text = own_text(value);
  llvm::SmallDenseSet<Path> seen;
  for (llvm::SmallVector<Value> pending{value}; !pending.empty();) {
    const Value next = pending.pop_back_val();
    if (!next || !next->has_referents) continue;
    walk(next, [&](const Content& node) {
      for (const Path referent : node.referents) {
        if (!seen.insert(referent).second) continue;
        // What points to one of the project's objects is a handle to it, not its text.
        Parts target = parts_of(read(referent));
        std::erase_if(target.fields, [](const auto& field) { return field.first.kind == Selector::field; });
        pending.push_back(make_value(std::move(target)));
        join_into(text, own_text(pending.back()));
      }
    });
  }
  return text;
}

}  // namespace weir::flow
