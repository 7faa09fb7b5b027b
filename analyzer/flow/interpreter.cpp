#include "analyzer/flow/interpreter.hpp"

namespace weir::flow {
namespace {

using Kind = ir::Operand::Kind;
using ir::Op;

/// After this many passes over a block, joins into it keep only what is new.
constexpr unsigned passes_before_widening = 2, max_passes = 40;
/// An object that a function changes in more ways than this is treated as shared state, by its fields.
constexpr std::uint32_t max_tracked_size = 150;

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

}  // namespace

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
      if (const rules::Source* key = condition->truth->when[outcome].key) taint_reads(code_.blocks[next], *key);
      frame_.drop_temporaries(lasts_);
    }
    reach(next, std::move(frame_.state));
  }
}

/// A parser that compares each key, instead of looking one up, reads the value in the branch that the match leads to.
void Interpreter::taint_reads(const ir::Block& branch, const rules::Source& key) {
  const Value source = solver_.source_value(frame_.site, key, ir::intern(key.names[0].name));
  for (const ir::Instruction& instruction : branch.instructions) {
    for (const ir::Operand& operand : instruction.operands) {
      if (!operand.has_place() || operand.place.global || !lasts_[operand.place.variable] || is_scalar(operand.type) ||
          operand.type.is(ir::Type::own))
        continue;
      Term read = term(operand);
      if (is_open(text_of(read))) mark_document(read, source);
    }
  }
}

}  // namespace weir::flow
