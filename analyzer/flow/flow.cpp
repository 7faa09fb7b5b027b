#include "analyzer/flow/flow.hpp"

#include "analyzer/flow/commands.hpp"
#include "analyzer/flow/shared_state.hpp"
#include "analyzer/flow/tool_names.hpp"
#include "analyzer/flow/words.hpp"

namespace weir::flow {
namespace {

using Hops = std::vector<std::pair<Hop, Trace>>;

auto order_of(const ir::Position& position) {
  return std::tuple(ir::text_of(position.file), position.line, position.column);
}

auto identity_of(const Flow& flow) {
  return std::tuple(order_of(flow.trace.back().position), flow.rule, llvm::StringRef(flow.entry),
                    order_of(flow.entry_position), llvm::StringRef(flow.tool), llvm::StringRef(flow.argument),
                    !flow.mapper.empty());
}

std::string skeleton(llvm::ArrayRef<Piece> pieces) {
  std::string text;
  for (const Piece& piece : pieces) {
    if (piece.kind == Piece::constant) {
      text += piece.text();
    } else if (!text.ends_with("…")) {
      text += "…";
    }
  }
  return text;
}

Quoting quoting_after(llvm::StringRef before, rules::Rule rule) {
  if (rule != rules::Rule::shell && rule != rules::Rule::sql && rule != rules::Rule::eval) return Quoting::unknown;
  char open = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const char c = before[i];
    if (c == '\\' && open != '\'' && rule != rules::Rule::sql) {
      ++i;
    } else if (open ? c == open : c == '\'' || c == '"') {
      open = open ? 0 : c;
    }
  }
  return open == '\''            ? Quoting::single
         : open == '"'           ? Quoting::double_
         : before.ends_with("…") ? Quoting::unknown
                                 : Quoting::none;
}

bool sounds_like_a_defence(ir::Name function) {
  return has_stem(ir::text_of(function), {"quote", "shellquote", "escape", "shellescape", "sanit", "safe", "validate"});
}

bool is_picked_from_storage(const Flow& flow) {
  const auto stored = std::ranges::find(flow.trace, TraceStep::Kind::shared, &TraceStep::kind);
  return std::ranges::find(stored, flow.trace.end(), TraceStep::Kind::pick, &TraceStep::kind) != flow.trace.end();
}

class FlowBuilder {
 public:
  FlowBuilder(const Solver& solver, ToolNames& tool_names)
      : solver_(solver), program_(solver.program), tool_names_(tool_names) {}

  std::optional<Flow> build(const Hit& hit) {
    const Piece& hole = hit.spelling[hit.hole];
    const Origin& origin = solver_.origins[hole.id];
    Hops hops = hops_of(hole.trace);
    hops.emplace_back(Hop{TraceStep::Kind::sink, hit.site, hit.callee}, 0);
    for (std::size_t i = hops.size(); i-- > 0;) {
      if (hops[i].first.site == 0) hops[i].first.site = hops[i + 1].first.site;
    }
    const Site entry = entry_of(hole, hops);
    const FunctionId sink_function = program_.function_at(hit.site),
                     source_function = program_.function_at(origin.site);
    if (!program_.may_link(source_function, sink_function) ||
        !program_.may_link(source_function, program_.function_at(entry)))
      return {};

    const ir::Function& handler = program_.function(program_.function_at(entry));
    Flow flow{.rule = hit.rule, .entry = ir::text_of(handler.name).str(), .entry_position = handler.position};
    flow.argument = ir::text_of(hole.argument);
    flow.source = origin.source->what;
    flow.guessed = origin.source->kind == rules::SourceKind::handler;
    flow.before = skeleton(llvm::ArrayRef(hit.spelling).take_front(hit.hole));
    flow.after = skeleton(llvm::ArrayRef(hit.spelling).drop_front(hit.hole + 1));
    flow.whole = hit.spelling.size() == 1 && !hit.among_arguments;
    flow.quoting = quoting_after(flow.before, hit.rule);

    add_trace(flow, hops, hole.cleared & rules::bit_of(hit.rule));
    // What reads the model's reply is no tool, whatever word it was made beside or has tested.
    const bool reads_reply = source_function == program_.function_at(entry) && origin.source->gives_reply();
    if (!reads_reply) flow.tool = ir::text_of(tool_of(entry, hops));
    return flow;
  }

  void credit_to_source(Flow& flow, const Hit& hit) const {
    const ir::Function& reader =
        program_.function(program_.function_at(solver_.origins[hit.spelling[hit.hole].id].site));
    flow.entry = ir::text_of(reader.name);
    flow.entry_position = reader.position;
    flow.tool.clear();
    flow.argument.clear();
  }

