#include "analyzer/flow/model_run.hpp"

#include "analyzer/flow/formats.hpp"

namespace weir::flow {

using rules::Verb;

namespace {

Term of_text(Text text) { return {.value = text_value(std::move(text))}; }

/// The element, wherever a library's type may hold it. An optional is its value, and a map's element is a pair.
Value held_in(const ir::Type& type, Value element, const Value& other_text) {
  constexpr unsigned max_nesting = 3;
  const llvm::StringRef name = ir::last_part(ir::text_of(type.name));
  const bool may_have_pairs = type.nesting > 1 || name.contains_insensitive("map") || name == "pair" || name == "tuple";
  for (unsigned level = 0; level < std::min<unsigned>(type.nesting, max_nesting); ++level) {
    if (may_have_pairs) {
      Parts pair = parts_of(element);
      pair.set({Selector::index, 0}, level == 0 ? join(element, other_text) : element);
      pair.set({Selector::index, 1}, element);
      element = make_value(std::move(pair));
    }
    element = update(element, Selector{Selector::rest}, element, true);
  }
  return element;
}

/// `name` of `2name(int)`, which is how Qt's macros write a signal or a slot.
llvm::StringRef bare_name(llvm::StringRef text) { return text.ltrim("012").split('(').first; }

}  // namespace

Value run_model(Interpreter& interpreter, const rules::Model& model, const ir::Instruction& call, Terms& arguments) {
  return ModelRun(interpreter, call, arguments).run(model);
}

ModelRun::ModelRun(Interpreter& interpreter, const ir::Instruction& call, Terms& arguments)
    : interpreter_(interpreter),
      frame_(interpreter.frame_),
      call_(call),
      arguments_(arguments),
      has_receiver_(call.callee.is(ir::Callee::method)) {}

Value ModelRun::run(const rules::Model& model) {
  const ir::Type& type = call_.callee.result;
  result_.type = type;
  bool keeps_characters = false;
  for (const Effect& effect : model.effects) {
    if (effect.verb != Verb::give) {
      evaluate(effect);
      continue;
    }
    keeps_characters = effect.operands[0].verb == Verb::part || effect.operands[0].verb == Verb::hex;
    result_ = evaluate(effect.operands[0]);
  }
  if (result_.at.empty() && !result_.value && (model.effects.empty() || model.effects.back().verb != Verb::give)) {
    result_.value = unknown_value();
  }
  if (type.is(ir::Type::reference)) return pointer_to(place_of(result_));
  const Value value = interpreter_.value_of(result_);
  return type.shape == ir::Shape::number && !keeps_characters ? without_text(value) : value;
}

Value ModelRun::value_of(const Term& term) {
  Value value = interpreter_.value_of(term);
  if (term.type.shape != ir::Shape::number && !(value && value->number)) return value;
  return value && !value->number ? without_text(value) : term.type.is_pointer() ? nullptr : unknown_value();
}

std::optional<std::int64_t> ModelRun::number_in(const Term& term) {
  const Value value = interpreter_.value_of(term);
  return value ? value->number : std::nullopt;
}

Text ModelRun::known_text(const Term& term) {
  Text result;
  for (const Spelling& spelling : text_of(term)) {
    Text whole(1);
    for (const Piece& piece : spelling) {
      const Value known = piece.kind == Piece::input && !piece.loose ? interpreter_.known(copy_of(piece.id)) : nullptr;
      whole = concatenate(whole, known && !known->text.empty() ? known->text : Text{{piece}});
    }
    join_into(result, whole);
  }
  return result;
}

Terms ModelRun::evaluate_all(llvm::ArrayRef<Effect> effects) {
  Terms terms;
  for (const Effect& effect : effects) {
    if (effect.verb != Verb::arguments) {
      terms.push_back(evaluate(effect));
      continue;
    }
    for (int index = effect.number; index + has_receiver_ < std::ssize(arguments_); ++index) {
      terms.push_back(operand({Verb::argument, index}));
    }
  }
  return terms;
}

Term ModelRun::operand(const Effect& effect) {
  std::size_t index = 0;
  switch (effect.verb) {
    case Verb::unknown:
      return {.value = unknown_value()};
    case Verb::literal:
      return of_text(constant_text(effect.text));
    case Verb::number:
      return {.value = number_value(effect.number), .type = {ir::Shape::number}};
    case Verb::nth:
      return {.value = call_.callee.nth ? number_value(call_.callee.nth - 1) : unknown_value(),
              .type = {ir::Shape::number}};
    case Verb::standard_input:
      return {.at = {interpreter_.standard_input()}};
    case Verb::result:
      place_of(result_);
      return result_;
    case Verb::last:
      index = arguments_.size() - 1;
      break;
    case Verb::argument:
    case Verb::arguments:
      index = effect.number + has_receiver_;
      break;
    default:
      index = has_receiver_ ? 0 : arguments_.size();
  }
  if (index >= arguments_.size()) return {};
  Term term = arguments_[index];
  // What a library keeps in its base class must not be taken for the members that the project adds.
  if (term.type.is(ir::Type::base) && effect.verb != Verb::whole) {
    term.at = frame_.step(place_of(term), library_base());
  }
  return term;
}

Term ModelRun::evaluate(const Effect& effect) {
  if (effect.verb <= Verb::number) return operand(effect);
  if (effect.verb >= Verb::assign && effect.verb <= Verb::give) return statement(effect);
  Terms operands = evaluate_all(effect.operands);
  // `a1..` may stand for nothing.
  if (operands.size() < effect.operands.size() && effect.verb < Verb::text) operands.resize(effect.operands.size());
  if (operands.empty() && effect.verb != Verb::text && effect.verb != Verb::list) operands.emplace_back();
  switch (effect.verb) {
    case Verb::dereference:
      return {.at = frame_.pointees(place_of(operands[0])), .operand = operands[0].operand};
    case Verb::address:
      return {.value = pointer_to(place_of(operands[0])), .operand = operands[0].operand};
    case Verb::array:
      operands[0].type = {ir::Shape::pointer};
      return operands[0];
    case Verb::slot: {
      const Selector::Kind kind = effect.text.find("::") == std::string::npos ? Selector::slot : Selector::member;
      return {.at = frame_.step(place_of(operands[0]), Selector::named(kind, ir::intern(effect.text))),
              .operand = operands[0].operand};
    }
    case Verb::text:
    case Verb::chars:
    case Verb::mix:
    case Verb::either:
    case Verb::printf:
    case Verb::braces:
    case Verb::fill:
    case Verb::replace:
    case Verb::inserted:
    case Verb::hex:
    case Verb::token:
      return text_verb(effect.verb, operands);
    case Verb::call:
    case Verb::later:
    case Verb::connect:
    case Verb::method:
    case Verb::hook:
    case Verb::escape:
    case Verb::wait:
      return call_verb(effect.verb, operands);
    case Verb::equal:
    case Verb::differ:
    case Verb::among:
    case Verb::provided:
    case Verb::search:
      return test_verb(effect.verb, operands);
    case Verb::sink:
    case Verb::runs:
    case Verb::spawn:
    case Verb::write:
    case Verb::copy_file:
      return use_verb(effect.verb, operands);
    default:
      return container_verb(effect.verb, operands);
  }
}

Term ModelRun::statement(const Effect& effect) {
  const Term source = evaluate(effect.operands.back());
  Term target = evaluate(effect.operands[0]);
  // A slot in each of a program's nested maps, for keys that are constant, would make the solver many times slower.
  const bool notes_text =
      effect.verb == Verb::merge && effect.operands[0].verb == Verb::slot && effect.operands.back().verb == Verb::mix;
  if (notes_text && !(source.value && source.value->has_holes)) return target;
  if (effect.verb == Verb::append) {
    const Value added = interpreter_.noted(place_of(target), text_value(text_of(source)));
    frame_.write(frame_.step(target.at, {Selector::part}), added);
  } else {
    interpreter_.store(place_of(target), value_of(source), effect.verb == Verb::merge);
  }
  return target;
}

Term ModelRun::text_verb(Verb verb, Terms& operands) {
  const auto joined = [&](llvm::ArrayRef<Term> terms) {
    Text text(1);
    for (const Term& term : terms) {
      if (verb != Verb::chars || term.type.shape != ir::Shape::number) text = concatenate(text, text_of(term));
    }
    return text;
  };
  const auto rest = llvm::ArrayRef(operands).drop_front(!operands.empty());
  switch (verb) {
    case Verb::token:
      return of_text({{{.kind = Piece::token, .id = new_token(frame_.site)}}});
    case Verb::mix: {
      Text text = operands.size() > 1 ? unknown_text() : Text();
      for (const Term& term : operands) join_into(text, loosen(text_of(term)));
      Parts mixed{.text = text.empty() ? unknown_text() : text};
      if (!interpreter_.messages_.empty() && operands.size() == 1) {
        const Value document = value_of(operands[0]);
        if (document &&
            llvm::any_of(document->fields, [](const auto& field) { return field.first.kind == Selector::key; }))
          mixed.set(serialised_document(), document);
      }
      return {.value = make_value(std::move(mixed))};
    }
    case Verb::either: {
      Term result{.operand = operands[0].operand};
      for (const Term& term : operands) result.value = join(result.value, value_of(term));
      return result;
    }
    case Verb::fill: {
      Text text = text_of(operands[0]);
      for (const Term& term : rest) text = fill_numbered(text, text_of(term));
      return of_text(text);
    }
    case Verb::replace:
      return of_text(replace_all(text_of(operands[0]), text_of(operands[1]), text_of(operands[2])));
    case Verb::inserted: {
      Text text = joined({operands[2], operands[0]});
      if (number_in(operands[1]) != 0) join_into(text, joined({operands[0], operands[2]}));
      return of_text(text);
    }
    case Verb::hex:
      return of_text(number_in(operands[1]) == 16 ? loosen(text_of(operands[0])) : unknown_text());
    case Verb::printf:
    case Verb::braces: {
      const bool is_list = rest.size() == 1 && ir::text_of(rest[0].type.name).contains("va_list");
      const Paths list = is_list ? interpreter_.object_of(operands[1]) : Paths();
      const auto at = [&](std::size_t index, bool as_character) {
        if (is_list)
          return frame_.flatten(frame_.read(frame_.step(list, {Selector::index, static_cast<std::uint32_t>(index)})));
        if (index >= rest.size()) return joined(rest);
        return as_character ? loosen(frame_.flatten(interpreter_.value_of(rest[index]))) : text_of(rest[index]);
      };
      return of_text((verb == Verb::printf ? format_printf : format_braces)(text_of(operands[0]), {at, joined(rest)}));
    }
    default:
      Parts whole{.text = joined(operands)};
      for (const Term& term : interpreter_.messages_.empty() ? Terms() : operands) {
        if (Value document = select(value_of(term), serialised_document()); document && !document->fields.empty())
          whole.set(serialised_document(), document);
      }
      return {.value = make_value(std::move(whole))};
  }
}

Term ModelRun::call_verb(Verb verb, Terms& operands) {
  switch (verb) {
    case Verb::wait:
      frame_.disturb(0, /*waited=*/true);
      return {};
    case Verb::hook:
      hook(ir::text_of(only_constant(text_of(operands[0])).value_or(ir::Name())), operands[1], operands[2]);
      return operands[1];
    case Verb::connect:
      connect(operands);
      return {};
    case Verb::method: {
      const auto name = only_constant(text_of(operands[0]));
      if (!name) return operands[0];
      Parts parts;
      for (const FunctionId id : interpreter_.solver_.program.named(bare_name(ir::text_of(*name))))
        parts.targets.push_back({Target::function, id});
      if (parts.targets.empty())
        parts.targets = {{Target::external, static_cast<std::uint32_t>(ir::intern(bare_name(ir::text_of(*name))))}};
      return {.value = make_value(std::move(parts))};
    }
    default:
      if (verb != Verb::call) {
        for (const Term& term : operands) frame_.escape(value_of(term));
      }
      if (verb == Verb::escape) return {};
      // A model calls what it is given with exactly these arguments only where the call is the callable's own.
      const bool exact = verb == Verb::call && operands[0].operand == 0U && has_receiver_;
      return {.value = interpreter_.call_value(operands[0], {operands.begin() + 1, operands.end()}, exact,
                                               call_.callee.result)};
  }
}

void ModelRun::connect(Terms& operands) {
  Term slot = operands[1];
  const auto slots = interpreter_.callables(slot);
  const auto name_of = [&](Target target) {
    return ir::text_of(target.kind == Target::external ? static_cast<ir::Name>(target.id)
                                                       : interpreter_.solver_.program.function(target.id).name);
  };
  for (const Term& held : llvm::drop_begin(operands)) frame_.escape(value_of(held));
  for (const Target signal : interpreter_.callables(operands[0])) {
    constexpr std::uint32_t max_signal_arguments = 8;
    const Path place = signal_place(name_of(signal));
    for (const Target target : slots) {
      if (target.kind == Target::external) {
        frame_.publish(signal_place(name_of(target)), copy_of(place));
        continue;
      }
      const ir::Function& code = interpreter_.solver_.program.function(target.id);
      Terms given;
      if (code.is(ir::Function::method)) {
        const bool is_member = !code.is(ir::Function::call_operator) && operands.size() > 2;
        given.push_back({.at = is_member ? frame_.pointees(place_of(operands[2])) : place_of(slot)});
      }
      for (std::uint32_t index = 0; index < max_signal_arguments; ++index)
        given.push_back({.value = copy_of(extend(place, {Selector::index, index}))});
      interpreter_.call_own(target.id, std::move(given), /*weak=*/true, {});
    }
  }
}

/// Converts between a document and another type, by the project's own function if it has one.
void ModelRun::hook(llvm::StringRef name, Term& into, Term& from) {
  const Program& program = interpreter_.solver_.program;
  const bool reads = into.type.is(ir::Type::own) || into.type.inner != ir::Name();
  const ir::Type& own_side = reads ? into.type : from.type;
  for (const FunctionId id : program.converters(own_side)) {
    if (ir::last_part(ir::text_of(program.function(id).name)) != name) continue;
    const bool direct = own_side.is(ir::Type::own);
    const Term given{.at = direct ? place_of(from) : frame_.step(place_of(from), {Selector::any})};
    const Term made{.at = direct ? place_of(into) : Paths{interpreter_.scratch(nullptr)}};
    interpreter_.call_own(id, reads ? Terms{given, made} : Terms{made, given}, /*weak=*/false, {});
    if (!direct)
      frame_.write(place_of(into),
                   held_in(own_side, value_of(made), reads ? text_value(loosen(text_of(from))) : nullptr));
    return;
  }
  const bool copies = into.type.name == from.type.name && into.type.shape == ir::Shape::object;
  const Text text = into.type.shape == ir::Shape::number ? unknown_text() : text_of(from);
  interpreter_.store(place_of(into), copies ? value_of(from) : text_value(text));
}

Term ModelRun::use_verb(Verb verb, Terms& operands) {
  Use use{.site = frame_.site, .callee = call_.callee.name};
  use.kind = verb == Verb::sink    ? Use::sink
             : verb == Verb::runs  ? Use::runs
             : verb == Verb::spawn ? Use::spawn
             : verb == Verb::write ? Use::write
                                   : Use::copy;
  llvm::MutableArrayRef<Term> rest = operands;
  if (verb == Verb::sink || verb == Verb::runs)
    use.rule = static_cast<rules::Rule>(*rest.consume_front().value->number);
  for (const auto& [index, term] : llvm::enumerate(rest)) {
    if (verb == Verb::spawn && index >= 2) {
      add_words(term, use);
    } else {
      use.texts.push_back(text_of(term));
    }
  }
  if (verb == Verb::write && rest.size() == 2) interpreter_.apply_message_sinks(call_, rest.drop_front());
  use.texts.resize(std::max<std::size_t>(use.texts.size(), verb == Verb::sink || verb == Verb::runs ? 1 : 2));
  interpreter_.add_use(std::move(use));
  return {};
}

/// Adds one argument of a program, or a list of them.
void ModelRun::add_words(Term& words, Use& use) {
  const auto add = [&](const Text& word, bool any_number) {
    if (word.empty()) return;
    if (!use.open_ended) use.texts.emplace_back();
    join_into(use.texts.back(), word);
    use.open_ended |= any_number;
  };
  if (words.type.shape == ir::Shape::number) return;
  if (words.type.shape == ir::Shape::c_string) return add(text_of(words), false);
  Paths places = interpreter_.object_of(words);
  if (words.type.is_pointer()) {
    const PathNode first = node_of(places[0]);
    if (places.size() != 1 || first.depth == 0 || first.selector != Selector{Selector::index})
      return add(text_of(words), true);
    places = {first.parent};
  }
  Parts list = parts_of(frame_.read(places));
  if (list.fields.empty())
    return add(text_of(words), !list.copies.empty() || words.type.inner != ir::Name() ||
                                   ir::text_of(words.type.name).contains_insensitive("list") ||
                                   ir::text_of(words.type.name).contains("vector"));
  const bool ordered = list.text.empty() && list.copies.empty();
  std::erase_if(list.fields, [&](const auto& field) {
    if (field.first.kind != Selector::index || !ordered) return false;
    add(frame_.flatten(field.second), false);
    return true;
  });
  add(frame_.flatten(make_value(std::move(list))), true);
}

}  // namespace weir::flow
