// Calls to functions that have a body: directly, virtually, or through something stored.
#include <llvm/Support/SaveAndRestore.h>

#include "analyzer/flow/allocators.hpp"
#include "analyzer/flow/interpreter.hpp"
#include "analyzer/flow/substitution.hpp"

namespace weir::flow {

/// From a callee's point of view to its caller's.
class CallSubstitution final : public Substitution {
 public:
  CallSubstitution(Interpreter& caller, FunctionId callee, const std::vector<Paths>& parameters)
      : Substitution(caller.frame_),
        frame_(caller.frame_),
        callee_(callee),
        parameters_(parameters),
        name_(caller.solver_.program.function(callee).name) {}

  struct Write {
    Paths places;
    Value value;
    bool weak = false;
    /// The object that the callee took it to be in.
    Path object = 0;
  };

  /// A summary takes its inputs to be distinct objects. Where this caller's are not, a write may come before a read.
  std::vector<Write> aliased(llvm::ArrayRef<Write> writes) {
    llvm::SmallDenseMap<Path, llvm::SmallVector<std::pair<Path, const Write*>, 1>> by_object;
    for (const Write& write : writes) {
      if (!write.value || !(write.value->has_holes || write.value->has_referents)) continue;
      for (const Path place : write.places) by_object[node_of(place).object].emplace_back(place, &write);
    }
    if (by_object.empty()) return {};
    std::set<const Write*> found;
    for (const Path input : inputs_read()) {
      for (const Path read : places(input)) {
        const auto others = by_object.find(node_of(read).object);
        if (others == by_object.end()) continue;
        Budget::spend(4 * others->second.size());
        for (const auto& [written, write] : others->second) {
          if (write->object != node_of(input).object && (is_beneath(read, written) || is_beneath(written, read)))
            found.insert(write);
        }
      }
    }
    std::vector<Write> result;
    result.reserve(found.size());
    for (const Write* write : found) result.push_back(*write);
    return result;
  }

  /// The smallest writes that turn what was at `path` into `value`.
  void add_writes(Path path, const Value& value, std::vector<Write>& writes) {
    const Path object = node_of(path).object;
    const auto is_unchanged = [&](const Piece& copy) { return copy.id == path && copy.cleared == 0; };
    if (!value || llvm::none_of(value->copies, is_unchanged))
      return writes.push_back({places(path), this->value(value), false, object});
    Parts added = *value;
    added.fields.clear();
    llvm::erase_if(added.copies, is_unchanged);
    if (const Value more = make_value(std::move(added)))
      writes.push_back({places(path), this->value(more), true, object});
    for (const auto& [selector, field] : value->fields) {
      if (selector.is_weak()) writes.push_back({frame_.step(places(path), selector), this->value(field), true, object});
    }
    for (const auto& [selector, field] : value->fields) {
      if (!selector.is_weak()) add_writes(extend(path, selector), field, writes);
    }
  }

 private:
  std::optional<Paths> root(Path root) override {
    const PathNode node = node_of(root);
    if (node.shared()) return std::nullopt;
    if (node.kind != Root::parameter) return Paths{frame_.cell(frame_.site, root)};
    return node.second == callee_ && node.first < parameters_.size() ? parameters_[node.first] : Paths{world_path};
  }

  std::optional<Hop> crossing(const Piece& /*input*/) override {
    return Hop{TraceStep::Kind::call, frame_.site, name_};
  }
  void pick(Piece& hole) override { frame_.pick(hole); }

  void carry(Piece& piece) override {
    if (piece.kind == Piece::token) piece.id = token_in_caller(piece.id, frame_.site);
    if (piece.entry == picked_by_caller) frame_.pick(piece);
  }

