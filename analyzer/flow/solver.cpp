#include "analyzer/flow/solver.hpp"

#include <llvm/Support/SaveAndRestore.h>

#include "analyzer/flow/interpreter.hpp"

namespace weir::flow {
namespace {

/// A recursive function whose summary grows more often than this loses detail.
constexpr unsigned max_growths = 10;
constexpr unsigned max_specialisation_depth = 8, max_early_depth = 100;
constexpr std::size_t max_specialisations = 2000;
/// What a function may spend at each detail, and then a whole cycle of them. A billion units take about a second.
constexpr std::int64_t work_per_function = 4'000'000, work_per_instruction = 40'000;
constexpr std::int64_t work_per_cycle = 200'000'000, work_per_member = 400'000;

Detail less_than(Detail detail) { return detail == Detail::full ? Detail::by_field : Detail::unordered; }

}  // namespace

Solver::Solver(const Program& program, Catalog& catalog, const Wiring& wiring, Detail detail)
    : program(program), catalog(catalog), wiring(wiring), progress_(program.size()) {
  for (FunctionId function = 0; function < program.size(); ++function) set_detail(function, detail);
}

void Solver::set_detail(FunctionId function, Detail detail) {
  std::int64_t work = work_per_function;
  for (const ir::Block& block : program.function(function).blocks)
    work += work_per_instruction * std::ssize(block.instructions);
  Progress& progress = progress_[function];
  progress.detail = detail;
  progress.specialisations.clear();
  progress.budget = detail == Detail::unordered ? Budget::unlimited : work;
  progress.special_budget = detail == Detail::unordered ? 0 : 4 * work;
  if (detail != Detail::full) widened.insert(function);
}

void Solver::run() {
  const std::vector<FunctionIds> components = wiring.components();
  for (const auto& [index, component] : llvm::enumerate(components)) {
    for (const FunctionId function : component) progress_[function].component = index;
  }
  for (; component_ < components.size(); ++component_) solve(components[component_]);
  for (const FunctionIds& component : components) {
    if (llvm::any_of(component, [&](FunctionId function) { return progress_[function].called; })) continue;
    for (const FunctionId function : component)
      Interpreter(*this, function, {}, Detail::full).call_from_outside(*progress_[function].summary);
  }
}

void Solver::solve(const FunctionIds& component) {
  struct History {
    llvm::DenseSet<std::size_t> contents;
    unsigned growths = 0;
  };
  llvm::DenseMap<FunctionId, History> histories;
  const std::int64_t allowance = work_per_cycle + (work_per_member * std::ssize(component));
  std::int64_t spent_before = Budget::spent();
  Detail most = Detail::full;
  for (llvm::SmallDenseSet<FunctionId> stale(component.begin(), component.end()); !stale.empty();) {
    for (const FunctionId function : component) {
      if (Budget::spent() - spent_before > allowance && most != Detail::unordered) {
        // A little detail in a tangle of calls costs much and is worth little, so all of it starts again.
        most = less_than(most);
        for (const FunctionId member : component) {
          set_detail(member, std::max(most, progress_[member].detail));
          progress_[member].summary = nullptr;
          stale.insert(member);
        }
        histories.clear();
        spent_before = Budget::spent();
        break;
      }
      if (!stale.erase(function)) continue;
      analyse(current_ = function);
      Progress& progress = progress_[function];
      if (component.size() == 1 && progress.readers.empty()) return;
      History& history = histories[function];
      progress.specialisations.clear();
      if (!progress.summary->add_contents(history.contents)) continue;
      if (++history.growths % max_growths == 0) set_detail(function, less_than(progress.detail));
      stale.insert(progress.readers.begin(), progress.readers.end());
    }
  }
}

void Solver::analyse(FunctionId function) {
  Progress& progress = progress_[function];
  while (true) {
    try {
      const Budget budget(progress.budget);
      progress.summary = std::make_shared<Summary>(Interpreter(*this, function, {}, progress.detail).run());
      return;
    } catch (const OverBudget&) {
      set_detail(function, less_than(progress.detail));
    }
  }
}

std::shared_ptr<const Summary> Solver::summary(FunctionId function) {
  Progress& progress = progress_[function];
  if (progress.component == component_) {
    progress.readers.insert(current_);
    return progress.summary;
  }
  progress.called = true;
  // A function that is called by name, as a hook or a slot is, may come later in the order.
  if (!progress.summary && !progress.is_early && early_depth_ < max_early_depth) {
    const llvm::SaveAndRestore deeper(early_depth_, early_depth_ + 1);
    progress.is_early = true;
    analyse(function);
  }
  return progress.summary;
}

std::shared_ptr<const Summary> Solver::specialised(FunctionId function, const Bindings& bindings) {
  llvm::hash_code key = 0;
  for (const auto& [input, value] : bindings) {
    key = llvm::hash_combine(key, input, hash_of(value->text), value->number.value_or(0));
    for (const Target target : value->targets) key = llvm::hash_combine(key, target.kind, target.id);
  }
  Progress& progress = progress_[function];
  auto& known = progress.specialisations;
  if (const auto found = known.find(key); found != known.end()) return found->second;
  if (known.size() == max_specialisations || depth_ == max_specialisation_depth || progress.special_budget <= 0)
    return progress.summary;
  // A recursive call with the same constants gets the general summary.
  known[key] = progress.summary;
  try {
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    const Budget budget(progress.special_budget);
    return known[key] = std::make_shared<Summary>(Interpreter(*this, function, bindings, progress.detail).run());
  } catch (const OverBudget&) {
    widened.insert(function);
    return progress.summary;
  }
}

bool Solver::has_exact_source(const Text& text) const {
  return has_piece(text, [&](const Piece& piece) {
    return piece.kind == Piece::source && origins[piece.id].source->kind != rules::SourceKind::holder;
  });
}

Value Solver::source_value(Site site, const rules::Source& source, ir::Name subject) {
  const auto [entry, added] = origin_ids_.try_emplace({site, &source}, origins.size());
  if (added) origins.push_back({site, &source});
  return text_value(
      {{{.kind = Piece::source, .id = entry->second, .trace = then(0, {TraceStep::Kind::source, site, subject})}}});
}

const ir::Instruction& Solver::as_direct_call(const ir::Instruction& call, ir::Name function,
                                              std::optional<std::size_t> arguments) {
  const auto [entry, added] = direct_calls_.try_emplace({&call, function}, call);
  ir::Instruction& direct = entry->second;
  if (!added) return direct;
  direct.operands.erase(call.callee.is(ir::Callee::indirect) ? direct.operands.end() - 1 : direct.operands.begin());
  if (arguments) direct.operands.assign(*arguments, {});
  direct.callee = {.name = function, .flags = ir::Callee::library, .result = call.callee.result};
  return direct;
}

void Solver::finish(Use use) {
  llvm::hash_code hash = llvm::hash_combine(use.kind, use.rule, use.site);
  for (const Text& text : use.texts) hash = llvm::hash_combine(hash, hash_of(text));
  if (finished_uses_.insert(hash).second) uses.push_back(std::move(use));
}

void Solver::finish(Path place, const Value& value) {
  // A function that reads a field and writes it back adds nothing.
  if (value && value->size == 2 && value->copies.size() == 1 && value->copies[0].id == place) return;
  if (node_of(place).kind != Root::world) stores[place] = join(stores[place], value);
}

}  // namespace weir::flow
