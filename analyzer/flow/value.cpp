#include "analyzer/flow/value.hpp"

#include <llvm/ADT/STLExtras.h>

namespace weir::flow {
namespace {

constexpr unsigned max_depth = 9;
constexpr std::size_t max_copies = 10;
/// A document or container larger than this is kept as the text in it.
constexpr std::uint32_t max_document_size = 100, max_registry_size = 400;

std::size_t work_of(const Parts& parts) {
  return 24 + (4 * parts.text.size()) + parts.copies.size() + parts.referents.size() + parts.fields.size();
}

template <class List>
bool add_missing(List& list, const List& more) {
  const std::size_t before = list.size();
  Budget::spend(before * more.size() / 4);
  for (const auto& item : more) {
    if (!llvm::is_contained(list, item)) list.push_back(item);
  }
  return list.size() > before;
}

void for_each_copy(Parts& parts, llvm::function_ref<void(Piece&)> change) {
  for (Piece& copy : parts.copies) {
    if (copy.is_hole()) change(copy);
  }
}

Text text_of_copy(const Piece& copy) { return copy.is_hole() ? Text{{copy}} : unknown_text(); }

bool add_copies(Parts& parts, llvm::ArrayRef<Piece> more) {
  bool changed = false;
  Budget::spend(parts.copies.size() * more.size());
  for (Piece piece : more) {
    if (llvm::is_contained(parts.copies, piece)) continue;
    const PathNode node = node_of(piece.id);
    const bool is_part = node.depth > 0 && node.selector.kind == Selector::part;
    // An element may be an object with pointers, so only what a key leads to is given up as text.
    if (is_part || (parts.copies.size() >= max_copies && node.key != ir::Name() && node.selector.is_element())) {
      piece.loose = true;
      if (is_part) piece.id = node.parent;
      changed |= join_into(parts.text, {{piece}}, Join::widening);
      continue;
    }
    parts.copies.push_back(piece);
    changed = true;
  }
  return changed;
}

Text text_without(const Value& value, Selector left_out) {
  if (!value) return {};
  Budget::spend(4 + value->text.size());
  Text text = value->text;
  for (const Piece& copy : value->copies) join_into(text, text_of_copy(copy));
  for (const auto& [selector, field] : value->fields) {
    if (selector.kind != Selector::slot && selector != left_out) join_into(text, text_without(field, left_out));
  }
  return text;
}

/// One node that holds everything in the tree. Every key then leads to all its text, so the unread part stays out.
Value flattened(const Value& value) {
  Parts parts{.text = loosen(text_without(value, unread_member())), .flat = true};
  walk(value, [&](const Content& node) {
    for (const auto& [selector, field] : node.fields) {
      if (selector.kind == Selector::slot) join_into(parts.text, loosen(own_text(field)), Join::widening);
    }
    add_missing(parts.referents, node.referents);
    add_missing(parts.targets, node.targets);
  });
  return make_value(std::move(parts));
}

/// With its elements as one, or nothing if they are so already. The two halves of a pair are no such elements.
std::optional<Parts> with_elements_merged(Parts parts) {
  const bool is_pair = parts.fields.size() <= 2;
  Value elements;
  const std::size_t merged = std::erase_if(parts.fields, [&](const auto& field) {
    const bool is_one = field.first.kind == Selector::key || (field.first.kind == Selector::index && !is_pair);
    if (is_one) elements = join(elements, field.second);
    return is_one;
  });
  if (merged == 0) return std::nullopt;
  const Value* rest = parts.find({Selector::rest});
  parts.set({Selector::rest}, join(rest ? *rest : nullptr, elements));
  parts.length.reset();
  return parts;
}

/// Of a document or container that has grown too large.
Value reduced(const Value& value) {
  // Flat, a registry's keys would be taken for the text of each object in it, and so of all that those point to.
  if (value->leads_to_objects && !value->flat) {
    if (std::optional<Parts> merged = with_elements_merged(*value)) return make_value(std::move(*merged));
    if (value->size <= max_registry_size) return value;
  }
  const bool has_few_keys = value->fields.size() * 4 < max_document_size;
  if (value->depth <= 1) return has_few_keys && value->size < 2 * max_document_size ? value : flattened(value);
  // Its own keys are kept apart for as long as they fit.
  Parts shallow = *value;
  for (auto& field : shallow.fields) {
    if (field.second && !field.second->fields.empty()) field.second = flattened(field.second);
  }
  return make_value(std::move(shallow));
}

/// What the value holds at the selector, apart from its fields.
Value inherited(const Content& value, Selector selector) {
  Parts parts;
  if (selector.kind != Selector::slot) parts.text = loosen(value.text);
  if (value.flat) {
    parts.referents = value.referents;
    parts.targets = value.targets;
    parts.flat = true;
  }
  for (Piece piece : value.copies) {
    piece.id = extend(piece.id, selector);
    add_copies(parts, piece);
  }
  return make_value(std::move(parts));
}

Value picked(const Value& value, ir::Name key) {
  if (!value || !value->has_holes) return value;
  Parts parts = *value;
  const auto pick = [&](Piece& piece) {
    piece.argument = key;
    piece.entry = 0;
  };
  for_each_hole(parts.text, pick);
  for_each_copy(parts, pick);
  return make_value(std::move(parts));
}

std::shared_ptr<const Truth> join_truth(const std::shared_ptr<const Truth>& left,
                                        const std::shared_ptr<const Truth>& right) {
  if (left == right) return left;
  if (!left || !right) return nullptr;
  Truth result = *left;
  bool changed = false;
  for (std::size_t outcome = 0; outcome < std::size(result.when); ++outcome) {
    Truth::Outcome& mine = result.when[outcome];
    const Truth::Outcome& theirs = right->when[outcome];
    if (!theirs.possible) continue;
    const std::size_t before = mine.facts.size();
    if (mine.possible) {
      intersect(mine.facts, theirs.facts);
    } else {
      mine = theirs;
    }
    changed |= !left->when[outcome].possible || mine.facts.size() != before ||
               !std::ranges::equal(mine.facts, left->when[outcome].facts, {}, &Fact::equal_to, &Fact::equal_to);
  }
  return changed ? std::make_shared<Truth>(std::move(result)) : left;
}

}  // namespace

void intersect(std::vector<Fact>& facts, const std::vector<Fact>& other) {
  std::vector<Fact> kept;
  for (Fact& fact : facts) {
    const auto match = std::ranges::find(other, fact.place, &Fact::place);
    if (match == other.end() || !fact.equal_to != !match->equal_to) continue;
    fact.equal_to = join(fact.equal_to, match->equal_to);
    fact.cleared &= match->cleared;
    kept.push_back(std::move(fact));
  }
  facts = std::move(kept);
}

Selector unread_member() { return Selector::named(Selector::member, ir::intern("document::unread")); }

const Value* Parts::find(Selector selector) const {
  const auto found = std::ranges::lower_bound(fields, selector, {}, &std::pair<Selector, Value>::first);
  return found != fields.end() && found->first == selector ? &found->second : nullptr;
}

bool Parts::has_only_slots() const {
  return llvm::all_of(fields, [](const auto& field) { return field.first.kind == Selector::slot; });
}

void Parts::set(Selector selector, Value value) {
  const auto found = std::ranges::lower_bound(fields, selector, {}, &std::pair<Selector, Value>::first);
  if (found != fields.end() && found->first == selector) {
    found->second = std::move(value);
  } else {
    fields.emplace(found, selector, std::move(value));
  }
}

Value make_value(Parts parts) {
  if (parts.text.empty() && parts.copies.empty() && parts.referents.empty() && parts.targets.empty() &&
      parts.fields.empty() && !parts.number && !parts.length && !parts.truth) {
    return nullptr;
  }
  Budget::spend(work_of(parts));
  auto content = llvm::makeIntrusiveRefCnt<Content>(std::move(parts));
  content->has_holes = !content->copies.empty() || has_hole(content->text);
  content->has_tokens = has_piece(content->text, [](const Piece& piece) { return piece.kind == Piece::token; });
  content->has_referents = !content->referents.empty();
  content->leads_to_objects = content->has_referents || llvm::any_of(content->targets, [](Target target) {
                                return target.kind == Target::object;
                              });
  content->is_document = true;

  content->size = 1 + content->text.size() + content->copies.size() + content->referents.size();
  for (auto& [selector, field] : content->fields) {
    content->is_document &= selector.kind != Selector::field;
    if (!field) continue;
    if (field->depth >= max_depth) field = flattened(field);
    if (!field) continue;
    content->has_holes |= field->has_holes;
    content->has_referents |= field->has_referents;
    content->leads_to_objects |= field->leads_to_objects;
    content->has_tokens |= field->has_tokens;
    content->depth = std::max<unsigned>(content->depth, field->depth + 1);
    content->is_document &= field->is_document;
    content->size += field->size;
  }
  if (!content->is_document || content->fields.empty() || content->size <= max_document_size) return content;
  return reduced(content);
}

Parts parts_of(const Value& value) { return value ? Parts(*value) : Parts(); }
Value text_value(Text text) { return make_value({.text = std::move(text)}); }
Value number_value(std::int64_t number) { return make_value({.number = number}); }
Value pointer_to(Paths referents) { return make_value({.referents = std::move(referents)}); }

Value unknown_value() {
  static const Value unknown = text_value(unknown_text());
  return unknown;
}

Value copy_of(Path path, Trace trace) {
  return make_value({.copies = {{.kind = Piece::input, .id = path, .argument = node_of(path).key, .trace = trace}}});
}

Value join(const Value& value, const Value& more, bool widen) {
  if (!value || !more || value == more) return value ? value : more;
  // What was flattened stays so, or a loop could grow it again for ever.
  if (value->flat && !more->flat && more->is_document && (!more->fields.empty() || !more->copies.empty()))
    return join(value, flattened(more), widen);
  Budget::spend(work_of(*value));
  Parts parts = *value;
  bool changed = join_into(parts.text, more->text, widen ? Join::widening : Join::plain);
  changed |= add_copies(parts, more->copies);
  changed |= add_missing(parts.referents, more->referents);
  changed |= add_missing(parts.targets, more->targets);
  changed |= more->flat && !std::exchange(parts.flat, true);
  if (parts.number && parts.number != more->number) {
    parts.number.reset();
    if (more->number) parts.text = unknown_text();
    changed = true;
  }
  if (parts.length && parts.length != more->length) {
    parts.length.reset();
    changed = true;
  }
  parts.truth = join_truth(value->truth, more->truth);
  changed |= parts.truth != value->truth;

  // The elements at unknown positions add to a value's others; every other field hides what it would inherit.
  const auto side = [](const Value& whole, Selector selector) {
    if (!selector.is_weak()) return select(whole, selector);
    const Value* own = whole->find(selector);
    return own ? *own : nullptr;
  };
  for (auto& [selector, field] : parts.fields) {
    Value joined = join(field, side(more, selector), widen);
    changed |= joined != field;
    field = std::move(joined);
  }
  for (const auto& [selector, field] : more->fields) {
    if (value->find(selector)) continue;
    const Value before = side(value, selector);
    Value joined = join(before, field, widen);
    if (joined == before && !changed) continue;
    parts.set(selector, std::move(joined));
    changed = true;
  }
  if (!changed) return value;
  const Value result = make_value(std::move(parts));
  // What was added may have been flattened away again.
  return result && result->size == value->size && !result->number && !value->number &&
                 result->length == value->length && result->truth == value->truth && same(result, value)
             ? value
             : result;
}

bool same(const Value& left, const Value& right) {
  if (left == right || !left || !right) return left == right;
  const auto same_field = [](const auto& one, const auto& other) {
    return one.first == other.first && same(one.second, other.second);
  };
  return left->text == right->text && left->copies == right->copies && left->referents == right->referents &&
         left->targets == right->targets && std::ranges::equal(left->fields, right->fields, same_field);
}

bool has_no_new_hole(const Value& now, const Value& before) {
  if (now == before) return true;
  const Text old = own_text(before);
  return llvm::all_of(own_text(now), [&](const Spelling& spelling) {
    return !has_hole({spelling}) || llvm::is_contained(old, spelling);
  });
}

Value select(const Value& value, Selector selector) {
  if (!value) return nullptr;
  if (selector.kind == Selector::part) return text_value(loosen(own_text(value)));
  if (const Value* field = selector.is_weak() ? nullptr : value->find(selector)) return *field;
  Value result = inherited(*value, selector.kind == Selector::rest ? Selector{Selector::any} : selector);
  if (!selector.is_element()) return result;
  for (const auto& [held, field] : value->fields) {
    if (held.is_element() && (held.is_weak() || selector.is_weak())) result = join(result, field);
  }
  return selector.kind == Selector::key ? picked(result, selector.name()) : result;
}

Value update(const Value& value, llvm::ArrayRef<Selector> selectors, const Value& inner, bool weak) {
  if (selectors.empty()) return weak ? join(value, inner) : inner;
  const Selector selector = selectors.consume_front();
  Parts parts = parts_of(value);
  if (selector.kind == Selector::part) {
    // Characters are written somewhere into the text, most often at its end.
    const Text added = own_text(inner);
    if (added.empty() || only_constant(added) == ir::Name()) return value;
    for (const Piece& copy : std::exchange(parts.copies, {})) join_into(parts.text, text_of_copy(copy));
    parts.text = concatenate(parts.text, added);
    if (inner->has_referents) add_missing(parts.referents, flattened(inner)->referents);
    return weak ? join(value, make_value(std::move(parts))) : make_value(std::move(parts));
  }
  if (!selector.is_weak()) {
    parts.set(selector, update(select(value, selector), selectors, inner, weak));
    return make_value(std::move(parts));
  }
  for (auto& [held, field] : parts.fields) {
    if (selector.kind == Selector::any && held.is_element() && !held.is_weak())
      field = update(field, selectors, inner, true);
  }
  const Value* others = parts.find(selector);
  parts.set(selector, update(others ? *others : nullptr, selectors, inner, true));
  if (selector.kind == Selector::rest) parts.length.reset();
  return make_value(std::move(parts));
}

Text own_text(const Value& value) { return text_without(value, {Selector::slot}); }

Value change_holes(const Value& value, llvm::function_ref<void(Piece&)> change) {
  if (!value || !value->has_holes) return value;
  Parts parts = *value;
  for_each_hole(parts.text, change);
  for_each_copy(parts, change);
  for (auto& field : parts.fields) field.second = change_holes(field.second, change);
  return make_value(std::move(parts));
}

Value with_hop(const Value& value, Hop hop) {
  return change_holes(value, [&](Piece& piece) { piece.trace = then(piece.trace, hop); });
}

Value with_cleared(const Value& value, rules::RuleSet rules, Hop mapper) {
  return change_holes(value, [&](Piece& piece) {
    piece.cleared |= rules;
    piece.trace = then(piece.trace, mapper);
  });
}

void walk(const Value& value, llvm::function_ref<void(const Content&)> visit) {
  if (!value) return;
  Budget::spend(2 + value->copies.size() + value->referents.size());
  visit(*value);
  for (const auto& field : value->fields) walk(field.second, visit);
}

}  // namespace weir::flow