  Frame& frame_;
  FunctionId callee_;
  const std::vector<Paths>& parameters_;
  ir::Name name_;
};

namespace {

/// What of a value can choose a more exact summary: constant text, a number, or what it calls.
Value as_binding(const Value& value) {
  if (!value || !value->copies.empty()) return nullptr;
  if (!value->targets.empty()) return make_value({.targets = value->targets});
  if (value->number) return number_value(*value->number);
  constexpr std::size_t max_key_bytes = 100;
  const auto constant = value->has_only_slots() ? only_constant(value->text) : std::nullopt;
  return constant && ir::text_of(*constant).size() <= max_key_bytes ? text_value(value->text) : nullptr;
}

/// Reading a protocol's key marks the place as a source, and one place is enough. A lookup's shared "not found" value
/// would pass the mark on to every other document.
Paths places_to_write(const Solver& solver, const CallSubstitution::Write& write) {
  const auto is_global = [](Path place) { return node_of(place).kind == Root::global; };
  if (llvm::none_of(write.places, is_global) || llvm::all_of(write.places, is_global)) return write.places;
  const auto is_other_hole = [&](const Piece& piece) {
    if (piece.kind != Piece::source) return piece.is_hole();
    return !llvm::is_contained(
        llvm::map_range(solver.origins[piece.id].source->names, std::mem_fn(&rules::Signature::name)),
        ir::text_of(node_of(write.places[0]).key));
  };
  const Text text = own_text(write.value);
  Paths places = write.places;
  if (has_hole(text) && !has_piece(text, is_other_hole)) llvm::erase_if(places, is_global);
  return places;
}

bool has_own_object(const ir::Function& code) {
  return code.is(ir::Function::call_operator) && code.is(ir::Function::method);
}

bool shapes_agree(const ir::Function& code, const Terms& arguments) {
  for (const auto& [index, argument] : llvm::enumerate(arguments)) {
    if (index + has_own_object(code) >= code.parameter_count) break;
    const ir::Type& wanted = code.parameter(index + has_own_object(code)).type;
    const bool is_number = wanted.shape == ir::Shape::number && !wanted.is(ir::Type::boolean);
    if (is_number && argument.type.is_pointer()) return false;
    if (wanted.is(ir::Type::own) && argument.type.shape == ir::Shape::object && !argument.type.is(ir::Type::own) &&
        argument.type.inner == ir::Name() && wanted.is(ir::Type::writable)) {
      return false;
    }
  }
  return true;
}

}  // namespace

Path signal_place(llvm::StringRef signal) {
  return root_path(Root::global, static_cast<std::uint32_t>(ir::intern(signal)), 1);
}

void Interpreter::call(const ir::Instruction& instruction) {
  const ir::Callee& callee = instruction.callee;
  Terms arguments;
  for (const auto& [index, operand] : llvm::enumerate(instruction.operands)) {
    arguments.push_back(term(operand, index == 0 && callee.is(ir::Callee::method)));
    arguments.back().operand = index;
  }
  Value result;
  if (callee.is(ir::Callee::indirect)) {
    const Term callable = arguments.pop_back_val();
    result = call_value(callable, std::move(arguments), /*exact=*/true, callee.result);
  } else {
    result = call_named(instruction, arguments);
  }
  if (callee.result.shape != ir::Shape::none) assign(instruction.target, result, callee.result);
}

Value Interpreter::call_named(const ir::Instruction& instruction, Terms& arguments) {
  const ir::Callee& callee = instruction.callee;
  const Behaviour& behaviour = solver_.catalog.behaviour(instruction);
  FunctionIds callees = solver_.program.callees(instruction, function_);
  // By name alone, `text.size()` would be any class's `size`.
  if (callee.is(ir::Callee::guessed) && callee.is(ir::Callee::method) && behaviour.model &&
      !instruction.operands[0].type.is(ir::Type::own)) {
    callees.clear();
  }
  const bool in_library =
      callee.is(ir::Callee::library) && (callee.is(ir::Callee::virtual_) || callee.is(ir::Callee::guessed));
  if (callee.is(ir::Callee::virtual_) && !callees.empty()) callees = narrow(callees, arguments[0]);

  apply_sinks(instruction, behaviour, arguments, !callees.empty() && !in_library);
  if (!messages_.empty() && may_send(instruction, behaviour)) apply_message_sinks(instruction, arguments);
  if (behaviour.mappers.empty()) note_check(instruction, arguments);
  Value result;
  {
    rules::RuleSet answered = 0;
    for (const rules::Mapper* mapper : behaviour.mappers) answered |= mapper->rules;
    const llvm::SaveAndRestore inside(inside_mapper_, answered);
    for (const FunctionId each : callees)
      result = join(result, call_own(each, arguments, callees.size() > 1 || in_library, callee.result));
  }
  // An override that Weir has not seen may return another number.
  if (callee.is(ir::Callee::virtual_) && result && result->number) result = unknown_value();
  if (callees.empty() || in_library) {
    result = join(result, behaviour.model ? run_model(*this, *behaviour.model, instruction, arguments)
                                          : call_unknown(*this, instruction, arguments));
  }
  if (!callees.empty() || !behaviour.model) result = apply_key_read(instruction, callees, arguments, result);
  return apply_mappers(instruction, behaviour, arguments, apply_sources(instruction, behaviour, arguments, result));
}

/// When the destructor will run is not known, so if it hands anything on, its object is shared with it from the start.
void Interpreter::outlive(const ir::Instruction& lifetime) {
  for (const Target destructor : parts_of(evaluate(lifetime.operands[0])).targets) {
    const auto summary = destructor.kind == Target::function ? solver_.summary(destructor.id) : nullptr;
    if (!summary || (summary->uses.empty() && summary->stores.empty())) continue;
    const Paths object = resolve(lifetime.target, /*reading=*/false);
    frame_.escape(pointer_to(object));
    apply(destructor.id, *summary, {{scratch(pointer_to(object))}}, /*weak=*/true);
  }
}

FunctionIds Interpreter::narrow(const FunctionIds& callees, const Term& receiver) {
  if (callees.size() == 1) return callees;
  FunctionIds result;
  for (const Path place : receiver.at) {
    const Value object = known(frame_.peek(place));
    const auto is_class = [](Target target) { return target.kind == Target::class_; };
    if (!object || !object->copies.empty() || llvm::none_of(object->targets, is_class)) return callees;
    for (const Target target : llvm::make_filter_range(object->targets, is_class)) {
      for (const FunctionId id : solver_.program.dispatch(callees, target.id)) {
        if (!llvm::is_contained(result, id)) result.push_back(id);
      }
    }
  }
  return result.empty() ? callees : result;
}

Value Interpreter::call_own(FunctionId callee, Terms arguments, bool weak, const ir::Type& expected) {
  const std::shared_ptr<const Summary> summary = solver_.summary(callee);
  if (!summary) return nullptr;
  const ir::Function& code = solver_.program.function(callee);
  const Allocation allocation = summary->uses.empty() ? allocation_by(code) : Allocation::none;
  if (allocation == Allocation::frees) return nullptr;
  if (allocation == Allocation::makes) return pointer_to({scratch(nullptr)});
  if (allocation == Allocation::resizes) {
    Value block = pointer_to({scratch(nullptr)});
    for (const auto& [index, argument] : llvm::enumerate(llvm::ArrayRef(arguments).take_front(code.parameter_count))) {
      if (code.parameter(index).type.is(ir::Type::opaque)) block = join(block, value_of(argument));
    }
    return block;
  }
  if (code.is(ir::Function::variadic) && arguments.size() + 1 >= code.parameter_count) {
    Parts list;
    for (std::uint32_t index = 0; code.parameter_count - 1 + index < arguments.size(); ++index) {
      const Term& extra = arguments[code.parameter_count - 1 + index];
      list.set({Selector::index, index}, extra.type.shape == ir::Shape::number ? unknown_value() : value_of(extra));
    }
    arguments.resize(code.parameter_count - 1);
    arguments.push_back({.value = make_value(std::move(list))});
  }
  arguments.resize(code.parameter_count, {.value = unknown_value()});

  std::vector<Paths> parameters;
  for (const auto& [index, argument] : llvm::enumerate(arguments)) {
    const ir::Type& type = code.parameter(index).type;
    Paths at = place_of(argument);
    // A wrapper such as std::ref stands for what it points to.
    const bool wraps = argument.type.shape == ir::Shape::object && !argument.type.is(ir::Type::own) &&
                       argument.type.name != type.name && type.shape == ir::Shape::object &&
                       type.is(ir::Type::reference);
    if (wraps && !parts_of(frame_.peek(at)).referents.empty()) at = frame_.pointees(at);
    const bool by_address =
        type.is(ir::Type::reference) || (index == 0 && code.is(ir::Function::method) && type.is_pointer());
    parameters.push_back(by_address ? Paths{scratch(pointer_to(at))} : at);
  }
  Value result = apply(callee, *summary, parameters, weak);
  const bool is_only_callee =
      !weak && instruction_->callee.symbol == code.symbol && !instruction_->callee.is(ir::Callee::virtual_);
  unwinding_ |= is_only_callee && !summary->returns;
  if (code.variables[ir::result_variable].type.is(ir::Type::reference) && !expected.is(ir::Type::reference)) {
    result = frame_.read(frame_.pointees({scratch(result)}));
  }
  return result;
}

Value Interpreter::apply(FunctionId callee, const Summary& general, const std::vector<Paths>& parameters, bool weak) {
  const std::shared_ptr<const Summary> special = specialise(callee, general, parameters);
  // Each round takes text one step further between inputs that turn out to be one object.
  while (true) {
    if (const std::optional<Value> result = try_apply(callee, special ? *special : general, parameters, weak))
      return *result;
  }
}

std::shared_ptr<const Summary> Interpreter::specialise(FunctionId callee, const Summary& general,
                                                       const std::vector<Paths>& parameters) {
  if (general.wanted.empty()) return nullptr;
  CallSubstitution substitution(*this, callee, parameters);
  Bindings bindings;
  for (const Path input : general.wanted) {
    Paths places = substitution.places(input);
    // Constant text is often behind a pointer.
    if (!parts_of(frame_.peek(places)).referents.empty()) places = frame_.pointees(places);
    Value given = frame_.peek(places);
    if (given && given->text.size() == 1 && given->text[0].size() == 1 && given->text[0][0].kind == Piece::input &&
        !given->text[0][0].loose) {
      given = copy_of(given->text[0][0].id);
    }
    if (Value constant = as_binding(known(given))) bindings.emplace_back(input, std::move(constant));
  }
  return bindings.empty() ? nullptr : solver_.specialised(callee, bindings);
}

std::optional<Value> Interpreter::try_apply(FunctionId callee, const Summary& summary,
                                            const std::vector<Paths>& parameters, bool weak) {
  CallSubstitution substitution(*this, callee, parameters);
  // Everything is read before anything is written, since the summary speaks of the state at the call.
  for (const Use& use : summary.uses) add_use(substitution.use(use));
  std::vector<CallSubstitution::Write> writes;
  for (const auto& [object, value] : summary.effects) substitution.add_writes(object, value, writes);
  const std::size_t effects = writes.size();
  for (const auto& [cell, value] : summary.cells) {
    writes.push_back({substitution.places(cell), substitution.value(value), true});
    frame_.note_made_again(writes.back().places[0]);
  }
  if (summary.thrown)
    writes.push_back({{frame_.local(ir::exception_variable)}, substitution.value(summary.thrown), true});
  Stores stores;
  for (const auto& [place, value] : summary.stores) stores[place] = substitution.value(value);
  const Hop returned{TraceStep::Kind::returned, frame_.site, solver_.program.function(callee).name};
  for (CallSubstitution::Write& write : writes) write.value = with_hop(write.value, returned);
  Parts result = parts_of(with_hop(substitution.value(summary.result), returned));
  if (summary.truth) {
    Truth truth;
    for (std::size_t outcome = 0; outcome < std::size(truth.when); ++outcome) {
      for (const Fact& fact : summary.truth->when[outcome].facts) {
        if (std::optional<Fact> here = fact_in_caller(fact, callee, substitution))
          truth.when[outcome].facts.push_back(std::move(*here));
      }
    }
    result.truth = std::make_shared<Truth>(std::move(truth));
  }

  bool has_news = false;
  for (const CallSubstitution::Write& write : substitution.aliased(llvm::ArrayRef(writes).take_front(effects)))
    has_news |= frame_.add_holes(write.places, write.value);
  if (has_news) return std::nullopt;

  frame_.disturb(summary.written_globals, summary.waits);
  for (const auto& [index, write] : llvm::enumerate(writes)) {
    const bool is_weak = write.weak || (weak && index < effects) || write.places.size() > 1;
    frame_.write(places_to_write(solver_, write), write.value, is_weak);
  }
  for (const auto& [place, value] : stores)
    node_of(place).kind == Root::world ? frame_.escape(value) : frame_.publish(place, value);
  return make_value(std::move(result));
}

llvm::SmallVector<Target, 2> Interpreter::callables(Term& callable) {
  Value value = value_of(callable);
  if (value && value->targets.empty() && !value->referents.empty()) {
    callable.at = frame_.pointees(place_of(callable));
    value = value_of(callable);
  }
  value = known(value);
  llvm::SmallVector<Target, 2> targets;
  if (value)
    llvm::copy_if(value->targets, std::back_inserter(targets),
                  [](Target target) { return target.kind <= Target::external; });
  if ((targets.empty() || !value->copies.empty()) && callable.operand) {
    for (const Target target : solver_.wiring.callables(frame_.site, *callable.operand)) {
      if (!llvm::is_contained(targets, target)) targets.push_back(target);
    }
  }
  return targets;
}

Value Interpreter::call_value(Term callable, Terms arguments, bool exact, const ir::Type& expected) {
  const llvm::SmallVector<Target, 2> targets = callables(callable);
  const ir::Instruction& instruction = *instruction_;
  // Only a call that is written as one has the operands that a library function's rules count.
  const bool written_out = exact && arguments.size() + 1 == instruction.operands.size();
  Value result;
  bool called = false;
  for (const Target target : targets) {
    if (target.kind == Target::external) {
      const auto name = static_cast<ir::Name>(target.id);
      const ir::Instruction& direct =
          solver_.as_direct_call(instruction, name, written_out ? std::nullopt : std::optional(arguments.size()));
      if (!written_out && !solver_.catalog.behaviour(direct).reaches_a_sink()) {
        // As with `::toupper` handed to an algorithm.
        for (const Term& argument : arguments) result = join(result, text_value(loosen(text_of(argument))));
        continue;
      }
      result = join(result, call_named(direct, arguments));
      called = true;
      continue;
    }
    const ir::Function& code = solver_.program.function(target.id);
    if (exact && !(accepts(code, arguments.size()) && shapes_agree(code, arguments))) continue;
    Terms given = arguments;
    // What a library hands back as a pointer to one of the project's objects is that object, not text.
    for (std::uint32_t index = has_own_object(code);
         !exact && index < std::min<std::size_t>(code.parameter_count, given.size() + has_own_object(code)); ++index) {
      Term& argument = given[index - has_own_object(code)];
      const ir::Type& type = code.parameter(index).type;
      if (!type.is(ir::Type::own) || !type.is_pointer() || !argument.at.empty() || !argument.value) continue;
      Parts pointer = *argument.value;
      pointer.text.clear();
      argument.value = make_value(std::move(pointer));
    }
    if (has_own_object(code)) {
      place_of(callable);
      given.insert(given.begin(), {.at = callable.at});
    } else if (code.is(ir::Function::method) && !given.empty() &&
               !(given[0].type.is(ir::Type::own) && given[0].type.shape == ir::Shape::object)) {
      given[0] = {.at = frame_.pointees(place_of(given[0]))};
    }
    result = join(result, call_own(target.id, std::move(given), /*weak=*/targets.size() > 1 || !exact, expected));
    called = true;
  }
  if (called || !exact) return result && result->number ? unknown_value() : result;

  const Value held = value_of(callable);
  if (!held || !held->has_holes) solver_.unresolved.try_emplace(frame_.site);
  Text text = unknown_text();
  for (const Term& argument : arguments) join_into(text, loosen(text_of(argument)));
  return expected.shape == ir::Shape::number ? unknown_value() : text_value(std::move(text));
}

}  // namespace weir::flow
