#include "analyzer/report/audit/guard_log.hpp"

#include <llvm/ADT/StringExtras.h>

#include <map>
#include <stdexcept>

#include "analyzer/report/json_values.hpp"

namespace weir::report {

Object load_guard_log(const std::string& file) {
  const std::string log = project::load_text(file, /*max_mebibytes=*/1024);
  std::map<std::array<std::string, 3>, std::size_t> runs;
  std::map<std::array<std::string, 4>, std::size_t> decisions;
  bool forgot = false;
  std::size_t number = 0;
  for (const llvm::StringRef line : llvm::split(log, '\n')) {
    const std::string place = file + ":" + std::to_string(++number);
    if (line.trim().empty()) continue;
    const auto parsed = llvm::expectedToOptional(project::parse_json(line));
    const Object* entry = parsed ? parsed->getAsObject() : nullptr;
    const auto text = [&](const char* key) {
      if (!entry || !entry->getString(key)) throw std::runtime_error(place + ": not a line of 'weir-guard run --log'");
      return entry->getString(key)->str();
    };
    const std::string event = text("event");
    if (entry->getInteger("version") != 1) throw std::runtime_error(place + ": this Weir reads version 1 of the log");
    if (event == "start") {
      const Array* layers = entry->getArray("layers");
      ++runs[{text("server"), text("mode"), layers && llvm::is_contained(*layers, Value("landlock")) ? "on" : "off"}];
    }
    if (event == "decision") ++decisions[{text("tool"), text("argument"), text("rule"), text("decision")}];
    forgot |= event == "forgetting";
  }
  const auto run_row = [](const auto& row) {
    return Object{{"server", row.first[0]}, {"mode", row.first[1]}, {"landlock", row.first[2]}, {"count", row.second}};
  };
  const auto decision_row = [](const auto& row) {
    const auto& [tool, argument, rule, decision] = row.first;
    return Object{
        {"tool", tool}, {"argument", argument}, {"rule", rule}, {"decision", decision}, {"count", row.second}};
  };
  return Object{
      {"runs", array_of(runs, run_row)}, {"decisions", array_of(decisions, decision_row)}, {"forgot", forgot}};
}

}  // namespace weir::report
