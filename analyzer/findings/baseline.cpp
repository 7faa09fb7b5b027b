#include "analyzer/findings/baseline.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <map>

#include "analyzer/project/json_io.hpp"
#include "rules/yaml_reader.hpp"

namespace weir::findings {
namespace {

using project::valid_utf8;

constexpr std::pair<const char*, std::string BaselineRow::*> columns[] = {
    {"rule", &BaselineRow::rule},   {"tool", &BaselineRow::tool},
    {"entry", &BaselineRow::entry}, {"argument", &BaselineRow::argument},
    {"sink", &BaselineRow::sink},   {"file", &BaselineRow::file},
    {"code", &BaselineRow::code},   {"fingerprint", &BaselineRow::fingerprint},
};

}  // namespace

BaselineRow row_for(const Finding& finding, std::string file) {
  const flow::Flow& flow = finding.flow;
  return {std::string(rules::name_of(flow.rule)),
          flow.tool,
          flow.entry,
          flow.argument,
          finding.sink().subject,
          std::move(file),
          finding.code,
          finding.fingerprint};
}

std::vector<BaselineRow> load_baseline(const std::string& file) {
  const llvm::json::Value document = project::load_json(file);
  const llvm::json::Object* top = document.getAsObject();
  if (!top || top->getString("format") != "weir-baseline" || !top->getArray("findings")) {
    throw rules::ConfigError(file + ": not a baseline; write one with 'weir baseline --output FILE'");
  }
  if (top->getInteger("version") != baseline_version) {
    throw rules::ConfigError(file + ": this Weir reads version " + std::to_string(baseline_version) +
                             " of the baseline; write it again with 'weir baseline'");
  }
  std::vector<BaselineRow> rows;
  for (const llvm::json::Value& value : *top->getArray("findings")) {
    BaselineRow& row = rows.emplace_back();
    for (const auto& [name, member] : columns) {
      const auto text = value.getAsObject() ? value.getAsObject()->getString(name) : std::nullopt;
      if (!text) throw rules::ConfigError(file + ": finding " + std::to_string(rows.size()) + " has no '" + name + "'");
      row.*member = *text;
    }
  }
  return rows;
}

std::string baseline_text(std::vector<BaselineRow> rows) {
  std::ranges::sort(rows);
  std::vector<std::string> lines;
  for (const BaselineRow& row : rows) {
    std::vector<std::string> cells;
    for (const auto& [name, member] : columns) {
      cells.push_back(llvm::formatv("\"{0}\": {1}", name, llvm::json::Value(valid_utf8(row.*member))));
    }
    lines.push_back("\n    {" + llvm::join(cells, ", ") + "}");
  }
  return "{\n  \"format\": \"weir-baseline\",\n  \"version\": " + std::to_string(baseline_version) +
         ",\n  \"findings\": [" + llvm::join(lines, ",") + "\n  ]\n}\n";
}

std::vector<BaselineRow> apply_baseline(const std::vector<BaselineRow>& rows, std::vector<Finding>& findings,
                                        const std::function<std::string(ir::Name)>& stored_name) {
  std::multimap<std::string_view, const BaselineRow*> unused;
  for (const BaselineRow& row : rows) unused.emplace(key_of(row.fingerprint), &row);

  // The closest matches go first, so that it is the new one of two like findings that fails.
  for (const auto& [need_file, need_code] : {std::pair(true, true), {false, true}, {true, false}}) {
    for (Finding& finding : findings) {
      if (finding.status != Status::open) continue;
      const auto [first, last] = unused.equal_range(key_of(finding.fingerprint));
      const auto match = std::find_if(first, last, [&](const auto& pair) {
        return (!need_code || pair.second->code == finding.code) &&
               (!need_file || pair.second->file == valid_utf8(stored_name(finding.sink().position.file)));
      });
      if (match == last) continue;
      finding.status = Status::baselined;
      unused.erase(match);
    }
  }
  // Another release may find a tool's name where this one does not, or the other way round.
  for (Finding& finding : findings) {
    if (finding.status != Status::open || unused.empty()) continue;
    const BaselineRow now = row_for(finding, stored_name(finding.sink().position.file));
    const auto match = std::ranges::find_if(unused, [&](const auto& pair) {
      const BaselineRow& row = *pair.second;
      return row.tool.empty() != now.tool.empty() &&
             std::tie(row.code, row.file, row.rule, row.entry, row.argument) ==
                 std::tie(now.code, now.file, now.rule, now.entry, now.argument);
    });
    if (match == unused.end()) continue;
    finding.status = Status::baselined;
    unused.erase(match);
  }
  std::vector<BaselineRow> stale;
  for (const auto& [key, row] : unused) stale.push_back(*row);
  std::ranges::sort(stale);
  return stale;
}

}  // namespace weir::findings
