// What a test proves of a text: in a model, across a call, and in the branch that it leads to.
#include "analyzer/flow/model_run.hpp"
#include "analyzer/flow/substitution.hpp"

namespace weir::flow {

using rules::Verb;

namespace {

Value with_truth(const Value& value, Truth truth) {
  Parts parts = parts_of(value ? value : unknown_value());
  parts.truth = std::make_shared<Truth>(std::move(truth));
  return make_value(std::move(parts));
}

/// Of two equal texts, the one that is less likely to be untrusted stands for both.
enum class Doubt : std::uint8_t { none, shared, element, parameter, high };

Doubt doubt_in(const Piece& hole) {
  if (hole.kind == Piece::source || hole.loose) return Doubt::high;
  if (node_of(hole.id).shared()) return Doubt::shared;
  for (Path at = hole.id; node_of(at).depth > 0; at = node_of(at).parent) {
    const PathNode node = node_of(at);
    const bool is_in_list = node.selector.kind == Selector::pointee && node_of(node.parent).selector == node.selector;
    if (node.weak || node.spread || is_in_list) return Doubt::element;
  }
  return Doubt::parameter;
}

Doubt doubt_in(Text text) {
  Doubt doubt = Doubt::none;
  for_each_hole(text, [&](const Piece& hole) { doubt = std::max(doubt, doubt_in(hole)); });
  return doubt;
}

/// The input that the value is, whole and unchanged.
std::optional<Path> only_input(const Value& value) {
  if (!value || !value->copies.empty() || value->text.size() != 1 || value->text[0].size() != 1) return std::nullopt;
  const Piece& piece = value->text[0][0];
  return piece.kind == Piece::input && !piece.loose ? std::optional(piece.id) : std::nullopt;
}

}  // namespace

std::optional<Fact> Interpreter::fact_about(const Paths& places, std::optional<std::uint32_t> operand) {
  if (places.size() == 1 && !node_of(places[0]).weak) return Fact{places[0], frame_.peek(places)};
  // Which of several texts was tested is not known, but it is the one that this variable leads to.
  if (!operand || *operand >= instruction_->operands.size()) return std::nullopt;
  const ir::Operand& given = instruction_->operands[*operand];
  if (!given.has_place() || given.place.global || !private_[given.place.variable]) return std::nullopt;
  const ir::Type& type = code_.variables[given.place.variable].type;
  const bool leads_to_text = type.is(ir::Type::reference) != (type.shape == ir::Shape::c_string);
  const Path variable = frame_.local(given.place.variable);
  if (!leads_to_text || type.is(ir::Type::writable) || type.is(ir::Type::own) || frame_.pointees({variable}) != places)
    return std::nullopt;
  return Fact{variable, frame_.peek(variable)};
}

std::optional<Fact> Interpreter::fact_about_original(const Value& copy) {
  const std::optional<Path> input = only_input(copy);
  if (!input || node_of(*input).selector.kind != Selector::key || doubt_in(copy->text) != Doubt::parameter)
    return std::nullopt;
  const Value original = frame_.peek(*input);
  const bool is_unchanged = original && original->text.empty() && original->fields.empty() &&
                            original->copies.size() == 1 && original->copies[0].id == *input;
  return is_unchanged ? std::optional(Fact{*input, original}) : std::nullopt;
}

std::optional<Fact> Interpreter::fact_in_caller(const Fact& fact, FunctionId callee, Substitution& substitution) {
  const auto doubt_at = [&](Path input) { return doubt_in(frame_.flatten(frame_.peek(substitution.places(input)))); };
  Path tested = fact.place;
  Value equal_to = fact.equal_to;
  // The callee could not know which of two inputs is the trusted one.
  if (const auto other = only_input(equal_to); other && doubt_at(tested) < doubt_at(*other))
    equal_to = text_value({{{.kind = Piece::input, .id = std::exchange(tested, *other)}}});

  const PathNode root = node_of(node_of(tested).root);
  const bool is_written_out = instruction_ && root.kind == Root::parameter &&
                              instruction_->callee.symbol == solver_.program.function(callee).symbol;
  const Paths places = substitution.places(tested);
  std::optional<Fact> result = fact_about(places, is_written_out ? std::optional(root.first) : std::nullopt);
  if (!result && !equal_to && places.size() == 1) result = Fact{places[0], frame_.peek(places)};
  if (!result) return std::nullopt;
  return Fact{result->place, result->seen, substitution.value(equal_to), fact.cleared, fact.mapper};
}

Value Interpreter::with_proof(const ir::Instruction& copy, const Value& number) {
  const bool is_constant = copy.operands[0].kind == ir::Operand::Kind::number;
  const bool is_result = !copy.target.global && copy.target.variable == ir::result_variable;
  if (!is_constant && (!is_result || frame_.state.proved.empty())) return number;
  const std::int64_t known = copy.operands[0].number;
  const bool outcomes[] = {known == 0, known != 0, known >= 0, known != -1};
  Truth truth = number && number->truth ? *number->truth : Truth();
  for (const auto& [outcome, is_so] : llvm::zip(truth.when, llvm::ArrayRef(outcomes).take_front(is_result ? 4 : 2))) {
    if (is_constant) outcome.possible = is_so;
    if (outcome.possible) llvm::append_range(outcome.facts, frame_.state.proved);
  }
  return with_truth(number, std::move(truth));
}

void Interpreter::assume(const Truth::Outcome& outcome) {
  for (const Fact& fact : outcome.facts) assume(fact);
}

void Interpreter::assume(const Fact& fact) {
  const Value now = frame_.peek(fact.place);
  // The branch in which it was proved may have been joined in since.
  if (!has_no_new_hole(now, join(fact.seen, fact.equal_to))) return;
  if (fact.equal_to) {
    frame_.equate(fact.place, fact.equal_to);
  } else {
    frame_.refine({fact.place}, with_cleared(frame_.read(fact.place), fact.cleared, fact.mapper));
  }
  frame_.state.proved.push_back(fact);
  // What is proved of a view is proved of the string that it shows whole.
  const Value* viewed = now ? now->find(Selector::named(Selector::slot, ir::intern("viewed"))) : nullptr;
  if (!viewed || !*viewed || (*viewed)->referents.size() != 1 || node_of((*viewed)->referents[0]).weak) return;
  const Path shown = (*viewed)->referents[0];
  const Value text = frame_.peek(shown);
  const Text spellings = own_text(text);
  const auto is_shown = [&](const Spelling& spelling) {
    return spelling == Spelling{Piece()} || llvm::is_contained(spellings, spelling);
  };
  if (shown != fact.place && has_no_new_hole(text, now) && llvm::all_of(now->text, is_shown))
    assume({shown, text, fact.equal_to, fact.cleared, fact.mapper});
}

Term ModelRun::test_verb(Verb verb, Terms& operands) {
  Truth truth;
  const auto prove = [&](Term& tested, const Text& constant) {
    if ((tested.at.empty() && !tested.value) || constant.empty()) return;
    const Paths places = interpreter_.object_of(tested);
    const Value seen = frame_.peek(places);
    if (!seen || !seen->has_holes) return;
    if (const std::optional<Fact> fact = interpreter_.fact_about(places, tested.operand))
      truth.when[1].facts.push_back({fact->place, fact->seen, text_value(constant)});
    if (const std::optional<Fact> fact = interpreter_.fact_about_original(seen))
      truth.when[1].facts.push_back({fact->place, fact->seen, text_value(constant)});
  };
  if (verb == Verb::search) {
    const auto needle = only_constant(known_text(operands[1]));
    const rules::Source* source = needle ? interpreter_.solver_.wiring.searched_for(*needle) : nullptr;
    if (source && is_open(text_of(operands[0])))
      interpreter_.mark_document(operands[0], interpreter_.solver_.source_value(frame_.site, *source, *needle));
    return {.value = unknown_value()};
  }
  if (verb == Verb::provided) {
    if (const Value test = interpreter_.value_of(operands[0]); test && test->truth)
      truth.when[1].facts = test->truth->when[1].facts;
    return {.value = with_truth(value_of(operands[1]), std::move(truth)), .operand = operands[1].operand};
  }
  if (verb == Verb::among) {
    prove(operands[1], text_of(operands[0]));
    return {.value = with_truth(operands.size() > 2 ? value_of(operands[2]) : nullptr, std::move(truth)),
            .operand = operands.back().operand};
  }
  for (const int side : {0, 1}) {
    // An iterator compared with the end tells whether the search that made it succeeded.
    if (const Value found = interpreter_.value_of(operands[side]); found && found->truth && !found->number) {
      const Value differs = with_truth(nullptr, *found->truth);
      return {.value = verb == Verb::differ ? differs : negated(differs)};
    }
    const Text other = text_of(operands[!side]);
    const Doubt doubt = doubt_in(other), own_doubt = doubt_in(text_of(operands[side]));
    if (doubt == Doubt::high) continue;
    const bool is_constant = doubt == Doubt::none;
    // Two inputs may both be untrusted, and then each stays so.
    if (is_constant || doubt < own_doubt || (doubt == own_doubt && side == 0)) prove(operands[side], other);
    const auto picked = [](const Piece& piece) {
      return piece.argument != ir::Name() && !ir::text_of(piece.argument).contains("name") &&
             ir::text_of(piece.argument) != "tool";
    };
    if (const auto word = only_constant(other); word && !only_constant(text_of(operands[side])))
      truth.when[1].key = interpreter_.solver_.catalog.protocol_key(ir::text_of(*word));
    if (is_constant && !has_piece(text_of(operands[side]), picked))
      truth.when[1].label = only_constant(other).value_or(truth.when[1].label);
  }
  const Value equal = with_truth(nullptr, std::move(truth));
  return {.value = verb == Verb::equal ? equal : negated(equal)};
}

}  // namespace weir::flow
