// An answer claims no more than its evidence: what is missing is "Not shown", never a pass.
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "analyzer/report/audit/routes.hpp"
#include "analyzer/report/json_values.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::report {
namespace {

using findings::first_few;

constexpr std::array<std::string_view, 5> question_texts = {
    "Could a typed operation stand in for the shell or interpreter?",
    "Is model or tool text ever joined into something executable?",
    "Can the execution environment reach a host socket or an inherited credential?",
    "Are the limits on files, network, processes, time, memory and output enforced outside the model?",
    "Do attempts at traversal, package install, forking, network use, secret reads and escape fail safely?"};

enum class Standing : std::uint8_t { good, partly, bad, not_shown };
constexpr std::array<std::string_view, 4> standing_names = {"good", "partly", "bad", "not-shown"};

struct Answer {
  Standing standing = Standing::not_shown;
  std::string text = "Not shown";
  std::vector<std::string> evidence;
};

/// The tools whose unmapped flows break these rules, and fit `wanted`.
template <class Predicate>
std::set<std::string> tools_with(const std::vector<Route>& routes, rules::RuleSet rules, Predicate wanted) {
  std::set<std::string> tools;
  for (const auto& [flow, guarding, sandboxed] : routes) {
    if (guarding != Guarding::mapped && (rules & bit_of(flow->rule)) && wanted(*flow)) tools.insert(tool_of(*flow));
  }
  return tools;
}

std::string named(const std::set<std::string>& tools) {
  return counted(tools.size(), "tool") + " (" + first_few({tools.begin(), tools.end()}) + ")";
}

/// For a question whose answer rests on having found nothing.
Answer from_absence(const findings::Coverage& coverage, std::string text, std::string evidence) {
  if (coverage.analysed == 0 || coverage.count(rules::Gap::no_sources) > 0) {
    return {.evidence = {"No source of model or tool text was seen, so nothing was traced."}};
  }
  if (!coverage.complete()) return {.evidence = {std::move(evidence), "The scan is incomplete."}};
  Answer answer{Standing::good, std::move(text), {std::move(evidence)}};
  const std::size_t unread = coverage.gaps.size() + coverage.excluded.size();
  if (unread > 0)
    answer.evidence.push_back("Excluded, or accepted as not fully analysed: " + counted(unread, "file") + ".");
  if (const unsigned percent = coverage.unread_percent()) {
    answer.evidence.push_back(std::to_string(percent) + "% of the source code is not C or C++, and was not read.");
  }
  if (answer.evidence.size() > 1) answer.text += ", in the code that was read";
  return answer;
}

Answer typed_operation(const std::vector<Route>& routes, const findings::Coverage& coverage) {
  const Tally flows = tally(routes, execution_rules);
  const auto partial = tools_with(routes, execution_rules, [](const flow::Flow& flow) { return !flow.whole; });
  const auto whole = tools_with(routes, execution_rules, [](const flow::Flow& flow) { return flow.whole; });
  const std::string counts = "Flows to a shell, interpreter or other program: " + flows.text() + ".";
  if (partial.empty() && whole.empty()) return from_absence(coverage, "None is left to replace", counts);
  Answer answer{flows.unguarded > 0 ? Standing::bad : Standing::partly,
                partial.empty() ? "Only by narrowing a tool" : "Yes"};
  if (!partial.empty())
    answer.evidence.push_back("In " + named(partial) +
                              " the model fills part of a fixed command, which a typed operation can do.");
  if (!whole.empty())
    answer.evidence.push_back("In " + named(whole) + " it supplies the whole, which needs a sandbox.");
  return answer;
}

Answer joined_text(const std::vector<Route>& routes, const findings::Coverage& coverage) {
  constexpr rules::RuleSet places = bit_of(rules::Rule::path) | bit_of(rules::Rule::network);
  const Tally code = tally(routes, rules::all_rules & ~places), other = tally(routes, places);
  const std::string counts = "Flows to commands, code, SQL or templates: " + code.text() + ".";
  Answer answer = code.unguarded > 0 ? Answer{Standing::bad, "Yes", {counts}}
                  : code.waived > 0  ? Answer{Standing::partly, "Yes, under waiver", {counts}}
                                     : from_absence(coverage, "No", counts);
  if (other.worst() != Guarding::none) answer.evidence.push_back("To file names and URLs: " + other.text() + ".");
  return answer;
}

/// Questions 3 to 5. `safe` and `unsafe` are the two plain answers.
Answer sandbox(int question, const std::string& safe, const std::string& unsafe, const std::vector<Route>& routes,
               const std::optional<Doctor>& doctor) {
  if (!doctor) return {.evidence = {"It takes probes of the host: add the output of weir-guard doctor with --doctor."}};
  if (doctor->refusal) return {.evidence = {"No sandbox could be made on the probed host: " + *doctor->refusal + "."}};
  std::vector<std::string> blocked, succeeded, unclear;
  std::set<std::string> categories;
  for (const Probe& probe : doctor->probes) {
    // Question 5 names secret reads too.
    if (probe.question != question && !(question == 5 && probe.category == "secret")) continue;
    (probe.blocked() ? blocked : probe.verdict == "fail" ? succeeded : unclear).push_back(probe.description);
    categories.insert(probe.category);
  }
  if (categories.empty()) return {.evidence = {"The doctor's output has no probe for this."}};

  Answer answer;
  std::set<std::string> inside, outside;
  for (const auto& [flow, guarding, sandboxed] : routes) {
    if (execution_rules & bit_of(flow->rule)) (sandboxed ? inside : outside).insert(tool_of(*flow));
  }
  if (!succeeded.empty()) {
    answer = {Standing::bad, unsafe, {"Succeeded in the sandbox: " + first_few(succeeded) + "."}};
  } else if (!unclear.empty()) {
    answer.evidence.push_back("Inconclusive: " + first_few(unclear) + ".");
  } else if (!outside.empty()) {
    answer = {Standing::partly, "Shown for the sandbox only"};
  } else {
    answer = {doctor->lacked.empty() ? Standing::good : Standing::partly, safe + ", in the sandbox"};
  }
  answer.evidence.push_back(std::to_string(blocked.size()) + " of " +
                            counted(blocked.size() + succeeded.size() + unclear.size(), "probe") + " blocked (" +
                            llvm::join(categories, ", ") + "), in tier " + doctor->tier + ".");
  if (!doctor->lacked.empty()) answer.evidence.push_back("That tier lacks " + llvm::join(doctor->lacked, "; ") + ".");
  if (!inside.empty()) answer.evidence.push_back("Seen to use it: " + named(inside) + ".");
  if (!outside.empty()) answer.evidence.push_back("Not seen to use it: " + named(outside) + ".");
  return answer;
}

}  // namespace

Array questions(const std::vector<Route>& routes, const findings::Coverage& coverage,
                const std::optional<Doctor>& doctor) {
  Array result;
  for (const Answer& answer :
       {typed_operation(routes, coverage), joined_text(routes, coverage), sandbox(3, "No", "Yes", routes, doctor),
        sandbox(4, "Yes", "No", routes, doctor), sandbox(5, "Yes", "No", routes, doctor)}) {
    result.push_back(Object{{"number", result.size() + 1},
                            {"question", word_for(result.size(), question_texts)},
                            {"standing", word_for(answer.standing, standing_names)},
                            {"answer", answer.text},
                            {"evidence", array_of(answer.evidence, valid_utf8)}});
  }
  return result;
}

}  // namespace weir::report
