#include "analyzer/flow/substitution.hpp"

namespace weir::flow {
namespace {

/// Its pointers and elements, without its own text and fields.
Value only_what_it_holds(const Value& value) {
  return value ? make_value({.referents = value->referents, .fields = value->fields}) : nullptr;
}

}  // namespace

const std::optional<Paths>& Substitution::located(Path path) {
  if (const auto known = places_.find(path); known != places_.end()) return known->second;
  const PathNode node = node_of(path);
  std::optional<Paths> result;
  if (node.depth == 0) {
    result = root(path);
  } else if (const PathNode parent = node_of(node.parent);
             parent.depth > 0 && parent.selector.kind == Selector::anywhere) {
    if (const auto& start = located(parent.parent))
      result = memory_.step(memory_.reachable(*start, node.selector), node.selector);
  } else if (const auto& holders = located(node.parent)) {
    // What is beneath `anywhere` is always a field, so the node itself stands only for its start.
    result = node.selector.kind == Selector::anywhere ? *holders : memory_.step(*holders, node.selector);
  }
  if (result && node.spread) result = Memory::spread(*result);
  return places_[path] = std::move(result);
}

Paths Substitution::places(Path path) { return located(path).value_or(Paths{path}); }

Value Substitution::at(Path path) {
  if (const auto known = values_.find(path); known != values_.end()) return known->second;
  const Value found = memory_.peek(*located(path));
  return values_[path] = found;
}

void Substitution::continue_with(Piece& hole, const Piece& input) {
  // Where the input was already plain text when its key was applied, the key is not in its path.
  const bool key_follows = input.argument != ir::Name() && node_of(input.id).key != input.argument;
  if (key_follows) {
    hole.argument = input.argument;
    hole.entry = 0;
  }
  if (hole.argument != ir::Name() && hole.entry == 0) {
    if (input.entry != 0 && input.entry != picked_by_caller) {
      hole.entry = input.entry;
    } else {
      pick(hole);
    }
  }
  hole.cleared |= input.cleared;
  if (const auto hop = crossing(input)) hole.trace = then(hole.trace, *hop);
  hole.trace = then(hole.trace, input.trace);
}

Text Substitution::text(const Text& text, Join how) {
  if (!has_piece(text, [](const Piece& piece) { return piece.kind >= Piece::token; })) return text;
  return replace_pieces(text, how, [&](Piece piece) -> Text {
    if (piece.kind != Piece::input || !located(piece.id)) {
      carry(piece);
      return {{piece}};
    }
    const auto [known, added] = texts_.try_emplace(piece.id);
    if (added) known->second = memory_.text_in(at(piece.id));
    Text actual = piece.loose ? loosen(known->second) : known->second;
    for_each_hole(actual, [&](Piece& hole) { continue_with(hole, piece); });
    return actual;
  });
}

Value Substitution::value(const Value& value) {
  if (!value || !(value->has_holes || value->has_referents || value->has_tokens)) return value;
  Parts own{.text = text(value->text),
            .targets = value->targets,
            .number = value->number,
            .length = value->length,
            .flat = value->flat};
  for (const Path referent : value->referents) {
    for (const Path place : places(referent)) add_path(own.referents, place);
  }
  Value copied;
  for (Piece copy : value->copies) {
    if (located(copy.id)) {
      copied = join(copied, change_holes(copy.loose ? only_what_it_holds(at(copy.id)) : at(copy.id),
                                         [&](Piece& hole) { continue_with(hole, copy); }));
    } else {
      carry(copy);
      own.copies.push_back(copy);
    }
  }
  Value result = join(copied, make_value(std::move(own)));
  if (value->fields.empty()) return result;

  // Elements at unknown positions go first, as the fields that are known already include them.
  for (const auto& [selector, field] : value->fields) {
    if (selector.is_weak()) result = update(result, selector, this->value(field), true);
  }
  Parts parts = parts_of(result);
  for (const auto& [selector, field] : value->fields) {
    if (!selector.is_weak()) parts.set(selector, this->value(field));
  }
  return make_value(std::move(parts));
}

Use Substitution::use(const Use& use) {
  Use result{use.kind, use.rule, use.site, use.callee, {}, use.open_ended};
  for (const Text& each : use.texts) result.texts.push_back(text(each, Join::keeping_holes));
  return result;
}

}  // namespace weir::flow
