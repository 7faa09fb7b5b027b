#include "analyzer/findings/policy_changes.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "rules/yaml_reader.hpp"

namespace weir::findings {
namespace {

std::string spelling(const rules::YamlValue& value) {
  std::vector<std::string> parts;
  if (value.is_map()) {
    for (const auto& [key, member] : value.members()) parts.push_back(key + ": " + spelling(member));
    std::ranges::sort(parts);
    return "{" + llvm::join(parts, ", ") + "}";
  }
  // The schema has no lists of lists, and reads a lone value as a list of one.
  for (const rules::YamlValue& item : value.items()) parts.push_back(item.is_map() ? spelling(item) : item.text());
  // Quotes keep a value from passing for other keys and values.
  for (std::string& part : parts) {
    if (part.find_first_of(",\"") != std::string::npos) part = "\"" + llvm::join(llvm::split(part, '"'), "\"\"") + "\"";
  }
  return parts.size() == 1 ? parts.front() : "[" + llvm::join(parts, ", ") + "]";
}

/// The terms of `these`, counted with their repeats, that `those` lack.
std::vector<Term> surplus(const std::vector<Term>& these, const std::vector<Term>& those) {
  std::map<std::pair<std::string_view, std::string_view>, int> available;
  for (const Term& term : those) ++available[{term.kind, term.text}];
  std::vector<Term> result;
  for (const Term& term : these) {
    if (--available[{term.kind, term.text}] < 0) result.push_back(term);
  }
  return result;
}

}  // namespace

std::vector<Term> config_terms(const rules::YamlValue& document, ir::Name file) {
  std::vector<Term> terms;
  for (const auto& [key, rows] : document.members()) {
    if (key == "version") continue;
    for (const rules::YamlValue& row : rows.items()) {
      terms.push_back({key, spelling(row), {file, position_of(row.where()).line}});
    }
  }
  return terms;
}

Term term_of(const Waiver& comment) {
  const rules::Waiver& terms = comment.terms;
  std::string text = "waive " + std::string(rules::name_of(terms.rule));
  if (!terms.argument.empty()) text += " argument=" + terms.argument;
  if (!terms.expires.empty()) text += " expires=" + terms.expires;
  if (!comment.fits.empty()) text += " for " + llvm::join(comment.fits, ", ");
  return {"comment", text + ": " + terms.reason, comment.position};
}

Term term_of(const ir::Annotation& annotation) {
  return {"annotation", (ir::text_of(annotation.text) + " on " + ir::text_of(annotation.function)).str(),
          annotation.position};
}

Term term_of(const BaselineRow& row) {
  // Only the key has any effect, and the rest of a row is whatever its author wrote.
  return {"baseline", std::string(key_of(row.fingerprint)) + " (" + row.rule + " from " +
                          (row.tool.empty() ? row.entry : row.tool) + " to " + row.sink + ")"};
}

std::vector<Term> unchecked_terms(const Coverage& coverage, const std::function<std::string(ir::Name)>& stored_name) {
  std::vector<Term> terms;
  const auto add = [&](ir::Name file, const char* why) {
    terms.push_back({"unchecked", stored_name(file) + why, {file}});
  };
  for (const std::string& file : coverage.excluded) add(ir::intern(file), " is excluded");
  for (const Gap& gap : coverage.gaps) {
    if (gap.accepted && gap.file != ir::Name()) add(gap.file, " is not fully analysed, and that gap is accepted");
  }
  for (const std::string& file : coverage.library_files) add(ir::intern(file), " is taken for library code");
  return terms;
}

std::vector<PolicyChange> policy_changes(const std::vector<Term>& base, const std::vector<Term>& head) {
  static constexpr std::array only_loosen = {"waivers", "mappers",  "accept",   "exclude",
                                             "comment", "baseline", "unchecked"};
  std::vector<PolicyChange> changes;
  for (Term& term : surplus(base, head)) {
    if (!llvm::is_contained(only_loosen, term.kind)) changes.push_back({{term.kind, term.text}, false});
  }
  for (Term& term : surplus(head, base)) changes.push_back({std::move(term)});
  return changes;
}

}  // namespace weir::findings
