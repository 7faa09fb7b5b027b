// The verbs of a model that reach into sequences, maps and documents.
#include "analyzer/flow/model_run.hpp"

namespace weir::flow {

using rules::Verb;

namespace {

constexpr std::uint32_t max_known_index = 64;

/// Whether it may hold keys that the program did not put there itself.
bool may_have_any_key(const Value& value) {
  return value && (!value->text.empty() || !value->copies.empty() || value->find({Selector::any}) ||
                   value->find({Selector::rest}));
}

Term at(Paths places, const Term& holder) { return {.at = std::move(places), .operand = holder.operand}; }

}  // namespace

Term ModelRun::container_verb(Verb verb, Terms& operands) {
  switch (verb) {
    case Verb::element:
      return at(frame_.step(place_of(operands[0]), {Selector::any}), operands[0]);
    case Verb::part:
      return at(frame_.step(place_of(operands[0]), {Selector::part}), operands[0]);
    case Verb::each: {
      const Paths targets = frame_.pointees(place_of(operands[0]));
      return at(operands[0].type.shape == ir::Shape::c_string ? frame_.step(targets, {Selector::part})
                : operands[0].type.is_pointer()               ? Memory::spread(targets)
                                                              : targets,
                operands[0]);
    }
    case Verb::back: {
      const Paths& places = place_of(operands[0]);
      const Value sequence = frame_.peek(places);
      // An inserter adds elements without counting them.
      const bool is_counted = sequence && sequence->copies.empty() && !sequence->find({Selector::any});
      const std::uint32_t length = is_counted ? sequence->length.value_or(0) : 0;
      return at(frame_.step(places, length ? Selector{Selector::index, length - 1} : Selector()), operands[0]);
    }
    case Verb::lookup:
    case Verb::member:
      return lookup(operands[0], operands[1], verb == Verb::member);
    case Verb::allocate:
      return {.value = pointer_to({interpreter_.scratch(value_of(operands[0]))}), .operand = operands[0].operand};
    case Verb::entries:
    case Verb::object:
      return {.value = keyed(value_of(operands[0]), verb == Verb::entries)};
    case Verb::list: {
      if (operands.size() == 1 && ir::text_of(operands[0].type.name) == "std::initializer_list") {
        Parts braces = parts_of(value_of(operands[0]));
        if (braces.copies.empty() && !braces.find({Selector::any})) braces.length = braces.fields.size();
        return {.value = make_value(std::move(braces))};
      }
      Parts list{.length = static_cast<std::uint32_t>(operands.size())};
      for (const auto& [index, item] : llvm::enumerate(operands))
        list.set({Selector::index, static_cast<std::uint32_t>(index)}, value_of(item));
      return {.value = make_value(std::move(list))};
    }
    case Verb::push:
      push(operands[0], value_of(operands[1]));
      return at(frame_.step(operands[0].at, {Selector::any}), operands[0]);
    case Verb::insert: {
      // Unlike a read, this never makes the key a source.
      const auto key =
          operands[1].type.shape == ir::Shape::number ? std::nullopt : only_constant(known_text(operands[1]));
      const Paths places =
          frame_.step(place_of(operands[0]), key ? Selector::named(Selector::key, *key) : Selector{Selector::rest});
      interpreter_.store(places, value_of(operands[2]), /*weak=*/!key);
      return at(places, operands[0]);
    }
    case Verb::swap: {
      const Value first = value_of(operands[0]), second = value_of(operands[1]);
      interpreter_.store(place_of(operands[0]), second);
      interpreter_.store(place_of(operands[1]), first);
      return {};
    }
    default: {
      // Shuffled, any element may be at any index.
      const Value before = frame_.peek(place_of(operands[0]));
      if (before && node_of(operands[0].at[0]).kind <= Root::global) {
        frame_.write(operands[0].at, update(nullptr, Selector{Selector::rest}, select(before, {Selector::any}), true));
      }
      return operands[0];
    }
  }
}

void ModelRun::push(Term& sequence, const Value& element) {
  const Paths& places = place_of(sequence);
  const Value before = frame_.peek(places);
  const std::optional<std::uint32_t> length = before ? before->length : std::nullopt;
  if (places.size() != 1 || node_of(places[0]).weak || node_of(places[0]).shared() || !length ||
      *length >= max_known_index) {
    return interpreter_.store(frame_.step(places, {Selector::rest}), element, /*weak=*/true);
  }
  Parts parts = parts_of(before);
  parts.set({Selector::index, *length}, interpreter_.noted(places, element));
  parts.length = *length + 1;
  frame_.write(places, make_value(std::move(parts)));
}

Value ModelRun::keyed(const Value& list, bool keeps_pairs) {
  if (!list || !list->text.empty() || !list->copies.empty()) return list;
  Parts parts;
  for (const auto& [position, pair] : list->fields) {
    const Value key_value = select(pair, {Selector::index, 0});
    const auto key = key_value && pair->fields.size() <= 2 ? only_constant(frame_.flatten(key_value)) : std::nullopt;
    if (!key && !keeps_pairs && (!pair || pair->fields.size() != 2 || !key_value || !key_value->fields.empty())) {
      parts = *list;
      parts.length = list->fields.size();
      break;
    }
    const Value held = keeps_pairs ? pair : select(pair, {Selector::index, 1});
    const Selector selector = key ? Selector::named(Selector::key, *key) : Selector{Selector::rest};
    const Value* before = parts.find(selector);
    parts.set(selector, join(before ? *before : nullptr, key || keeps_pairs ? held : join(held, key_value)));
  }
  return make_value(std::move(parts));
}

Paths ModelRun::read_key(const Paths& holders, ir::Name key) {
  const Selector selector = Selector::named(Selector::key, key);
  Paths places = frame_.step(holders, selector);
  if (call_.callee.is(ir::Callee::written)) return places;
  Solver& solver = interpreter_.solver_;
  const KeyRead* read = solver.wiring.key_read(frame_.site);
  const rules::Source* source = read && read->key == key ? read->source : solver.catalog.protocol_key(ir::text_of(key));
  const rules::Source* held = read && read->key == key ? read->held : nullptr;
  const Value holder = source || held ? frame_.peek(holders) : nullptr;
  if (!may_have_any_key(holder)) return places;
  if (const Value* own = holder->find(selector); own && !is_open(frame_.flatten(*own))) {
    return places;
  }
  if (source) return interpreter_.taint(places, solver.source_value(frame_.site, *source, key));
  const Paths objects = read->is_list ? frame_.step(places, {Selector::rest}) : places;
  Term unread{.at = frame_.step(objects, unread_member())};
  interpreter_.mark_document(unread, solver.source_value(frame_.site, *held, key));
  return places;
}

Term ModelRun::lookup(Term& container, const Term& key, bool key_is_path) {
  const Paths& holders = place_of(container);
  if (key.type.shape == ir::Shape::number) {
    const std::int64_t index = number_in(key).value_or(-1);
    const bool is_known = index >= 0 && index < max_known_index;
    return at(
        frame_.step(holders, is_known ? Selector{Selector::index, static_cast<std::uint32_t>(index)} : Selector()),
        container);
  }
  const Text keys = known_text(key);
  Paths places;
  for (const Spelling& spelling : keys.empty() ? unknown_text() : keys) {
    const std::optional<ir::Name> name = only_constant({spelling});
    if (!name) return at(frame_.step(holders, {Selector::any}), container);
    Paths reached = holders;
    llvm::SmallVector<llvm::StringRef> words{ir::text_of(*name)};
    const bool is_path = key_is_path && words[0].starts_with('/');
    if (is_path) words.pop_back_val().split(words, '/', -1, /*KeepEmpty=*/false);
    for (const llvm::StringRef word : words) {
      std::uint32_t index = 0;
      reached = is_path && !word.getAsInteger(10, index) ? frame_.step(reached, {Selector::any})
                                                         : read_key(reached, ir::intern(word));
    }
    for (const Path place : reached) add_path(places, place);
  }
  return at(std::move(places), container);
}

}  // namespace weir::flow
