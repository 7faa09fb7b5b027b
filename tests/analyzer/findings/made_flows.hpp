// Outcomes made by hand, to test what follows the solver without it.
#pragma once

#include <stdexcept>
#include <string>

#include "analyzer/findings/outcome.hpp"

namespace weir::test {

using Files = std::map<std::string, std::string>;

/// A project in /repo/app whose files exist only in memory.
class MadeFlows {
 public:
  struct Route {
    std::string tool, entry;
    /// Text that occurs in the files: the entry's name, the pick and the sink call.
    std::string entry_text, pick_text, sink_text;
    std::string argument = "command";
  };

  explicit MadeFlows(const Files& files) {
    project::Buffers overlay;
    for (const auto& [name, text] : files) {
      overlay["/repo/app/" + name] = text;
      files_.push_back(ir::intern(name));
    }
    outcome = {.root = "/repo/app", .repository = "/repo", .text = {"/repo/app", overlay}};
    outcome.coverage.analysed = files.size();
    for (const ir::Name file : files_) {
      std::ranges::move(findings::comment_waivers(file, outcome.text), std::back_inserter(outcome.waivers));
    }
  }

  ir::Position find(std::string_view text) const {
    for (const ir::Name file : files_) {
      const std::size_t offset = outcome.text.whole(file).find(text);
      if (offset == std::string_view::npos) continue;
      const ir::Position start = outcome.text.position(file, offset);
      const ir::Position end = outcome.text.position(file, offset + text.size());
      return {file, start.line, start.column, end.line, end.column};
    }
    throw std::invalid_argument("no file holds " + std::string(text));
  }

  flow::Flow& add(const Route& route) {
    using enum flow::TraceStep::Kind;
    return result.flows.emplace_back(flow::Flow{.entry = route.entry,
                                                .entry_position = find(route.entry_text),
                                                .tool = route.tool,
                                                .argument = route.argument,
                                                .source = "tool arguments",
                                                .trace = {{pick, find(route.pick_text), route.entry, route.argument},
                                                          {sink, find(route.sink_text), "run", "system"}}});
  }

  void waive(rules::Waiver terms) {
    if (terms.reason.empty()) terms.reason = "by design";
    outcome.waivers.push_back({std::move(terms), {ir::intern("weir.yaml"), 3}});
  }

  const findings::Outcome& judged(const std::optional<std::vector<findings::BaselineRow>>& baseline = {}) {
    findings::judge(outcome, result, baseline, "2030-06-15");
    return outcome;
  }

  findings::Outcome outcome;
  flow::Result result;

 private:
  std::vector<ir::Name> files_;
};

}  // namespace weir::test
