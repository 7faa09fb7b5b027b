#include "analyzer/flow/interpreter.hpp"

namespace weir::flow {
namespace {

using Kind = ir::Operand::Kind;
using ir::Op;

/// After this many passes over a block, joins into it keep only what is new.
constexpr unsigned passes_before_widening = 2, max_passes = 40;
/// An object that a function changes in more ways than this is treated as shared state, by its fields.
constexpr std::uint32_t max_tracked_size = 150;
constexpr std::uint32_t max_known_index = 64;
constexpr std::uint32_t first_scratch_cell = 1U << 31U;

/// Blocks in an order in which a loop's head comes before its body.
std::vector<std::uint32_t> block_order(const ir::Function& code) {
  std::vector<std::uint32_t> order;
  std::vector<bool> seen(code.blocks.size());
  seen[ir::entry_block] = true;
  for (std::vector<std::pair<std::uint32_t, std::uint32_t>> path{{ir::entry_block, 0}}; !path.empty();) {
    const auto& successors = code.blocks[path.back().first].successors;
    if (path.back().second == successors.size()) {
      order.push_back(path.back().first);
      path.pop_back();
      continue;
    }
    // The exit of a loop is its last successor, and should come after the body.
    const std::uint32_t next = successors[successors.size() - ++path.back().second];
    if (!seen[next]) path.emplace_back(next, 0);
    seen[next] = true;
  }
  std::ranges::reverse(order);
  return order;
}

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

Interpreter::Interpreter(Solver& solver, FunctionId function, Bindings bindings, Detail detail)
    : solver_(solver),
      function_(function),
      code_(solver.program.function(function)),
      bindings_(std::move(bindings)),
      messages_(solver.wiring.messages_in(code_.position.file)),
      frame_(function, detail) {
  for (const auto& binding : bindings_) {
    if (const auto key = only_constant(binding.second->text)) frame_.callers_keys.push_back(*key);
  }
}

void Interpreter::survey_variables() {
  constexpr std::uint32_t unused = ~0U;
  std::vector<std::uint32_t> home(code_.variables.size(), unused);
  lasts_.assign(code_.variables.size() + 1, false);
  lasts_.back() = true;
  std::fill_n(lasts_.begin(), ir::first_parameter + code_.parameter_count, true);
  private_.assign(code_.variables.size(), true);
  for (const auto& [index, block] : llvm::enumerate(code_.blocks)) {
    const auto use = [&](const ir::Place& place) {
      if (place.global) return;
      const std::uint32_t before = std::exchange(home[place.variable], index);
      if (before != unused && before != index) lasts_[place.variable] = true;
    };
    use({block.condition});
    for (const ir::Instruction& instruction : block.instructions) {
      use(instruction.target);
      catches_ |= instruction.op == Op::copy && !instruction.target.global &&
                  instruction.target.variable == ir::exception_variable;
      for (const ir::Operand& operand : instruction.operands) {
        if (operand.has_place()) use(operand.place);
        if (operand.kind == Kind::address && !operand.place.global && operand.place.steps.empty())
          private_[operand.place.variable] = false;
      }
    }
  }
}

Summary Interpreter::run() {
  survey_variables();
  for (std::uint32_t variable = 0; frame_.detail == Detail::unordered && variable < lasts_.size(); ++variable) {
    if (lasts_[variable]) frame_.share(root_path(Root::local, variable, function_));
  }
  while (true) {
    frame_.must_restart = false;
    run_blocks();
    if (frame_.must_restart) continue;
    Summary summary = summarise(returned_, state_without_return());
    if (frame_.must_restart) continue;
    collect_outputs(summary, /*has_caller=*/true);
    return summary;
  }
}

void Interpreter::enter() {
  frame_.state = State();
  frame_.site = solver_.program.site_of(function_);
  frame_.stores = &outputs_.back().stores;
  for (std::uint32_t index = 0; index < code_.parameter_count; ++index) {
    const ir::Variable& parameter = code_.parameter(index);
    const bool receiver = index == 0 && code_.is(ir::Function::method);
    const Trace trace = receiver ? 0 : then(0, {TraceStep::Kind::parameter, frame_.site, parameter.name});
    Value value = copy_of(root_path(Root::parameter, index, function_), trace);
    if (frame_.detail == Detail::full && solver_.untracked.contains({function_, index}))
      frame_.escape(std::exchange(value, copy_of(world_path)));
    if (const rules::Source* source = solver_.wiring.source_parameter(function_, index)) {
      value = join(parameter.type.is(ir::Type::writable) ? value : nullptr,
                   solver_.source_value(frame_.site, *source, parameter.name));
    }
    frame_.write({frame_.local(ir::first_parameter + index)}, value);
  }
}

void Interpreter::run_blocks() {
  const std::vector<std::uint32_t> order = block_order(code_);
  std::vector<std::uint32_t> rank(code_.blocks.size()), passes(code_.blocks.size());
  for (const auto& [position, block] : llvm::enumerate(order)) rank[block] = position;
  std::vector<Site> first_site;
  first_site.reserve(code_.blocks.size());
  Site site = solver_.program.site_of(function_);
  for (const ir::Block& block : code_.blocks)
    first_site.push_back(std::exchange(site, site + block.instructions.size()));

  entering_.assign(code_.blocks.size(), std::nullopt);
  outputs_.assign(code_.blocks.size() + 1, {});
  returned_.reset();
  enter();
  entering_[ir::entry_block] = std::move(frame_.state);
  for (std::set<std::uint32_t> pending{0}; !pending.empty();) {
    const std::uint32_t block = order[pending.extract(pending.begin()).value()];
    ++passes[block];
    frame_.state = *entering_[block];
    Budget::spend(8 * frame_.state.objects.size());
    output_ = &(outputs_[block] = {});
    frame_.stores = &output_->stores;
    frame_.site = first_site[block];
    unwinding_ = false;
    for (const ir::Instruction& instruction : code_.blocks[block].instructions) {
      ++frame_.site;
      scratch_count_ = 0;
      execute(instruction);
      if (instruction.op == Op::call && give_up_large_objects()) return;
    }
    if (block == ir::return_block) returned_ = frame_.state;
    follow_edges(block, [&](std::uint32_t next, State state) {
      if (!entering_[next]) {
        entering_[next] = std::move(state);
      } else if (!entering_[next]->join_with(state, passes[next] >= passes_before_widening)) {
        return;
      }
      if (passes[next] >= max_passes && frame_.detail != Detail::unordered) throw OverBudget();
      pending.insert(rank[next]);
    });
  }
}

bool Interpreter::give_up_large_objects() {
  if (frame_.detail != Detail::full) return false;
  llvm::SmallDenseMap<std::uint32_t, std::uint32_t> sizes;
  for (const auto& [object, value] : frame_.state.objects) {
    const PathNode node = node_of(object);
    if (node.kind == Root::parameter && value && !value->is_document) sizes[node.first] += value->size;
  }
  bool gave_up = false;
  for (const auto& [index, size] : sizes) {
    const ir::Type& type = code_.parameter(index).type;
    const bool is_object = type.is(ir::Type::own) && (type.is_pointer() || type.is(ir::Type::reference));
    if (size > max_tracked_size && is_object) gave_up |= solver_.untracked.insert({function_, index}).second;
  }
  frame_.must_restart |= gave_up;
  return gave_up;
}

void Interpreter::follow_edges(std::uint32_t block, llvm::function_ref<void(std::uint32_t, State)> reach) {
  const ir::Block& code = code_.blocks[block];
  // Inside a `try`, a statement that makes a call ends with its handler as the first of two ways on.
  const bool has_handler = catches_ && !code.condition && code.successors.size() == 2;
  if (unwinding_ && (has_handler || !catches_))
    return reach(has_handler ? code.successors[0] : ir::throw_block, std::move(frame_.state));
  const Value condition = code.condition ? frame_.peek(frame_.local(code.condition)) : nullptr;
  const bool is_flag = code.condition && code_.variables[code.condition].type.shape == ir::Shape::number;
  const Value decided = is_flag ? known(condition) : condition;
  const bool has_facts = condition && condition->truth;
  if (!has_facts) frame_.drop_temporaries(lasts_);
  const State before = code.successors.size() > 1 ? frame_.state : State();
  for (const auto& [index, next] : llvm::enumerate(code.successors)) {
    const bool outcome = index == 0;
    if (index > 0) frame_.state = before;
    if (decided && decided->number && (*decided->number != 0) != outcome) continue;
    if (has_facts) {
      assume(condition->truth->when[outcome]);
      if (const ir::Name label = condition->truth->when[outcome].label; label != ir::Name())
        solver_.labels.try_emplace({function_, next}, label);
      frame_.drop_temporaries(lasts_);
    }
    reach(next, std::move(frame_.state));
  }
}

void Interpreter::assume(const Truth::Outcome& outcome) {
  for (const Fact& fact : outcome.facts) assume(fact);
}

void Interpreter::assume(const Fact& fact) {
  const Value now = frame_.peek(fact.place);
  // The branch in which it was proved may have been joined in since.
  if (!has_no_new_hole(now, join(fact.seen, fact.equal_to))) return;
  frame_.refine({fact.place},
                fact.equal_to ? fact.equal_to : with_cleared(frame_.read(fact.place), fact.cleared, fact.mapper));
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
  if (before && has_piece(before->text, [](const Piece& piece) { return piece.kind == Piece::source; })) return places;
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
  return instruction.operands[0].type.is(ir::Type::boolean) ? left : unknown_value();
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
      // A flag that is set here proves what the way here does.
      if (operands[0].kind == Kind::number && operands[0].type.shape == ir::Shape::number &&
          instruction.target.steps.empty()) {
        Truth truth;
        truth.when[operands[0].number != 0].facts = frame_.state.proved;
        truth.when[operands[0].number == 0].possible = false;
        result = make_value({.number = operands[0].number, .truth = std::make_shared<Truth>(std::move(truth))});
      }
      return assign(instruction.target, result, operands[0].type, instruction.op == Op::merge);
    case Op::mark:
      return frame_.write(resolve(instruction.target, false), evaluate(operands[0]), /*weak=*/true);
    case Op::lifetime:
      return outlive(instruction);
    case Op::less: {
      const Value left = evaluate(operands[0]), right = evaluate(operands[1]);
      result =
          left && right && left->number && right->number ? number_value(left->number < right->number) : unknown_value();
      break;
    }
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
