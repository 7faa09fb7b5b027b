#include "analyzer/findings/finding.hpp"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/ir/cache.hpp"

namespace weir::findings {

std::vector<Finding> identify(std::vector<flow::Flow> flows, const SourceText& text) {
  std::vector<Finding> findings;
  std::map<std::string, unsigned> seen;
  for (flow::Flow& flow : flows) {
    const flow::TraceStep& sink = flow.trace.back();
    // Users store these keys: a change here needs a new version of the baseline format. A library's inline namespace
    // differs from one machine to the next, so only the last part of the callee's name counts.
    const std::string key =
        ir::digest(llvm::join_items('\0', llvm::StringRef(rules::name_of(flow.rule)), flow.entry, flow.tool,
                                    flow.argument, sink.function, ir::last_part(sink.subject)));
    std::string code = ir::digest(without_layout(text.at(sink.position))).substr(0, 12);
    findings.push_back({std::move(flow), key + ":" + std::to_string(++seen[key]), std::move(code)});
  }
  return findings;
}

ir::Position position_of(llvm::StringRef where) {
  const auto [file, digits] = where.rsplit(':');
  std::uint32_t line = 0;
  const bool numbered = llvm::to_integer(digits, line, 10);
  return {ir::intern(numbered ? file : where), line};
}

}  // namespace weir::findings
