#include "analyzer/report/explain.hpp"

#include <llvm/ADT/StringExtras.h>

#include <map>

#include "analyzer/findings/rule_text.hpp"

namespace weir::report {
namespace {

std::string example(std::string_view file) {
  static const std::map<std::string_view, llvm::StringRef> examples = {
#include "examples.inc"
  };
  std::string indented;
  for (const llvm::StringRef line : llvm::split(examples.at(file).rtrim(), '\n')) {
    indented += line.empty() ? "\n" : "    " + line.str() + "\n";
  }
  return indented;
}

}  // namespace

std::string explain(rules::Rule rule) {
  const findings::RuleText& text = findings::text_of(rule);
  const std::string name(rules::name_of(rule));
  std::string out = name + ": untrusted text is used as " + std::string(text.use) + "\n\n";
  out += "Sinks: " + std::string(text.sinks) + ".\n";
  out += "Why:   " + std::string(text.why) + "\n";
  out += "Fix:   " + std::string(text.fix) + "\n";
  out += "See:   " + llvm::join(llvm::map_range(text.cwe, [](int id) { return "CWE-" + std::to_string(id); }), ", ");
  out += "\n\nUnsafe:\n\n" + example(name + "_unsafe.cpp") + "\nFixed:\n\n" + example(name + "_fixed.cpp");
  out += "\nThe fix can be checked at once. To build it, link runtime-guard: see docs/mappers.md.\n";
  return out + "\nIf the tool cannot be made safe, waive it in a comment at its handler:\n\n    // weir: waive " +
         name + ": REASON\n";
}

std::string list_rules() {
  std::string out;
  for (const std::string_view name : rules::rule_names) {
    out.append(name).append(10 - name.size(), ' ').append(findings::text_of(*rules::rule_named(name)).sinks) += '\n';
  }
  return out;
}

}  // namespace weir::report
