#include "analyzer/lsp/answers.hpp"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/findings/json_io.hpp"
#include "analyzer/findings/rule_text.hpp"
#include "analyzer/fix/fix.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::lsp {
namespace {

using findings::Finding;
using findings::Status;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

/// One check, and its positions as the editor counts them.
class View {
 public:
  View(const cli::CheckRequest& request, const UriOf& uri_of) : outcome(cli::check(request)), uri_of_(uri_of) {}

  std::string path(ir::Name file) const { return (outcome.root / ir::text_of(file).str()).lexically_normal(); }

  const std::string& uri(ir::Name file) const {
    std::string& known = uris_[file];
    return known.empty() ? known = uri_of_(path(file)) : known;
  }

  /// A position with no end runs to the end of its line.
  Range range(const ir::Position& at) const {
    const std::uint32_t line = std::max(at.line, 1U);
    const Place start = place(at.file, line, at.column);
    if (at.end_line < line) return {start, place(at.file, line, outcome.text.line(at.file, line).size() + 1)};
    return {start, std::max(start, place(at.file, at.end_line, at.end_column))};
  }

  /// The sink, then the entry's name.
  static std::array<ir::Position, 2> ends_of(const Finding& finding) {
    return {finding.sink().position, finding.flow.entry_position};
  }

  Object diagnostic_at(const ir::Position& at, const Finding& finding) const {
    const flow::Flow& flow = finding.flow;
    Array trace;
    for (const flow::TraceStep& step : flow.trace) {
      trace.push_back(
          Object{{"location", Object{{"uri", uri(step.position.file)}, {"range", json_of(range(step.position))}}},
                 {"message", report::printable(report::describe(step, flow))}});
    }
    const bool at_sink = at == finding.sink().position;
    const std::string message =
        at_sink ? report::message_of(flow)
                : report::printable(report::headline(flow) + ", at " + report::place_of(ends_of(finding)[0], outcome));
    const Severity severity = finding.status == Status::baselined ? Severity::hint
                              : at_sink && !flow.guessed          ? Severity::error
                                                                  : Severity::warning;
    Object result = diagnostic(range(at), severity, message);
    const int cwe = findings::text_of(flow.rule).cwe.front();
    result["code"] = std::string(rules::name_of(flow.rule));
    result["codeDescription"] =
        Object{{"href", "https://cwe.mitre.org/data/definitions/" + llvm::itostr(cwe) + ".html"}};
    result["relatedInformation"] = std::move(trace);
    return result;
  }

  Object action(const std::string& title, ir::Name file, const std::vector<fix::Edit>& edits, Array mended) const {
    const auto place_at = [&](std::size_t offset) {
      const ir::Position at = outcome.text.position(file, offset);
      return place(file, at.line, at.column);
    };
    Array changes;
    for (const auto& [span, text] : edits) {
      changes.push_back(Object{{"range", json_of({place_at(span.begin), place_at(span.end)})},
                               {"newText", findings::valid_utf8(text)}});
    }
    return Object{{"title", report::printable(title)},
                  {"kind", "quickfix"},
                  {"diagnostics", std::move(mended)},
                  {"edit", Object{{"changes", Object{{uri(file), std::move(changes)}}}}}};
  }

  const findings::Outcome outcome;

 private:
  Place place(ir::Name file, std::uint32_t line, std::uint32_t column) const {
    return {line - 1, outcome.text.utf16_column(file, line, column) - 1};
  }

  const UriOf& uri_of_;
  mutable std::map<ir::Name, std::string> uris_;
};

}  // namespace

Place read_place(const Value* value) {
  const Object* place = value ? value->getAsObject() : nullptr;
  if (!place || !place->getInteger("line") || !place->getInteger("character")) {
    throw std::invalid_argument("a position needs a line and a character");
  }
  return {*place->getInteger("line"), *place->getInteger("character")};
}

Range read_range(const Value* value) {
  const Object* range = value ? value->getAsObject() : nullptr;
  if (!range) throw std::invalid_argument("a range is missing");
  return {read_place(range->get("start")), read_place(range->get("end"))};
}

