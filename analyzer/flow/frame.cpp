#include "analyzer/flow/frame.hpp"

namespace weir::flow {
namespace {

constexpr std::size_t max_escaping_inputs = 12;

std::uint64_t bit_of_global(Path place) { return 1ULL << (node_of(place).root % 64); }

Value initial(Path object) { return node_of(object).symbolic() ? copy_of(object) : nullptr; }

}  // namespace

bool State::join_with(const State& other, bool widen) {
  bool changed = false;
  Budget::spend(8 * (objects.size() + other.objects.size()));
  const auto merge = [&](Value& mine, const Value& theirs) {
    Value joined = join(mine, theirs, widen);
    changed |= joined != mine;
    mine = std::move(joined);
  };
  for (auto& [object, value] : objects) {
    const auto found = other.objects.find(object);
    merge(value, found != other.objects.end() ? found->second : initial(object));
  }
  for (const auto& [object, value] : other.objects) {
    if (const auto [entry, added] = objects.try_emplace(object); added) merge(entry->second = initial(object), value);
  }
  const std::size_t facts = proved.size();
  intersect(proved, other.proved);
  return changed || proved.size() != facts;
}

Path Frame::relocated(Path root) const {
  return escaped_.contains(root) ? root_path(Root::object, function_, root) : root;
}

Path Frame::field_of(Path holder, Selector field) {
  const PathNode node = node_of(holder);
  if (detail == Detail::full) return extend(holder, field);
  if (node.kind == Root::cell) share(node.root);
  if (node.object == node.root) return extend(holder, field);
  if (node.kind == Root::parameter) escape(pointer_to({holder}));
  publish(extend(world_path, filling_of(field)), copy_of(extend(holder, filling_of(field))));
  return extend(world_path, field);
}

Paths Frame::reachable(const Paths& places, Selector having) {
  if (detail == Detail::full) return Memory::reachable(places, having);
  escape(pointer_to(places));
  return {world_path};
}

/// Other threads may write the rest of shared state at any time.
bool Frame::remembers(Path place) const {
  const PathNode node = node_of(place);
  return node.kind < Root::global ||
         (node.kind == Root::global && detail == Detail::full && !escaped_.contains(node.root));
}

Value Frame::peek(Path place) {
  const PathNode node = node_of(place);
  const auto found = state.objects.find(node.object);
  if (found == state.objects.end() && !node.symbolic()) return nullptr;
  const bool is_part = node.depth > 0 && node.selector.kind == Selector::part;
  if (found == state.objects.end()) return is_part ? select(copy_of(node.parent), node.selector) : copy_of(place);
  Value value = found->second;
  for (const Selector selector : selectors_of(place)) value = select(value, selector);
  return value;
}

void Frame::pick(Piece& hole) const {
  if (llvm::is_contained(callers_keys, hole.argument)) {
    hole.entry = picked_by_caller;
    return;
  }
  hole.entry = site;
  hole.trace = then(hole.trace, {TraceStep::Kind::pick, site, hole.argument});
}

Value Frame::read(Path place) {
  Value value = peek(place);
  if (node_of(place).key == ir::Name()) return value;
  return change_holes(value, [&](Piece& hole) {
    if (hole.argument != ir::Name() && hole.entry == 0) pick(hole);
  });
}

Value Frame::read(const Paths& places) {
  Value result;
  for (const Path place : places) result = join(result, read(place));
  return result;
}

Text Frame::flatten(const Value& value) {
  return Memory::flatten(value, [this](Path place) { return read(place); });
}

bool Frame::is_volatile(Path place) const {
  const PathNode node = node_of(place);
  if (node.kind != Root::parameter) return false;
  // What a pointer leads to has escaped, but not the pointer.
  const auto leads_here = [&](Path pointer) { return node.object != pointer && is_beneath(node.object, pointer); };
  return llvm::any_of(escaped_inputs_, [&](Path escaped) { return is_beneath(place, escaped); }) ||
         llvm::any_of(escaped_pointers_, leads_here);
}

void Frame::change(Path place, const Value& value, bool weak) {
  const PathNode node = node_of(place);
  const auto [entry, added] = state.objects.try_emplace(node.object);
  if (added) entry->second = initial(node.object);
  const bool is_part = node.depth > 0 && node.selector.kind == Selector::part;
  weak |= node_of(is_part ? node.parent : place).weak || node_of(node.object).spread || is_volatile(place);
  entry->second = update(entry->second, selectors_of(place), value, weak);
  std::erase_if(state.proved,
                [&](const Fact& fact) { return is_beneath(fact.place, place) || is_beneath(place, fact.place); });
}

/// A flag that holds the result of a test says nothing once what was tested is written.
void Frame::forget_tests_of(Path place) {
  const auto overlaps = [&](Path tested) { return is_beneath(tested, place) || is_beneath(place, tested); };
  if (llvm::none_of(tested_, overlaps)) return;
  for (auto& [object, flag] : state.objects) {
    if (!flag || !flag->truth) continue;
    Truth truth = *flag->truth;
    std::size_t erased = 0;
    for (Truth::Outcome& outcome : truth.when)
      erased += std::erase_if(outcome.facts, [&](const Fact& fact) { return overlaps(fact.place); });
    if (erased == 0) continue;
    Parts parts = *flag;
    parts.truth = std::make_shared<Truth>(std::move(truth));
    flag = make_value(std::move(parts));
  }
}

void Frame::write(const Paths& places, const Value& value, bool weak) {
  for (const Path place : places) {
    const PathNode node = node_of(place);
    if (node.kind == Root::world && value) {
      escape(value);
      for (const auto& [selector, field] : value->fields) write({extend(place, selector)}, field);
    } else if (node.shared()) {
      publish(place, value);
    } else if (is_volatile(place)) {
      escape_referents(value);
    }
    if (node.kind == Root::parameter) written_inputs_.insert(node.object);
    if (!weak || (value && value->has_holes)) forget_tests_of(place);
    if (remembers(place)) change(place, value, weak || places.size() > 1);
  }
  if (!value || !value->truth) return;
  for (const Truth::Outcome& outcome : value->truth->when) {
    for (const Fact& fact : outcome.facts) add_path(tested_, fact.place);
  }
}

bool Frame::add_holes(const Paths& places, const Value& value) {
  llvm::DenseSet<std::size_t> contents;
  const auto has_more = [&] {
    Summary held;
    for (const Path place : places) held.effects.emplace_back(place, peek(place));
    return held.add_contents(contents);
  };
  has_more();
  write(places, value, /*weak=*/true);
  return has_more();
}

bool Frame::refine(const Paths& places, const Value& value) {
  if (!llvm::all_of(places, [&](Path place) { return remembers(place); })) return false;
  for (const Path place : places) change(place, value, places.size() > 1);
  return true;
}

void Frame::equate(Path place, const Value& value) {
  refine({place}, value);
  if (node_of(place).kind == Root::parameter) equated_[place] = join(equated_.lookup(place), value);
}

void Frame::forget_equalities() {
  for (const auto& [place, equal] : equated_) {
    const Path object = node_of(place).object;
    Parts now = parts_of(peek(place));
    const auto is_itself = [&](const Piece& copy) { return copy.id == place; };
    if (written_inputs_.contains(object) || !state.objects.contains(object) || llvm::none_of(now.copies, is_itself))
      continue;
    llvm::erase_if(now.text, [&](const Spelling& spelling) {
      return llvm::is_contained(equal->text, spelling) &&
             !has_piece({spelling}, [](const Piece& piece) { return piece.kind == Piece::source; });
    });
    Value& whole = state.objects[object];
    whole = update(whole, selectors_of(place), make_value(std::move(now)), /*weak=*/false);
  }
}

void Frame::escape(const Value& value) {
  Value& stored = (*stores)[world_path];
  // Only the pointers matter, and any input may hold some. Past a few, its whole parameter escapes instead.
  Parts pointers = parts_of(stored);
  const auto is_covered = [&](Path input) {
    return llvm::any_of(pointers.copies, [&](const Piece& copy) { return is_beneath(input, copy.id); });
  };
  walk(value, [&](const Content& node) {
    for (const Path referent : node.referents) {
      if (node_of(referent).kind == Root::parameter && !is_covered(referent)) add_path(pointers.referents, referent);
    }
    for (const Piece& copy : node.copies) {
      const PathNode input = node_of(copy.id);
      if (input.kind != Root::parameter || is_covered(copy.id)) continue;
      const Path whole = pointers.copies.size() < max_escaping_inputs ? enclosing_member(copy.id) : input.root;
      llvm::erase_if(pointers.copies, [&](const Piece& other) { return is_beneath(other.id, whole); });
      pointers.copies.push_back({.kind = Piece::input, .id = whole});
      escape_input(whole, escaped_pointers_);
    }
  });
  stored = make_value(std::move(pointers));
  escape_referents(value);
}

void Frame::publish(Path place, const Value& value) {
  if (!value) return;
  if (node_of(place).kind == Root::global) written_globals |= bit_of_global(place);
  escape_referents(value);
  Value& stored = (*stores)[place];
  stored = join(stored, value);
}

void Frame::escape_input(Path input, Paths& escaped) {
  if (llvm::any_of(escaped, [&](Path known) { return is_beneath(input, known); })) return;
  escaped.push_back(input);
  // What has been written there must not replace what other code writes.
  must_restart |= llvm::any_of(llvm::make_first_range(state.objects), [&](Path object) {
    return is_beneath(object, input) || (&escaped == &escaped_inputs_ && is_beneath(input, object));
  });
}

void Frame::escape_referents(const Value& value) {
  if (!value || !value->has_referents) return;
  walk(value, [&](const Content& node) {
    for (const Path referent : node.referents) {
      const PathNode target = node_of(referent);
      if (target.kind == Root::parameter) {
        escape_input(referent, escaped_inputs_);
      } else if (target.kind <= Root::global) {
        share(target.root);
      }
    }
  });
}

void Frame::share(Path root) {
  if (!escaped_.insert(root).second) return;
  must_restart = true;
  escape_referents(state.objects.lookup(root));
}

void Frame::disturb(std::uint64_t globals, bool waited) {
  written_globals |= globals;
  waits |= waited;
  if (globals == 0 && !waited) return;
  for (auto& [object, value] : state.objects) {
    const Root kind = node_of(object).kind;
    if (kind == Root::global && (waited || (globals & bit_of_global(object)))) value = copy_of(object);
    if (kind == Root::parameter && waited) value = join(value, copy_of(object));
  }
}

void Frame::note_made_again(Path cell) {
  if (const Value earlier = state.objects.lookup(cell); earlier && earlier->has_holes) mark_spread(cell);
}

void Frame::drop_temporaries(const std::vector<bool>& lasts) {
  llvm::DenseMap<Path, Value> kept;
  llvm::SmallVector<Value> pending;
  const auto keep = [&](Path object, const Value& value) {
    if (kept.try_emplace(object, value).second && value && value->has_referents) pending.push_back(value);
  };
  for (const auto& [object, value] : state.objects) {
    const PathNode node = node_of(object);
    if (node.symbolic() || (node.kind == Root::local && value && lasts[node.first])) keep(object, value);
  }
  while (!pending.empty()) {
    walk(pending.pop_back_val(), [&](const Content& node) {
      for (const Path referent : node.referents) {
        const auto found = state.objects.find(node_of(referent).object);
        if (found != state.objects.end()) keep(found->first, found->second);
      }
    });
  }
  state.objects = std::move(kept);
}

}  // namespace weir::flow
