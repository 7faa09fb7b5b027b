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

bool is_split(Path place) { return node_of(place).kind == Root::object && node_of(place).first == split_object; }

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
    stores.emplace_back(extend(object, field.first), field.second);
    parts.targets = {{Target::object, object}};
    return true;
  });
  if (!parts.targets.empty() && (has_hole(parts.text) || !parts.copies.empty())) {
    // What it was copied from shows only in the fields that it does not set.
    stores.emplace_back(object, make_value({.text = std::exchange(parts.text, {}), .copies = parts.copies}));
    for (Piece& copy : parts.copies) copy.loose = true;
  }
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

SharedMemory::SharedMemory(const StoreList& stores, SourcePools& pools) : pools_(pools) {
  for (const Path place : llvm::make_first_range(stores)) {
    if (is_split(place)) set_by_split_.insert(place);
  }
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
  Value value = read(root_path(Root::blind, field.id)).value;
  llvm::SmallDenseSet<Path> seen;
  for (llvm::SmallVector<Value> objects{object}; !objects.empty();) {
    const Value next = objects.pop_back_val();
    if (!next) continue;
    value = join(value, text_value(loosen(next->text)));
    const bool is_unknown = llvm::is_contained(next->referents, world_path);
    if (is_unknown) value = join(value, read(root_path(Root::field, field.id)).value);
    for (const Target link : next->targets) {
      if (!seen.insert(link.id).second) continue;
      const Path cell = extend(link.id, field);
      if (is_split(link.id) && !set_by_split_.contains(cell)) {
        if (set_by_split_.contains(link.id)) objects.push_back(read(link.id).value);
      } else if (!is_unknown) {
        value = join(value, read(cell).value);
      }
    }
  }
  return value;
}

/// With those that a split object was copied from.
Paths SharedMemory::objects_in(const Value& value) {
  llvm::SmallSetVector<Path, 4> objects;
  const auto add_links = [&](const Content& node) {
    for (const Target link : node.targets) objects.insert(link.id);
  };
  walk(value, add_links);
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows.
  for (std::size_t next = 0; next < objects.size(); ++next) {
    if (is_split(objects[next])) walk(read(objects[next]).value, add_links);
  }
  return {objects.begin(), objects.end()};
}

Text SharedMemory::text_in(const Value& value) {
  Text text;
  llvm::SmallDenseSet<Path> seen;
  for (llvm::SmallVector<Value> pending_values{value}; !pending_values.empty();) {
    const Value next = pending_values.pop_back_val();
    join_into(text, Memory::text_in(next));
    for (const Path object : objects_in(next)) {
      if (!seen.insert(object).second) continue;
      if (is_split(object)) join_into(text, own_text(read(object).value));
      for (const Path field : read(object).fields) pending_values.push_back(read(field).value);
    }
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
    for (const Path object : objects_in(value)) {
      for (const Path field : Paths(read(object).fields))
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
  if (!is_split(node.parent)) write(node.parent, link_to(node.parent));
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
