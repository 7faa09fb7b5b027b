#include "analyzer/flow/shared_memory.hpp"

namespace weir::flow {
namespace {

constexpr unsigned changes_before_widening = 40;
/// Further sources that reach one place are pooled.
constexpr std::size_t max_sources_apart = 4;
/// A pointer to more places than this, or to a deeper one, is taken to point to any object.
constexpr std::size_t max_referents = 12, max_referent_depth = 4, max_links = 24;
/// Tells the objects that split_objects() makes from those of any function.
constexpr std::uint32_t split_object = ~0U - 2;

/// An object that is not known, or a pointer to one.
Value unknown_object() { return make_value({.text = unknown_text(), .referents = {world_path}}); }

Value link_to(Path object) { return make_value({.targets = {{Target::object, object}}}); }

Value split(const Value& value, StoreList& stores, llvm::DenseMap<const Content*, Value>& done) {
  if (!value || (value->fields.empty() && value->targets.empty())) return value;
  if (const auto known = done.find(value.get()); known != done.end()) return known->second;
  Parts parts = *value;
  parts.targets.clear();
  for (auto& field : parts.fields) field.second = split(field.second, stores, done);
  const Path object = root_path(Root::object, split_object, root_path(Root::cell, 0, done.size()));
  std::erase_if(parts.fields, [&](const auto& field) {
    if (field.first.kind != Selector::field) return false;
    if (field.second) stores.emplace_back(extend(object, field.first), field.second);
    parts.targets = {{Target::object, object}};
    return true;
  });
  return done[value.get()] = make_value(std::move(parts));
}

/// The selectors from the place's cell down to it.
llvm::SmallVector<Selector, 4> selectors_in_cell(Path place) {
  llvm::SmallVector<Selector, 4> selectors = selectors_of(place);
  selectors.erase(selectors.begin(), selectors.end() - (node_of(place).depth - node_of(enclosing_member(place)).depth));
  return selectors;
}

}  // namespace

StoreList split_objects(const Stores& stores) {
  StoreList list;
  llvm::DenseMap<const Content*, Value> done;
  for (const auto& [place, value] : stores) {
    const Value rest = split(value, list, done);
    list.emplace_back(place, rest);
  }
  return list;
}

SharedMemory::Cell& SharedMemory::read(Path cell) {
  Cell& found = cells_[cell];
  if (reader) found.readers.insert(*reader);
  return found;
}

Value SharedMemory::peek(Path place) {
  const Path cell = enclosing_member(place);
  const PathNode node = node_of(cell);
  if (node.kind == Root::world) return unknown_object();
  Value value = node.depth > 0 ? field_of_object(peek(node.parent), node.selector) : read(cell).value;
  if (node.depth == 0 && node.kind == Root::field) value = join(value, read(filling_of(cell)).value);
  for (const Selector selector : selectors_in_cell(place)) {
    const bool is_unknown = value && llvm::is_contained(value->referents, world_path);
    value = join(select(value, selector), is_unknown ? unknown_object() : nullptr);
  }
  return value;
}

Value SharedMemory::field_of_object(const Value& object, Selector field) {
  const bool is_unknown = object && llvm::is_contained(object->referents, world_path);
  Value value = read(root_path(is_unknown ? Root::field : Root::blind, field.id)).value;
  if (!object) return value;
  value = join(value, text_value(loosen(object->text)));
  if (is_unknown) return value;
  for (const Target link : object->targets) value = join(value, read(extend(link.id, field)).value);
  return value;
}

Text SharedMemory::text_in(const Value& value) {
  Text text;
  llvm::SmallDenseSet<Path> seen;
  for (llvm::SmallVector<Value> pending_values{value}; !pending_values.empty();) {
    const Value next = pending_values.pop_back_val();
    join_into(text, Memory::text_in(next));
    walk(next, [&](const Content& node) {
      for (const Target link : node.targets) {
        if (!seen.insert(link.id).second) continue;
        for (const Path field : read(link.id).fields) pending_values.push_back(read(field).value);
      }
    });
  }
  return text;
}

Value SharedMemory::coarsened(const Value& value) {
  if (!value) return value;
  Parts parts = *value;
  const auto is_deep = [](Path referent) { return node_of(referent).depth > max_referent_depth; };
  if (parts.referents.size() > max_referents || llvm::any_of(parts.referents, is_deep)) {
    // An object's members are still found by their fields, but plain text would be lost.
    join_into(parts.text, loosen(Memory::text_in(pointer_to(parts.referents))));
    parts.referents = {world_path};
  }
  if (parts.targets.size() > max_links) {
    parts.targets.clear();
    add_path(parts.referents, world_path);
  }
  for (auto& field : parts.fields) field.second = coarsened(field.second);
  return make_value(std::move(parts));
}

void SharedMemory::write(Path place, const Value& value) {
  const Path cell = enclosing_member(place);
  const PathNode node = node_of(cell);
  if (!value) return;
  if (node.kind == Root::world) {
    // Any object may now have these fields.
    for (const Target link : value->targets) {
      for (const Path field : Paths(read(link.id).fields))
        write(extend(world_path, node_of(field).selector), read(field).value);
    }
    return;
  }
  const Value content = update(nullptr, selectors_in_cell(place), value, /*weak=*/true);
  const bool is_new = !cells_[cell].value;
  add(cell, content);
  if (node.depth == 0) return node.kind == Root::field ? add(root_path(Root::blind, node.first), content) : void();
  // A pointer whose target is not known may point to this object.
  add(root_path(Root::field, node.selector.id), content);
  if (!is_new) return;
  Cell& object = cells_[node.parent];
  object.fields.push_back(cell);
  pending.insert(object.readers.begin(), object.readers.end());
  if (node_of(node.parent).first != split_object) write(node.parent, link_to(node.parent));
}

Value SharedMemory::pooled(Path place, const Value& value) {
  if (!value || !value->has_holes) return value;
  Parts parts = *value;
  Arrivals& arrivals = arrivals_[place];
  Text text = std::exchange(parts.text, {});
  for_each_hole(text, [&](Piece& hole) {
    if (llvm::any_of(arrivals.apart, [&](const Piece& known) { return known.same_origin(hole); })) return;
    if (arrivals.apart.size() < max_sources_apart) return arrivals.apart.push_back(hole);
    if (!arrivals.pool) arrivals.pool = pools_.make();
    pools_.add(*arrivals.pool, hole);
    hole = {.kind = Piece::source, .loose = hole.loose, .id = arrivals.pool->id};
  });
  for (Spelling& spelling : text) join_into(parts.text, {std::move(spelling)});
  for (auto& [selector, field] : parts.fields) field = pooled(extend(place, selector), field);
  return make_value(std::move(parts));
}

void SharedMemory::add(Path cell, const Value& value) {
  Cell& held = cells_[cell];
  const Value joined = join(held.value, pooled(cell, value));
  if (joined == held.value) return;
  held.value = joined;
  // A value that keeps changing its shape is read again only when it holds something new.
  if (++held.changes > changes_before_widening && !Summary{.result = joined}.add_contents(held.contents)) return;
  pending.insert(held.readers.begin(), held.readers.end());
}

}  // namespace weir::flow