Value json_of(const Range& range) {
  const auto place = [](const Place& at) { return Object{{"line", at.first}, {"character", at.second}}; };
  return Object{{"start", place(range.start)}, {"end", place(range.end)}};
}

Object diagnostic(const Range& range, Severity severity, std::string_view message) {
  return Object{{"range", json_of(range)},
                {"severity", static_cast<int>(severity)},
                {"source", "weir"},
                {"message", report::printable(message)}};
}

Object diagnostics(const cli::CheckRequest& request, const UriOf& uri_of) {
  const View view(request, uri_of);
  Object files;
  const auto add = [&](ir::Name file, Object item) {
    files.try_emplace(view.uri(file), Array()).first->second.getAsArray()->push_back(std::move(item));
  };
  for (const Finding& finding : view.outcome.findings) {
    if (finding.status == Status::waived) continue;
    for (const ir::Position& at : View::ends_of(finding)) add(at.file, view.diagnostic_at(at, finding));
  }
  for (const auto& [at, message] : view.outcome.warnings) {
    if (at.file != ir::Name()) add(at.file, diagnostic(view.range(at), Severity::warning, message));
  }
  // Broken code may hide a finding, and must not look clean.
  for (const findings::Gap& gap : view.outcome.coverage.gaps) {
    if (gap.accepted || gap.file == ir::Name()) continue;
    add(gap.file,
        diagnostic({}, Severity::information, "Findings may be missing. This file was " + report::describe(gap)));
  }
  return files;
}

Array code_actions(const cli::CheckRequest& request, const UriOf& uri_of, const std::string& uri, const Range& range) {
  const View view(request, uri_of);
  std::map<const Finding*, Object> chosen;
  for (const Finding& finding : view.outcome.findings) {
    for (const ir::Position& at : View::ends_of(finding)) {
      if (finding.status == Status::waived || view.uri(at.file) != uri || !view.range(at).touches(range)) continue;
      chosen.emplace(&finding, view.diagnostic_at(at, finding));
    }
  }
  Array actions;
  const auto is_chosen = [&](const Finding& finding) { return chosen.contains(&finding); };
  for (const fix::Rewrite& rewrite : fix::rewrites(request, view.outcome, is_chosen)) {
    if (rewrite.edits.empty()) continue;
    Array mended;
    for (const auto& [finding, shown] : chosen) {
      if (finding->sink().position == rewrite.sink) mended.push_back(Object(shown));
    }
    const std::string title =
        rewrite.rule == rules::Rule::sql ? "Bind the values of the SQL at " : "Rewrite to weir::Command at ";
    Object action = view.action(title + report::place_of(rewrite.sink, view.outcome), rewrite.sink.file, rewrite.edits,
                                std::move(mended));
    action["isPreferred"] = true;
    actions.push_back(std::move(action));
  }
  std::set<std::pair<ir::Name, std::string>> offered;
  for (const auto& [finding, shown] : chosen) {
    const flow::Flow& flow = finding->flow;
    const std::optional<fix::Edit> comment = fix::waiver_comment(*finding, view.outcome);
    const ir::Name file = flow.entry_position.file;
    if (!comment || !offered.emplace(file, std::to_string(comment->span.begin) + comment->text).second) continue;
    const std::string title = "Waive " + std::string(rules::name_of(flow.rule)) + " for " +
                              (flow.argument.empty() ? "" : "'" + flow.argument + "' of ") + report::tool_of(flow);
    actions.push_back(view.action(title, file, {*comment}, Array{Object(shown)}));
  }
  return actions;
}

std::string hover_text(rules::Rule rule) {
  const findings::RuleText& text = findings::text_of(rule);
  const std::string name(rules::name_of(rule));
  const auto escaped = [](std::string_view words) {
    std::string out;
    for (const char c : words) out += llvm::StringRef("\\*_<>[]&$").contains(c) ? std::string{'\\', c} : std::string{c};
    return out;
  };
  return "**Weir `" + name + "`:** untrusted text is used as " + escaped(text.use) + "\n\n" + escaped(text.why) +
         "\n\n**Fix:** " + escaped(text.fix) + "\n\nFor an example, run `weir explain " + name + "`.";
}

}  // namespace weir::lsp