 private:
  void add_trace(Flow& flow, const Hops& hops, bool mapped) const {
    std::set<Site> checked;
    for (const auto& [hop, trace] : hops) {
      flow.trace.push_back({hop.kind, program_.position_of(hop.site),
                            ir::text_of(program_.function(program_.function_at(hop.site)).name).str(),
                            ir::text_of(hop.subject).str()});
      if (hop.kind == TraceStep::Kind::returned && sounds_like_a_defence(hop.subject) &&
          checked.insert(hop.site).second)
        flow.checks.push_back({program_.position_of(hop.site), ir::text_of(hop.subject).str()});
      if (hop.kind == TraceStep::Kind::mapped && mapped) flow.mapper = ir::text_of(hop.subject);
      for (const auto& [site, function] :
           llvm::make_second_range(llvm::make_range(solver_.checks.equal_range(trace)))) {
        const bool is_on_path = llvm::any_of(hops, [&](const auto& other) { return other.first.site == site; });
        if (!is_on_path && checked.insert(site).second)
          flow.checks.push_back({program_.position_of(site), ir::text_of(function).str()});
      }
    }
    if (mapped && flow.mapper.empty()) flow.mapper = "a mapper";
  }

  /// The calls that are still open when the trace reaches the site, each with the first site in its callee.
  static std::vector<std::pair<Site, Site>> open_calls(const Hops& hops, llvm::function_ref<bool(const Hop&)> stop) {
    std::vector<std::pair<Site, Site>> open;
    for (std::size_t i = 0; i + 1 < hops.size() && !stop(hops[i].first); ++i) {
      const Hop& hop = hops[i].first;
      if (hop.kind == TraceStep::Kind::call) open.emplace_back(hop.site, hops[i + 1].first.site);
      if (hop.kind == TraceStep::Kind::returned && !open.empty() && open.back().first == hop.site) open.pop_back();
    }
    return open;
  }

  /// Where no key picks the text out, the entry is the first tool that is handed all of it, or else the source.
  Site entry_of(const Piece& hole, const Hops& hops) {
    if (hole.entry && hole.entry != picked_by_caller) return hole.entry;
    for (const auto& [call, inside] : open_calls(hops, [](const Hop&) { return false; })) {
      const bool is_tool = tool_names_.at(call) != ir::Name() || tool_names_.at(inside) != ir::Name() ||
                           tool_names_.of_class(program_.function_at(inside)) != ir::Name();
      if (is_tool) return inside;
    }
    return hops.front().first.site;
  }

  /// The entry's own name, or else that of a dispatcher just above it, or else its class's.
  ir::Name tool_of(Site entry, const Hops& hops) {
    constexpr std::size_t max_callers = 2;
    if (tool_names_.at(entry) != ir::Name()) return tool_names_.at(entry);
    const FunctionId handler = program_.function_at(entry);
    ir::Name of_class = tool_names_.of_class(handler);
    const auto open = open_calls(hops, [&](const Hop& hop) {
      return hop.site == entry || (hop.kind == TraceStep::Kind::pick && program_.function_at(hop.site) == handler);
    });
    for (const auto& [call, inside] : llvm::reverse(llvm::ArrayRef(open).take_back(max_callers))) {
      const FunctionId caller = program_.function_at(call);
      if (of_class != ir::Name() && tool_names_.of_class(caller) != of_class) break;
      if (tool_names_.at(call) != ir::Name()) return tool_names_.at(call);
      of_class = tool_names_.of_class(caller);
    }
    return of_class;
  }

