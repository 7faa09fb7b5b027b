// What the policy adds to a call: sinks, mappers, sources and checks.
#include "analyzer/flow/interpreter.hpp"
#include "analyzer/flow/words.hpp"

namespace weir::flow {
namespace {

using rules::MapperKind;

/// The argument at a position of the policy's, which does not count the receiver.
Term* at_position(const ir::Instruction& call, Terms& arguments, int position) {
  const bool has_receiver = call.callee.is(ir::Callee::method);
  if (position == rules::receiver) return has_receiver ? arguments.data() : nullptr;
  const std::size_t index = position + has_receiver;
  return position >= 0 && index < arguments.size() ? &arguments[index] : nullptr;
}

bool applies(const rules::Sink& sink, const ir::Instruction& call) {
  if (!sink.when_argument) return true;
  const std::size_t index = *sink.when_argument + call.callee.is(ir::Callee::method);
  if (index >= call.operands.size()) return false;
  const ir::Operand& operand = call.operands[index];
  return llvm::is_contained(sink.when_is, ir::text_of(operand.name)) ||
         (operand.kind == ir::Operand::Kind::number &&
          llvm::is_contained(sink.when_is, std::to_string(operand.number)));
}

bool sounds_like_a_write(ir::Name function) {
  const llvm::StringRef name = ir::text_of(function);
  return has_stem(name, {"set", "add", "put", "write", "emit", "insert", "append", "push", "log", "print", "error"}) &&
         !has_word(name, {"get", "read", "find", "extract"});
}

}  // namespace

void Interpreter::add_use(Use use) {
  if (inside_mapper_) {
    for (Text& text : use.texts) {
      for_each_hole(text, [&](Piece& hole) {
        hole.cleared |= inside_mapper_;
        hole.trace = then(hole.trace, {TraceStep::Kind::mapped, frame_.site, instruction_->callee.name});
      });
    }
  }
  output_->uses.add(std::move(use));
}

void Interpreter::apply_sinks(const ir::Instruction& instruction, const Behaviour& behaviour, Terms& arguments,
                              bool has_body) {
  for (const rules::Sink* sink : behaviour.sinks) {
    if ((sink->built_in && has_body) || !applies(*sink, instruction)) continue;
    for (const int position : sink->positions) {
      const Term* argument = at_position(instruction, arguments, position);
      if (argument) add_use({Use::sink, sink->rule, frame_.site, instruction.callee.name, {text_of(*argument)}});
    }
  }
}

Value Interpreter::apply_mappers(const ir::Instruction& instruction, const Behaviour& behaviour, Terms& arguments,
                                 Value result) {
  const Hop hop{TraceStep::Kind::mapped, frame_.site, instruction.callee.name};
  for (const rules::Mapper* mapper : behaviour.mappers) {
    for (const int position : mapper->positions) {
      Term* argument = at_position(instruction, arguments, position);
      if (position == rules::returned) {
        const bool points = instruction.callee.result.is_pointer() || instruction.callee.result.is(ir::Type::reference);
        if (points || (result && result->has_referents)) result = text_value(frame_.flatten(result));
        result = with_cleared(result, mapper->rules, hop);
      } else if (argument && mapper->kind == MapperKind::accepts) {
        const Value accepted = with_cleared(text_value(text_of(*argument)), mapper->rules, hop);
        const auto rule = static_cast<rules::Rule>(std::countr_zero(mapper->rules));
        if (accepted && accepted->has_holes)
          add_use({Use::sink, rule, frame_.site, instruction.callee.name, {accepted->text}});
      } else if (argument && mapper->kind == MapperKind::guards) {
        Parts parts = parts_of(result);
        Truth truth = parts.truth ? *parts.truth : Truth();
        for (const Path place : object_of(*argument))
          truth.when[1].facts.push_back({place, frame_.peek(place), nullptr, mapper->rules, hop});
        parts.truth = std::make_shared<Truth>(std::move(truth));
        result = make_value(std::move(parts));
      } else if (argument) {
        for (const Path place : object_of(*argument))
          frame_.refine({place}, with_cleared(frame_.read(place), mapper->rules, hop));
      }
    }
  }
  return result;
}

Value Interpreter::apply_sources(const ir::Instruction& instruction, const Behaviour& behaviour, Terms& arguments,
                                 Value result) {
  const ir::Callee& callee = instruction.callee;
  const ir::Name name =
      callee.alias != ir::Name() && ir::text_of(callee.name).starts_with("untyped::") ? callee.alias : callee.name;
  for (const rules::Source* source : behaviour.sources) {
    if (source->kind != rules::SourceKind::function) continue;
    const Value text = solver_.source_value(frame_.site, *source, name);
    for (const int position : source->positions) {
      if (Term* argument = at_position(instruction, arguments, position))
        store(object_of(*argument), text, /*weak=*/true);
      // A number may be a character, as from getchar(). It counts as text only once it is made one.
      const bool may_be_text = callee.result.shape != ir::Shape::none && !callee.result.is(ir::Type::boolean);
      if (position == rules::returned && may_be_text) result = join(result, text);
    }
  }
  const rules::Source* by_type = solver_.catalog.source(rules::SourceKind::type, callee.result.name);
  return by_type ? join(result, solver_.source_value(frame_.site, *by_type, name)) : result;
}

/// A function that Weir cannot follow, such as a hand-written parser, may still plainly be asked for a key.
Value Interpreter::apply_key_read(const ir::Instruction& instruction, const FunctionIds& callees, Terms& arguments,
                                  Value result) {
  const KeyRead* read = solver_.wiring.key_read(frame_.site);
  if (!read || instruction_ != &instruction || instruction.callee.is(ir::Callee::written) ||
      sounds_like_a_write(instruction.callee.name))
    return result;
  // A key that ends up in the result was text to it, as in an error message.
  const Text produced = frame_.flatten(result);
  const auto spells_key = [&](const Piece& piece) {
    return piece.kind == Piece::constant && piece.text().contains(ir::text_of(read->key));
  };
  if (!produced.empty() &&
      llvm::all_of(produced, [&](const Spelling& spelling) { return llvm::any_of(spelling, spells_key); }))
    return result;

  // With a tokeniser, the key is compared in place, and whatever is cut out of the text next may be its value.
  const bool only_compares =
      instruction.callee.result.shape == ir::Shape::number && read->key_operand + 1 == arguments.size();
  if (read->source && only_compares && !callees.empty() && read->key_operand > 1 &&
      arguments[0].type.shape == ir::Shape::c_string)
    mark_document(arguments[0], solver_.source_value(frame_.site, *read->source, read->key));

  const Text document = text_of(arguments[read->document_operand]);
  if (!is_open(document)) return result;
  Value source;
  if (read->source) source = solver_.source_value(frame_.site, *read->source, read->key);
  const auto picked = [&](const Value& value) {
    if (source) return solver_.has_exact_source(frame_.flatten(value)) ? value : join(value, source);
    if (callees.empty() && !instruction.callee.is(ir::Callee::guessed)) return value;
    return change_holes(value, [&](Piece& hole) {
      if (hole.argument == read->key || !hole.loose) return;
      hole.argument = read->key;
      frame_.pick(hole);
    });
  };
  for (Term& later : llvm::drop_begin(arguments, std::max(read->key_operand, read->document_operand) + 1)) {
    if (later.type.is(ir::Type::writable) && !is_scalar(later.type))
      frame_.write(object_of(later), picked(frame_.read(object_of(later))));
  }
  return is_scalar(instruction.callee.result) ? result : picked(result);
}

void Interpreter::note_check(const ir::Instruction& instruction, const Terms& arguments) {
  const ir::Callee& callee = instruction.callee;
  if (callee.result.shape != ir::Shape::number || callee.result.is(ir::Type::reference)) return;
  const bool tests = callee.is(ir::Callee::library) ? solver_.catalog.behaviour(instruction).uses(rules::Verb::search)
                                                    : callee.result.is(ir::Type::boolean);
  if (!tests) return;
  for (const Term& argument : arguments) {
    if (argument.type.is(ir::Type::own)) continue;
    Text text = text_of(argument);
    for_each_hole(text, [&](const Piece& hole) {
      if (hole.trace) solver_.checks.emplace(hole.trace, std::pair(frame_.site, callee.name));
    });
  }
}

}  // namespace weir::flow
