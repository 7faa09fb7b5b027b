// The mapping to published controls. A report gives evidence for a control; it never says "compliant".
#include "analyzer/findings/rule_text.hpp"
#include "analyzer/report/audit/routes.hpp"
#include "analyzer/report/json_values.hpp"

namespace weir::report {
namespace {

struct Control {
  std::string framework, id, title;
  rules::RuleSet rules = 0;
  std::vector<int> questions;
};

std::vector<Control> control_table() {
  using rules::all_rules;
  const std::string agentic = "OWASP Agentic 2026", llm = "OWASP LLM 2025 and 2026", nist = "NIST SP 800-53 r5",
                    ssdf = "NIST SSDF 1.1", atlas = "MITRE ATLAS 5.6";
  std::vector<Control> table = {
      {agentic, "ASI05", "Unexpected Code Execution", execution_rules | bit_of(rules::Rule::template_), {1, 2, 5}},
      {agentic, "ASI02", "Tool Misuse & Exploitation", all_rules, {4}},
      {llm, "LLM05:2025, LLM10:2026", "Improper Output Handling", all_rules, {2}},
      {llm, "LLM06:2025, LLM03:2026", "Excessive Agency", execution_rules, {1, 3, 4}},
      {"OWASP MCP 2025", "MCP05:2025", "Command Injection & Execution", execution_rules, {2}},
      {nist, "SI-10", "Information Input Validation", all_rules},
      {nist, "SI-10(6)", "Injection Prevention", all_rules, {2}},
      {nist, "SI-15", "Information Output Filtering", 0, {5}},
      {nist, "SC-39", "Process Isolation", 0, {3, 5}},
      {nist, "SA-11", "Developer Testing and Evaluation", all_rules},
      {nist, "AC-6", "Least Privilege", 0, {3, 4}},
      {nist, "CM-7", "Least Functionality", execution_rules, {1}},
      {ssdf, "PW.5", "Secure coding practices", all_rules},
      {ssdf, "PW.7", "Review or analysis of human-readable code", all_rules},
      {atlas, "AML.T0050", "Command and Scripting Interpreter", execution_rules, {1}},
      {atlas, "AML.T0051", "LLM Prompt Injection", all_rules, {2}},
      {atlas, "AML.T0053", "AI Agent Tool Invocation", all_rules},
      {atlas, "AML.T0105", "Escape to Host", 0, {3, 5}},
      {atlas, "AML.M0033", "Input and output validation for agent components", all_rules},
  };
  const std::map<int, const char*> weaknesses = {{22, "Path traversal"},
                                                 {59, "Link following"},
                                                 {78, "OS command injection"},
                                                 {88, "Argument injection"},
                                                 {89, "SQL injection"},
                                                 {94, "Code injection"},
                                                 {95, "Eval injection"},
                                                 {134, "Externally controlled format string"},
                                                 {829, "Functionality from an untrusted source"},
                                                 {918, "Server-side request forgery"},
                                                 {1336, "Template injection"}};
  for (const auto& [id, title] : weaknesses) {
    Control& control = table.emplace_back(Control{"CWE 4", "CWE-" + std::to_string(id), title});
    for (const std::string_view name : rules::rule_names) {
      const rules::Rule rule = *rules::rule_named(name);
      if (llvm::is_contained(findings::text_of(rule).cwe, id)) control.rules |= bit_of(rule);
    }
  }
  return table;
}

}  // namespace

Array controls(const std::vector<Route>& routes, const Array& questions) {
  return array_of(control_table(), [&](const Control& control) {
    const Tally flows = tally(routes, control.rules);
    const auto answer = [&](int number) {
      const Object& question = *questions[number - 1].getAsObject();
      return Object{{"number", number}, {"standing", *question.get("standing")}};
    };
    return Object{{"framework", control.framework},
                  {"id", control.id},
                  {"title", control.title},
                  {"flows", control.rules ? Value(flows.text()) : Value(nullptr)},
                  {"state", word_for(flows.worst(), guarding_names)},
                  {"questions", array_of(control.questions, answer)}};
  });
}

}  // namespace weir::report
