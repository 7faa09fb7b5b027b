// Places, operands and the instructions other than calls.
#include "analyzer/flow/interpreter.hpp"

namespace weir::flow {
namespace {

using Kind = ir::Operand::Kind;
using ir::Op;

constexpr std::uint32_t max_known_index = 64;
constexpr std::uint32_t first_scratch_cell = 1U << 31U;

Selector selector_of(const ir::Step& step) {
  switch (step.kind) {
    case ir::Step::Kind::field:
      return Selector::named(Selector::field, step.name);
    case ir::Step::Kind::dereference:
      return {Selector::pointee};
    case ir::Step::Kind::index:
      return {Selector::index, step.index};
    case ir::Step::Kind::element:
      return {Selector::any};
    case ir::Step::Kind::part:
      return {Selector::part};
    case ir::Step::Kind::holder:
      return Selector::named(Selector::holder, step.name);
    default:
      // A stand-in's field is named with the type that it is read through, which an initialiser does not have.
      if (const llvm::StringRef name = ir::text_of(step.name); name.starts_with("untyped::"))
        return Selector::named(Selector::member, ir::intern("untyped::" + ir::last_part(name).str()));
      return Selector::named(Selector::member, step.name);
  }
}

/// A condition of which one outcome implies one of the number's.
Value implying(bool outcome, const Value& number, int implied) {
  if (!number || !number->truth) return unknown_value();
  Truth truth;
  truth.when[outcome].facts = number->truth->when[implied].facts;
  return make_value({.text = unknown_text(), .truth = std::make_shared<Truth>(std::move(truth))});
}

Value is_less(const Value& left, const Value& right) {
  if (!left || !right) return unknown_value();
  if (left->number && right->number) return number_value(left->number < right->number);
  if (left->number >= -1) return implying(true, right, left->number == -1 ? Truth::not_negative : 1);
  return right->number == 0 ? implying(false, left, Truth::not_negative) : unknown_value();
}

}  // namespace

Value without_text(const Value& value) {
  if (!value || (!value->has_holes && value->text.empty())) return value;
  Parts parts{.text = unknown_text(), .truth = value->truth};
  const Selector handle = Selector::named(Selector::slot, ir::intern("handle"));
  if (Value kept = select(value, handle)) parts.set(handle, std::move(kept));
  return make_value(std::move(parts));
}

Value negated(const Value& condition) {
  if (!condition || (!condition->number && !condition->truth)) return unknown_value();
  Parts parts;
  if (condition->number) parts.number = !*condition->number;
  if (condition->truth)
    parts.truth = std::make_shared<Truth>(Truth{{condition->truth->when[1], condition->truth->when[0]}});
  return make_value(std::move(parts));
}

Value Interpreter::known(const Value& value) {
  if (!value || !value->has_holes || value->copies.size() != 1 || !value->text.empty() || !value->targets.empty())
    return value;
  constexpr unsigned max_wanted_depth = 4;
  const Path input = value->copies[0].id;
  const PathNode node = node_of(input);
  if (node.kind != Root::parameter || node.depth > max_wanted_depth) return value;
  for (const auto& [bound, constant] : bindings_) {
    if (bound == input) return constant;
  }
  add_path(wanted_, input);
  return value;
}

Paths Interpreter::taint(const Paths& places, const Value& source) {
  const Value before = frame_.peek(places);
  if (before && solver_.has_exact_source(before->text)) return places;
  // The source takes the place of whatever unknown text was there.
  Parts parts = parts_of(before);
  parts.text.clear();
  parts.copies.clear();
  const Value after = join(make_value(std::move(parts)), source);
  if (frame_.refine(places, after)) return places;
  Paths both = places;
  both.push_back(scratch(source));
  return both;
}

void Interpreter::mark_document(Term& document, const Value& source) {
  const Paths places = object_of(document);
  if (taint(places, source) != places) frame_.write(places, source, /*weak=*/true);
}

Paths Interpreter::resolve(const ir::Place& place, bool reading) {
  Paths places;
  if (!place.global) {
    places = {frame_.local(place.variable)};
  } else if (const ir::Name name = code_.globals[place.variable].name;
             const rules::Source* source = solver_.catalog.source(rules::SourceKind::variable, name)) {
    places = {scratch(solver_.source_value(frame_.site, *source, name))};
  } else {
    const std::uint32_t id = solver_.program.global_id(function_, place.variable);
    places = {id ? root_path(Root::global, id) : scratch(unknown_value())};
  }
  for (const ir::Step& step : place.steps) {
    places = frame_.step(places, selector_of(step));
    const bool may_be_source = reading && step.name != ir::Name();
    if (const rules::Source* source =
            may_be_source ? solver_.catalog.source(rules::SourceKind::field, step.name) : nullptr) {
      places = taint(places,
                     solver_.source_value(frame_.site, *source, ir::intern(ir::text_of(step.name).split('@').first)));
    }
  }
  return places;
}

Path Interpreter::scratch(const Value& value) {
  const Path cell = frame_.cell(frame_.site, first_scratch_cell + scratch_count_++);
  // In a loop, what the last pass made may still be in use.
  frame_.write({cell}, value, /*weak=*/true);
  return cell;
}

const Paths& Interpreter::place_of(Term& term) {
  if (term.at.empty()) term.at = {scratch(term.value)};
  return term.at;
}

Term Interpreter::term(const ir::Operand& operand, bool by_reference) {
  Term result{.type = operand.type};
  by_reference |= operand.type.is(ir::Type::reference);
  if (operand.kind == Kind::value) {
    result.at = by_reference ? frame_.pointees(resolve(operand.place)) : resolve(operand.place);
  } else if (operand.kind == Kind::address && by_reference) {
    result.at = resolve(operand.place);
  } else {
    result.value = evaluate(operand);
  }
  return result;
}

Value Interpreter::evaluate(const ir::Operand& operand) {
  Parts parts;
  switch (operand.kind) {
    case Kind::unknown:
      return unknown_value();
    case Kind::empty:
      return nullptr;
    case Kind::text:
      return text_value(constant_text(ir::text_of(operand.name)));
    case Kind::number:
      return number_value(operand.number);
    case Kind::value:
      return frame_.read(resolve(operand.place));
    case Kind::address:
      return pointer_to(resolve(operand.place));
    case Kind::class_:
      parts.targets = {{Target::class_, solver_.program.class_id(operand.number)}};
      break;
    case Kind::member:
      parts.targets = {{Target::member, static_cast<std::uint32_t>(operand.name)}};
      break;
    case Kind::function:
      for (const FunctionId id : solver_.program.resolve(operand.number, {}, function_))
        parts.targets.push_back({Target::function, id});
      if (parts.targets.empty()) parts.targets = {{Target::external, static_cast<std::uint32_t>(operand.name)}};
      for (const FunctionId id : solver_.program.overrides(operand.number))
        parts.targets.push_back({Target::function, id});
  }
  return make_value(std::move(parts));
}

Text Interpreter::text_of(const Term& term) {
  if (term.type.shape == ir::Shape::number) return unknown_text();
  const Value value = value_of(term);
  if (!term.type.is_pointer() || !value || (value->referents.empty() && value->copies.empty()))
    return frame_.flatten(value);
  Term pointer = term;
  const Paths targets = frame_.pointees(place_of(pointer));
  const bool is_array = term.type.shape == ir::Shape::pointer && !term.type.is(ir::Type::own) &&
                        term.type.name == ir::Name() && !term.type.is(ir::Type::opaque);
  return frame_.flatten(frame_.read(is_array ? Memory::spread(targets) : targets));
}

Value Interpreter::noted(const Paths& places, const Value& value) {
  if (!value || !value->has_holes || places.empty()) return value;
  const ir::Name name = solver_.program.name_of(places[0]);
  return name == ir::Name() ? value : with_hop(value, {TraceStep::Kind::assign, frame_.site, name});
}

void Interpreter::store(const Paths& places, const Value& value, bool weak) {
  frame_.write(places, noted(places, value), weak);
  // A library calls what is put in its structs, at any time.
  const auto is_function = [](Target target) { return target.kind == Target::function; };
  const auto is_library_member = [](Path place) { return node_of(place).selector.kind == Selector::member; };
  if (value && llvm::any_of(value->targets, is_function) && llvm::any_of(places, is_library_member))
    frame_.write({world_path}, value);
}

void Interpreter::assign(const ir::Place& target, Value value, const ir::Type& type, bool weak) {
  // Constants decide branches only where no other code, such as another thread, can change them.
  if (target.global || !target.steps.empty() || !private_[target.variable]) {
    if (type.shape == ir::Shape::number && value && !value->has_holes && value->fields.empty()) {
      value = nullptr;
      if (target.global || !target.steps.empty()) return;
    } else if (value && value->number) {
      value = nullptr;
    }
  }
  store(resolve(target, /*reading=*/false), value, weak);
}

Value Interpreter::equality(const ir::Instruction& instruction) {
  Value left = evaluate(instruction.operands[0]), right = evaluate(instruction.operands[1]);
  if (left && left->number) std::swap(left, right);
  // A pointer that a search gave is compared with the end.
  if (left && left->truth && instruction.operands[0].type.is_pointer() && !(right && right->number))
    return negated(left);
  if (!left || !right || !right->number) return unknown_value();
  if (instruction.operands[0].type.shape == ir::Shape::number) left = known(left);
  if (left->number) return number_value(left->number == right->number);
  if (right->number == 0) return negated(left);
  if (right->number == -1) return implying(false, left, Truth::not_minus_one);
  return instruction.operands[0].type.is(ir::Type::boolean) ? left : implying(true, left, 1);
}

Value Interpreter::offset(const ir::Instruction& instruction) {
  Term pointer = term(instruction.operands[0]);
  const Paths targets = frame_.pointees(place_of(pointer));
  const Value amount = evaluate(instruction.operands[1]);
  const PathNode node = node_of(targets[0]);
  if (targets.size() == 1 && amount && amount->number && node.depth > 0 && node.selector.kind == Selector::index) {
    const std::int64_t index = node.selector.id + *amount->number;
    if (index >= 0 && index < max_known_index)
      return pointer_to({extend(node.parent, {Selector::index, static_cast<std::uint32_t>(index)})});
  }
  return pointer_to(Memory::spread(targets));
}

void Interpreter::execute(const ir::Instruction& instruction) {
  instruction_ = &instruction;
  const auto& operands = instruction.operands;
  Value result;
  switch (instruction.op) {
    case Op::call:
      return call(instruction);
    case Op::copy:
    case Op::merge:
      result = evaluate(operands[0]);
      if (operands[0].type.shape == ir::Shape::number && instruction.target.steps.empty())
        result = with_proof(instruction, result);
      return assign(instruction.target, result, operands[0].type, instruction.op == Op::merge);
    case Op::mark:
      return frame_.write(resolve(instruction.target, false), evaluate(operands[0]), /*weak=*/true);
    case Op::lifetime:
      return outlive(instruction);
    case Op::less:
      result = evaluate(operands[0]);
      result = is_less(result, evaluate(operands[1]));
      break;
    case Op::allocate:
      result = pointer_to({scratch(nullptr)});
      frame_.note_made_again(result->referents[0]);
      break;
    case Op::offset:
      result = offset(instruction);
      break;
    case Op::select: {
      Term object = term(operands[0]);
      const Paths holders = frame_.pointees(place_of(object));
      const Value member = known(evaluate(operands[1]));
      Paths fields;
      for (const Target target : parts_of(member).targets)
        llvm::append_range(fields, frame_.step(holders, {Selector::field, target.id}));
      result = pointer_to(fields.empty() || member->has_holes ? frame_.step(holders, {Selector::part}) : fields);
      break;
    }
    case Op::equal:
      result = equality(instruction);
      break;
    case Op::negate:
      result =
          negated(operands[0].type.shape == ir::Shape::number ? known(evaluate(operands[0])) : evaluate(operands[0]));
      break;
    case Op::add:
    case Op::mix:
      Text text;
      std::optional<std::uint64_t> sum = instruction.op == Op::add ? std::optional(0) : std::nullopt;
      for (const ir::Operand& operand : operands) {
        const Value value = evaluate(operand);
        sum = sum && value && value->number && *value->number >= -1 && *value->number < max_known_index
                  ? std::optional(*sum + *value->number)
                  : std::nullopt;
        join_into(text, frame_.flatten(value));
      }
      result = sum && *sum < max_known_index ? number_value(*sum)
               : has_hole(text)              ? text_value(loosen(text))
                                             : unknown_value();
  }
  assign(instruction.target, result, {});
}

}  // namespace weir::flow
