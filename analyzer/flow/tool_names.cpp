#include "analyzer/flow/tool_names.hpp"

namespace weir::flow {

ToolNames::ToolNames(const Solver& solver) : solver_(solver), registrations_(find_registrations(solver.program)) {}

/// A label holds at a block if every way there passes it. Of several, the innermost counts.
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
      if (!avoids_label) name = label;
    }
  }
  return entry->second;
}

std::optional<FunctionId> ToolNames::maker_of(FunctionId id) const {
  const ir::Function& function = solver_.program.function(id);
  const auto maker = registrations_.makers.find(function.symbol);
  const bool is_known =
      function.is(ir::Function::lambda) && maker != registrations_.makers.end() && maker->second != id;
  return is_known ? std::optional(maker->second) : std::nullopt;
}

ir::Name ToolNames::of_class(FunctionId id) const {
  constexpr int max_nested_lambdas = 4;
  for (int depth = 0; depth < max_nested_lambdas; ++depth) id = maker_of(id).value_or(id);
  const ir::Function& function = solver_.program.function(id);
  const Word own = registrations_.classes.lookup(function.owner);
  // Any class may be made beside a word, so that counts only for a method that overrides another.
  if (function.overrides.empty()) return own.reason == Word::named ? own.text : ir::Name();
  return own.reason != Word::none ? own.text : registrations_.handlers.lookup(function.owner).text;
}

ir::Name ToolNames::at(Site site) {
  const FunctionId id = solver_.program.function_at(site);
  const Word registered = registrations_.handlers.lookup(solver_.program.function(id).symbol);
  return registered.reason != Word::none ? registered.text : labels_of(id)[solver_.program.block_at(site)];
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