  const Solver& solver_;
  const Program& program_;
  ToolNames& tool_names_;
};

/// Tracing is costly, so only the best hit of each origin is kept.
void keep_shortest(std::vector<Hit>& hits) {
  const auto kind_of = [](const Hit& hit) {
    const Piece& hole = hit.spelling[hit.hole];
    return std::tuple(hit.site, hit.rule, hole.id, hole.entry, hole.argument, hole.cleared);
  };
  std::ranges::sort(hits, {},
                    [&](const Hit& hit) { return std::pair(kind_of(hit), length_of(hit.spelling[hit.hole].trace)); });
  hits.erase(std::ranges::unique(hits, {}, kind_of).begin(), hits.end());
}

/// A document that is passed on whole is reported only where nothing that was read from it is.
void drop_inexact(std::vector<Hit>& hits, const Solver& solver) {
  const auto is_exact = [&](const Hit& hit) { return solver.has_exact_source({{hit.spelling[hit.hole]}}); };
  const auto sink_of = [](const Hit& hit) { return std::tuple(hit.site, hit.rule, hit.spelling[hit.hole].cleared); };
  std::set<std::tuple<Site, rules::Rule, rules::RuleSet>> reached;
  for (const Hit& hit : llvm::make_filter_range(hits, is_exact)) reached.insert(sink_of(hit));
  std::erase_if(hits, [&](const Hit& hit) { return !is_exact(hit) && reached.contains(sink_of(hit)); });
}

std::vector<Hit> distinct_hits(std::vector<Hit> pooled, SourcePools& pools) {
  keep_shortest(pooled);
  std::vector<Hit> hits;
  for (const Hit& hit : pooled) {
    for (const Piece& hole : pools.expand(hit.spelling[hit.hole])) hits.emplace_back(hit).spelling[hit.hole] = hole;
  }
  keep_shortest(hits);
  return hits;
}

std::vector<Flow> distinct_flows(const Solver& solver, ToolNames& tool_names, const std::vector<Tool>& tools,
                                 const std::vector<Hit>& hits) {
  constexpr unsigned crowd = 16;
  llvm::DenseMap<Site, unsigned> counts;
  for (const Hit& hit : hits) ++counts[hit.site];
  std::vector<Flow> flows;
  FlowBuilder builder(solver, tool_names);
  for (const Hit& hit : hits) {
    std::optional<Flow> flow = builder.build(hit);
    if (!flow) continue;
    // Where stored text is read back by many keys, those are no tool's arguments, and the source says more.
    if (counts[hit.site] > crowd && is_picked_from_storage(*flow) &&
        !std::ranges::binary_search(tools, flow->tool, {}, &Tool::name))
      builder.credit_to_source(*flow, hit);
    flows.push_back(std::move(*flow));
  }
  std::ranges::sort(flows, {}, [](const Flow& flow) {
    return std::tuple(identity_of(flow), flow.guessed, flow.trace.size(), order_of(flow.trace[0].position));
  });
  flows.erase(std::ranges::unique(flows, {}, identity_of).begin(), flows.end());
  return flows;
}

std::vector<Use> settled_uses(std::vector<Use> uses, SharedState& shared, const rules::Policy& policy) {
  const auto is_untrusted = [&](const Text& text) { return shared.may_be_untrusted(text); };
  std::erase_if(uses, [&](const Use& use) { return use.kind == Use::write && !is_untrusted(use.texts[1]); });
  const bool writes_files = llvm::is_contained(llvm::map_range(uses, std::mem_fn(&Use::kind)), Use::write);
  std::erase_if(uses, [&](const Use& use) {
    const bool may_run_a_file = use.kind != Use::sink || use.rule == rules::Rule::shell;
    return !(writes_files && may_run_a_file) && (use.kind == Use::copy || llvm::none_of(use.texts, is_untrusted));
  });

  // Programs write far more text than they run, so first only the names of the files are settled.
  std::vector<Use> settled = uses, scripts;
  for (Use& use : settled) {
    if (use.kind == Use::write) use.texts[1].clear();
  }
  settled = shared.settle(settled);
  for (const std::size_t index : writes_that_are_run(settled, policy.programs)) scripts.push_back(uses[index]);
  llvm::append_range(settled, shared.settle(scripts));
  return settled;
}

}  // namespace

Result analyse(std::vector<ir::Unit> units, const rules::Policy& policy, const Options& options) {
  reset_paths();
  reset_traces();
  Result result;
  const Program program(std::move(units), policy);
  Catalog catalog(policy, options, program.units(), result);
  const Wiring wiring(program, catalog);
  Solver solver(program, catalog, wiring, options.detail);
  solver.run();

  SharedState shared(program, solver.stores, options.detail);
  const std::vector<Use> uses = settled_uses(solver.uses, shared, policy);
  if (shared.is_widened()) result.widened.emplace_back("(shared state)");
  ToolNames tool_names(solver);
  result.tools = tool_names.all();
  std::vector<Hit> hits = distinct_hits(find_hits(uses, policy.programs), shared.pools);
  drop_inexact(hits, solver);
  result.flows = distinct_flows(solver, tool_names, result.tools, hits);
  result.functions = program.size();
  for (const Origin& origin : solver.origins)
    result.sources.push_back({program.position_of(origin.site), origin.source->what});
  const auto position_order = [](const SourceSite& source) { return order_of(source.position); };
  std::ranges::sort(result.sources, {}, position_order);
  result.sources.erase(std::ranges::unique(result.sources, {}, position_order).begin(), result.sources.end());
  for (const auto& [site, callee] : solver.unresolved)
    result.unresolved.push_back({program.position_of(site), ir::text_of(callee).str()});
  for (const FunctionId function : solver.widened)
    result.widened.push_back(ir::text_of(program.function(function).name).str());
  result.unmatched = catalog.unmatched();
  return result;
}

}  // namespace weir::flow
