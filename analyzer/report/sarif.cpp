// SARIF 2.1.0, as GitHub's code scanning and GitLab read it.
#include <llvm/ADT/StringExtras.h>

#include "analyzer/findings/rule_text.hpp"
#include "analyzer/report/json_values.hpp"
#include "analyzer/report/report.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::report {
namespace {

std::string percent_encoded(std::string_view path) {
  std::string uri;
  for (const char c : path) {
    uri += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c) ? std::string(1, c) : "%" + llvm::toHex({&c, 1});
  }
  return uri;
}

/// Braces make placeholders, and `[a](b)` makes a link. SARIF has backslash escapes only for links, and a viewer shows
/// those of any other text. GitLab drops a result whose message passes 2,048 characters.
std::string escaped(std::string_view text) {
  constexpr std::size_t most_bytes = 1900;
  const std::string shown = printable(text);
  const bool could_link = shown.find("](") != std::string::npos;
  std::string result;
  for (const char c : shown) {
    if (result.size() >= most_bytes && !continues_character(c)) return result + "…";
    if (could_link && (c == '[' || c == ']' || c == '\\')) result += '\\';
    result.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return result;
}

Object message(std::string_view text) { return Object{{"text", escaped(text)}}; }

/// Array{x} would be ambiguous between a list of one and a conversion.
Array only(Value value) {
  Array result;
  result.push_back(std::move(value));
  return result;
}

Object describe_rule(std::string_view name) {
  const findings::RuleText& text = findings::text_of(*rules::rule_named(name));
  Array tags = only("security");
  for (const int cwe : text.cwe) {
    // GitHub's spelling, and GitLab's.
    tags.push_back((cwe < 100 ? "external/cwe/cwe-0" : "external/cwe/cwe-") + std::to_string(cwe));
    tags.push_back("cwe-" + std::to_string(cwe));
  }
  const std::string id(name);
  return Object{
      {"id", id},
      {"name", "Untrusted" + llvm::convertToCamelFromSnakeCase(id, true)},
      {"shortDescription", message("Untrusted text is used as " + std::string(text.use))},
      {"fullDescription", message(text.why)},
      {"help", message(std::string(text.fix) + " Run 'weir explain " + id + "' for an example.")},
      {"helpUri", "https://cwe.mitre.org/data/definitions/" + std::to_string(text.cwe.front()) + ".html"},
      {"defaultConfiguration", Object{{"level", "error"}}},
      {"properties",
       Object{{"security-severity", valid_utf8(text.severity)}, {"precision", "high"}, {"tags", std::move(tags)}}},
  };
}

class Writer {
 public:
  explicit Writer(const findings::Outcome& outcome) : outcome_(outcome) {}

  void write_run(llvm::json::OStream& out) const {
    const Object driver{
        {"name", "Weir"}, {"semanticVersion", WEIR_VERSION}, {"rules", array_of(rules::rule_names, describe_rule)}};
    out.attribute("tool", Object{{"driver", Object(driver)}});
    out.attribute("columnKind", "utf16CodeUnits");
    // As Clang counts lines. SARIF's default lacks the last.
    out.attribute("newlineSequences", Array{"\r\n", "\n", "\r"});
    out.attribute("originalUriBaseIds",
                  Object{{"SRCROOT", Object{{"description", message("The root of the repository.")}}}});
    out.attribute("invocations", only(Object{{"executionSuccessful", true},
                                             {"exitCode", static_cast<int>(outcome_.verdict())},
                                             {"toolExecutionNotifications", notifications()}}));
    out.attribute("properties", Object{{"complete", outcome_.coverage.complete()},
                                       {"coverage", array_of(coverage_lines(outcome_.coverage), valid_utf8)}});
    // One at a time, since each of LLVM's JSON objects takes 4 KiB.
    out.attributeArray("results", [&] {
      for (const findings::Finding& finding : outcome_.findings) out.value(result(finding));
    });
  }

 private:
  /// A consumer does not resolve "..", so a file outside the repository has an absolute URI.
  Object artifact(ir::Name file) const {
    const std::string name = outcome_.stored_name(file);
    if (!name.starts_with("../")) return Object{{"uri", percent_encoded(name)}, {"uriBaseId", "SRCROOT"}};
    return Object{{"uri", "file://" + percent_encoded((outcome_.repository / name).lexically_normal().native())}};
  }

  /// GitHub needs all four numbers. A position with no end runs to the end of its line.
  Object region(ir::Position at) const {
    if (std::pair(at.end_line, at.end_column) <= std::pair(at.line, at.column)) {
      at.end_line = at.line;
      at.end_column = std::max<std::uint32_t>(at.column, outcome_.text.line(at.file, at.line).size() + 1);
    }
    return Object{{"startLine", at.line},
                  {"startColumn", outcome_.text.utf16_column(at.file, at.line, at.column)},
                  {"endLine", at.end_line},
                  {"endColumn", outcome_.text.utf16_column(at.file, at.end_line, at.end_column)}};
  }

  Object location(const ir::Position& at) const {
    Object physical{{"artifactLocation", artifact(at.file)}};
    if (at.line > 0) physical["region"] = region(at);
    return Object{{"physicalLocation", std::move(physical)}};
  }

  Object location(const ir::Position& at, const std::string& function, const std::string& label) const {
    Object result = location(at);
    result["logicalLocations"] = only(Object{{"fullyQualifiedName", printable(function)}, {"kind", "function"}});
    result["message"] = message(label);
    return result;
  }

  Array suppressions(const findings::Finding& finding) const {
    if (finding.status == findings::Status::open) return {};
    if (!finding.waiver) return only(Object{{"kind", "external"}, {"justification", "In the baseline."}});
    const findings::Waiver& waiver = outcome_.waivers[*finding.waiver];
    return only(Object{{"kind", waiver.in_comment ? "inSource" : "external"},
                       {"justification", printable(waiver.terms.reason)}});
  }

  Object result(const findings::Finding& finding) const {
    const flow::Flow& flow = finding.flow;
    const auto step_location = [&](const flow::TraceStep& step) {
      return location(step.position, step.function, describe(step, flow));
    };
    Array steps = array_of(flow.trace, [&](const auto& step) { return Object{{"location", step_location(step)}}; });
    Object entry = location(flow.entry_position, flow.entry, "entry: " + flow.entry);
    entry["id"] = 1;
    Object result{
        {"ruleId", word_for(flow.rule, rules::rule_names)},
        {"ruleIndex", static_cast<int>(flow.rule)},
        {"level", flow.guessed ? "warning" : "error"},
        // GitHub shows a related location only where the message links to it.
        {"message", Object{{"text", escaped(message_of(flow)) + " See [the entry](1)."}}},
        {"locations", only(step_location(finding.sink()))},
        {"relatedLocations", only(std::move(entry))},
        {"codeFlows", only(Object{{"threadFlows", only(Object{{"locations", std::move(steps)}})}})},
        {"partialFingerprints",
         Object{{"weir/v1", finding.fingerprint}, {"primaryLocationLineHash", finding.fingerprint}}},
        {"suppressions", suppressions(finding)},
        {"properties", Object{{"tool", valid_utf8(tool_of(flow))},
                              {"argument", valid_utf8(flow.argument)},
                              {"kind", valid_utf8(kind_of(flow))},
                              {"confidence", valid_utf8(confidence_of(flow))}}},
    };
    if (outcome_.stale_rows) result["baselineState"] = finding.status == findings::Status::open ? "new" : "unchanged";
    return result;
  }

  Array notifications() const {
    Array result;
    const auto add = [&](const char* level, const ir::Position& at, const std::string& text) {
      Object notification{{"level", level}, {"message", message(text)}};
      if (at.file != ir::Name()) notification["locations"] = only(location(at));
      result.push_back(std::move(notification));
    };
    for (const findings::Gap& gap : outcome_.coverage.gaps)
      add(gap.accepted ? "note" : "warning", {gap.file}, describe(gap));
    for (const auto& [position, text] : outcome_.warnings) add("warning", position, text);
    return result;
  }

  const findings::Outcome& outcome_;
};

}  // namespace

std::string sarif(const findings::Outcome& outcome) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  // GitLab takes 10 MB, most of which indentation would fill.
  llvm::json::OStream out(stream);
  out.object([&] {
    out.attribute("$schema",
                  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
    out.attribute("version", "2.1.0");
    out.attributeArray("runs", [&] { out.object([&] { Writer(outcome).write_run(out); }); });
  });
  text += '\n';
  return text;
}

}  // namespace weir::report
