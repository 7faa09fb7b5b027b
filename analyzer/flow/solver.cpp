#include "analyzer/flow/solver.hpp"

#include <llvm/Support/SaveAndRestore.h>

#include "analyzer/flow/interpreter.hpp"

namespace weir::flow {
namespace {

constexpr unsigned max_rounds = 12, max_specialisation_depth = 8;
constexpr std::size_t max_specialisations = 2000;

}  // namespace

Solver::Solver(const Program& program, Catalog& catalog, const Wiring& wiring)
    : program(program),
      catalog(catalog),
      wiring(wiring),
      summaries_(program.size()),
      called_(program.size()),
      component_of_(program.size()),
      specialisations_(program.size()) {}

void Solver::run() {
  const std::vector<FunctionIds> components = wiring.components();
  for (const auto& [index, component] : llvm::enumerate(components)) {
    for (const FunctionId function : component) component_of_[function] = index;
  }
  for (; component_ < components.size(); ++component_) solve(components[component_]);
  for (const FunctionIds& component : components) {
    if (llvm::any_of(component, [&](FunctionId function) { return called_[function]; })) continue;
    for (const FunctionId function : component)
      Interpreter(*this, function, {}).call_from_outside(*summaries_[function]);
  }
}

void Solver::solve(const FunctionIds& component) {
  std::vector<std::size_t> weights(component.size());
  for (unsigned round = 1;; ++round) {
    bool grew = false;
    recursed_ = false;
    for (const auto& [function, weight] : llvm::zip(component, weights)) {
      summaries_[function] = std::make_shared<Summary>(analyse(function, {}));
      specialisations_[function].clear();
      if (!recursed_) continue;
      const std::size_t now = summaries_[function]->weight();
      grew |= round == 1 || now > weight;
      weight = std::max(weight, now);
    }
    if (!grew) return;
    if (round == max_rounds) return widened.insert(component.begin(), component.end());
  }
}

Summary Solver::analyse(FunctionId function, const Bindings& bindings) {
  const unsigned before = widenings();
  Summary result = Interpreter(*this, function, bindings).run();
  if (widenings() != before) widened.insert(function);
  return result;
}

std::shared_ptr<const Summary> Solver::summary(FunctionId function) {
  if (component_of_[function] == component_) {
    recursed_ = true;
    return summaries_[function];
  }
  called_[function] = true;
  // A function that is called by name, as a hook or a slot is, may come later in the order.
  if (!summaries_[function] && specialisation_depth_ < max_specialisation_depth) {
    const llvm::SaveAndRestore deeper(specialisation_depth_, specialisation_depth_ + 1);
    summaries_[function] = std::make_shared<Summary>(analyse(function, {}));
  }
  return summaries_[function];
}

std::shared_ptr<const Summary> Solver::specialised(FunctionId function, const Bindings& bindings) {
  llvm::hash_code key = 0;
  for (const auto& [input, value] : bindings) {
    key = llvm::hash_combine(key, input, hash_of(value->text), value->number.value_or(0));
    for (const Target target : value->targets) key = llvm::hash_combine(key, target.kind, target.id);
  }
  auto& known = specialisations_[function];
  if (const auto found = known.find(key); found != known.end()) return found->second;
  if (known.size() == max_specialisations || specialisation_depth_ == max_specialisation_depth)
    return summaries_[function];
  // A recursive call with the same constants gets the general summary.
  known[key] = summaries_[function];
  const llvm::SaveAndRestore deeper(specialisation_depth_, specialisation_depth_ + 1);
  return known[key] = std::make_shared<Summary>(analyse(function, bindings));
}

Value Solver::source_value(Site site, const rules::Source& source, ir::Name subject) {
  const auto [entry, added] = origin_ids_.try_emplace({site, &source}, origins.size());
  if (added) origins.push_back({site, &source});
  return text_value(
      {{{.kind = Piece::source, .id = entry->second, .trace = then(0, {TraceStep::Kind::source, site, subject})}}});
}

const ir::Instruction& Solver::as_direct_call(const ir::Instruction& call, ir::Name function) {
  const auto [entry, added] = direct_calls_.try_emplace({&call, function}, call);
  ir::Instruction& direct = entry->second;
  if (!added) return direct;
  direct.operands.erase(call.callee.is(ir::Callee::indirect) ? direct.operands.end() - 1 : direct.operands.begin());
  direct.callee = {.name = function, .flags = ir::Callee::library, .result = call.callee.result};
  return direct;
}

void Solver::finish(Use use) {
  llvm::hash_code hash = llvm::hash_combine(use.kind, use.rule, use.site);
  for (const Text& text : use.texts) hash = llvm::hash_combine(hash, hash_of(text));
  if (finished_uses_.insert(hash).second) uses.push_back(std::move(use));
}

void Solver::finish(Path place, const Value& value) {
  if (node_of(place).kind != Root::world) stores[place] = join(stores[place], value);
}

}  // namespace weir::flow
