#include "analyzer/report/audit/audit.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "analyzer/report/audit/routes.hpp"
#include "analyzer/report/json_values.hpp"
#include "analyzer/report/report.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::report {
namespace {

namespace fs = std::filesystem;

std::vector<Route> routes_of(const findings::Outcome& outcome) {
  std::vector<Route> routes;
  routes.reserve(outcome.findings.size() + outcome.mapped.size());
  for (const findings::Finding& finding : outcome.findings) {
    routes.push_back({&finding.flow, finding.waiver ? Guarding::waived : Guarding::unguarded});
  }
  for (const flow::Flow& flow : outcome.mapped) routes.push_back({&flow, Guarding::mapped, outcome.is_sandboxed(flow)});
  return routes;
}

Array matrix(const std::vector<Route>& routes, const findings::Outcome& outcome) {
  // Namesakes in other files are other programs' tools, and lambdas without a tool's name differ only in place.
  std::map<std::pair<std::string, std::string>, std::vector<Route>> by_tool;
  for (const Route& route : routes)
    by_tool[{tool_of(*route.flow), place_of(route.flow->entry_position, outcome)}].push_back(route);
  for (const flow::Tool& tool : outcome.tools) {
    const auto namesake = by_tool.lower_bound({tool.name, ""});
    if (namesake == by_tool.end() || namesake->first.first != tool.name)
      by_tool[{tool.name, place_of(tool.position, outcome)}];
  }
  return array_of(by_tool, [](const auto& row) {
    const auto cell = [&](std::string_view rule) {
      const Tally flows = tally(row.second, bit_of(*rules::rule_named(rule)));
      return Object{{"rule", valid_utf8(rule)},
                    {"state", word_for(flows.worst(), guarding_names)},
                    {"unguarded", flows.unguarded},
                    {"waived", flows.waived},
                    {"mapped", flows.mapped}};
    };
    return Object{{"tool", valid_utf8(row.first.first)},
                  {"entry", valid_utf8(row.first.second)},
                  {"cells", array_of(rules::rule_names, cell)}};
  });
}

/// Read from git's files, since running git in an untrusted tree obeys that tree's configuration.
std::string commit_of(const fs::path& repository) {
  const findings::SourceText files(repository, {});
  const auto read = [&](const fs::path& name) {
    return llvm::StringRef(files.whole(ir::intern(name.string()))).trim();
  };
  fs::path git = ".git";
  if (llvm::StringRef link = read(git); link.consume_front("gitdir: ")) git = link.str();
  const fs::path common = git / read(git / "commondir").str();
  llvm::StringRef commit = read(git / "HEAD");
  if (commit.consume_front("ref: ")) {
    const llvm::StringRef ref = std::exchange(commit, read(common / commit.str()));
    for (const llvm::StringRef line : llvm::split(read(common / "packed-refs"), '\n')) {
      if (commit.empty() && line.split(' ').second == ref) commit = line.split(' ').first;
    }
  }
  const bool is_id = (commit.size() == 40 || commit.size() == 64) && std::ranges::all_of(commit, llvm::isHexDigit);
  return is_id ? commit.str() : "";
}

Value describe(const std::optional<Doctor>& doctor) {
  if (!doctor) return nullptr;
  const auto row = [](const Probe& probe) {
    return Object{{"id", probe.id},
                  {"question", probe.question},
                  {"description", probe.description},
                  {"verdict", probe.verdict},
                  {"detail", probe.detail}};
  };
  return Object{{"time", doctor->time},
                {"kernel", doctor->kernel},
                {"sandbox", Object(doctor->sandbox)},
                {"probes", array_of(doctor->probes, row)}};
}

}  // namespace

Guarding Tally::worst() const {
  if (unguarded > 0) return Guarding::unguarded;
  if (waived > 0) return Guarding::waived;
  return mapped > 0 ? Guarding::mapped : Guarding::none;
}

std::string Tally::text() const {
  return worst() == Guarding::none ? "no flow"
                                   : counts({{unguarded, "unguarded"}, {waived, "waived"}, {mapped, "mapped"}});
}

Tally tally(const std::vector<Route>& routes, rules::RuleSet rules) {
  Tally result;
  for (const auto& [flow, guarding, sandboxed] : routes) {
    if (!(rules & bit_of(flow->rule))) continue;
    ++(guarding == Guarding::unguarded ? result.unguarded
       : guarding == Guarding::waived  ? result.waived
                                       : result.mapped);
  }
  return result;
}

Object audit(const findings::Outcome& outcome, const std::optional<Doctor>& doctor, std::string_view title,
             Value guard_log) {
  const std::vector<Route> routes = routes_of(outcome);
  const Tally all = tally(routes, rules::all_rules);
  Array answers = questions(routes, outcome.coverage, doctor);
  Object facts = json(outcome);
  facts["format"] = "weir-audit";
  facts["version"] = audit_version;
  facts["title"] = text_or_null(title);
  facts["commit"] = text_or_null(commit_of(outcome.repository));
  facts["totals"] = Object{{"unguarded", all.unguarded}, {"waived", all.waived}, {"mapped", all.mapped}};
  facts["controls"] = controls(routes, answers);
  facts["questions"] = std::move(answers);
  facts["matrix"] = matrix(routes, outcome);
  facts["doctor"] = describe(doctor);
  facts["guard_log"] = std::move(guard_log);
  (*facts.getObject("coverage"))["summary"] = array_of(coverage_lines(outcome.coverage), valid_utf8);
  return facts;
}

}  // namespace weir::report
