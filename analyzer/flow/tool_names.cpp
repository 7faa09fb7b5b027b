#include "analyzer/flow/tool_names.hpp"

#include <llvm/ADT/StringExtras.h>

namespace weir::flow {
namespace {

using Kind = ir::Operand::Kind;

bool may_name_a_tool(ir::Name name) {
  const llvm::StringRef text = ir::text_of(name);
  return text.size() > 1 && text.size() <= 64 && llvm::isAlpha(text[0]) &&
         llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '-' || c == '.'; });
}

bool gives_name(const ir::Function& function) {
  const std::string name = ir::last_part(ir::text_of(function.name)).lower();
  return function.parameter_count <= 1 &&
         llvm::is_contained({"name", "getname", "get_name", "toolname", "tool_name"}, name);
}

}  // namespace

ToolNames::ToolNames(const Solver& solver) : solver_(solver) {
  for (FunctionId id = 0; id < solver.program.size(); ++id) survey(id);
}

/// A handler is registered where it meets a word: as arguments of one call, or in one object.
void ToolNames::survey(FunctionId id) {
  struct Held {
    ir::Name word{};
    /// The symbols of functions and classes.
    llvm::SmallVector<ir::Symbol, 2> handlers;
  };
  const Program& program = solver_.program;
  const ir::Function& function = program.function(id);
  // By variable and first index, since one table may list many tools.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Held> held;
  const auto slot = [&](const ir::Place& place) -> Held* {
    if (place.global && !function.is(ir::Function::initializer)) return nullptr;
    const bool indexed = !place.steps.empty() && place.steps[0].kind == ir::Step::Kind::index;
    return &held[{place.global ? ~0U : place.variable, indexed ? place.steps[0].index + 1 : 0}];
  };
  ir::Name first_word{};
  program.for_each_instruction(id, [&](const ir::Instruction& instruction, Site /*site*/) {
    const bool constructs = instruction.callee.is(ir::Callee::constructor);
    const ir::Place& place = constructs ? instruction.operands[0].place : instruction.target;
    Held* target = slot(place);
    if (target && instruction.op == ir::Op::copy && place.steps.empty()) *target = {};
    Held met = target ? *target : Held();
    for (const ir::Operand& operand : instruction.operands) {
      const Held* given = operand.has_place() ? slot(operand.place) : nullptr;
      const ir::Name word = given                                                         ? given->word
                            : operand.kind == Kind::text && may_name_a_tool(operand.name) ? operand.name
                                                                                          : ir::Name();
      if (met.word == ir::Name()) met.word = word;
      if (given) llvm::append_range(met.handlers, given->handlers);
      if (operand.kind == Kind::function || operand.kind == Kind::class_) met.handlers.push_back(operand.number);
    }
    if (met.word != ir::Name()) {
      for (const ir::Symbol handler : std::exchange(met.handlers, {})) registered_.try_emplace(handler, met.word);
    }
    llvm::sort(met.handlers);
    met.handlers.erase(llvm::unique(met.handlers), met.handlers.end());
    if (first_word == ir::Name()) first_word = met.word;
    if (target) *target = met;
    Held* receiver =
        ir::text_of(instruction.callee.name).ends_with("operator=") ? slot(instruction.operands[0].place) : nullptr;
    if (receiver && receiver->word == ir::Name()) *receiver = met;
  });
  if (function.owner && first_word != ir::Name() && gives_name(function)) by_class_[function.owner] = first_word;
}

/// A label holds at a block if every way there passes it. Of several, the outermost counts.
const std::vector<ir::Name>& ToolNames::labels_of(FunctionId id) {
  const auto& blocks = solver_.program.function(id).blocks;
  const auto [entry, added] = labels_.try_emplace(id, blocks.size());
  for (std::uint32_t labelled = 0; added && labelled < blocks.size(); ++labelled) {
    const ir::Name label = solver_.labels.lookup({id, labelled});
    if (!may_name_a_tool(label) ||
        llvm::is_contained({"tool_use", "function", "tool_call", "tool_calls", "text", "assistant"},
                           ir::text_of(label)))
      continue;
    std::vector<bool> reached(blocks.size());
    for (std::vector<std::uint32_t> pending{ir::entry_block}; !pending.empty();) {
      const std::uint32_t next = pending.back();
      pending.pop_back();
      if (next == labelled || reached[next]) continue;
      reached[next] = true;
      llvm::append_range(pending, blocks[next].successors);
    }
    for (const auto& [name, avoids_label] : llvm::zip(entry->second, reached)) {
      if (!avoids_label && name == ir::Name()) name = label;
    }
  }
  return entry->second;
}

ir::Name ToolNames::of_class(FunctionId id) const {
  const ir::Function& function = solver_.program.function(id);
  // Any class may be made beside a word, so that counts only for a method that overrides another.
  return by_class_.lookup_or(function.owner,
                             function.overrides.empty() ? ir::Name() : registered_.lookup(function.owner));
}

ir::Name ToolNames::at(Site site) {
  const FunctionId id = solver_.program.function_at(site);

  if (const auto found = registered_.find(solver_.program.function(id).symbol); found != registered_.end())
    return found->second;
  return labels_of(id)[solver_.program.block_at(site)];
}

std::vector<Tool> ToolNames::all() {
  std::map<llvm::StringRef, Site> sites;
  for (const Site site : solver_.wiring.takers_of_arguments()) {
    const ir::Name name = at(site) != ir::Name() ? at(site) : of_class(solver_.program.function_at(site));
    if (name != ir::Name()) sites.emplace(ir::text_of(name), site);
  }
  std::vector<Tool> tools;
  tools.reserve(sites.size());
  for (const auto& [name, site] : sites) {
    const ir::Function& handler = solver_.program.function(solver_.program.function_at(site));
    tools.push_back({name.str(), ir::text_of(handler.name).str(), solver_.program.position_of(site)});
  }
  return tools;
}

}  // namespace weir::flow
