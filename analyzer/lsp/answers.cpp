#include "analyzer/lsp/answers.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "analyzer/findings/rule_text.hpp"
#include "analyzer/fix/fix.hpp"
#include "analyzer/project/json_io.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::lsp {
namespace {

using findings::Finding;
using findings::Status;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

void write_range(llvm::json::OStream& out, const Range& range) {
  out.attributeObject("range", [&] {
    for (const auto& [name, place] : {std::pair("start", range.start), {"end", range.end}}) {
      out.attributeObject(name, [&] {
        out.attribute("line", place.first);
        out.attribute("character", place.second);
      });
    }
  });
}

Value parsed(const Diagnostic& shown) { return llvm::cantFail(llvm::json::parse(shown.json)); }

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

  Diagnostic diagnostic_at(const ir::Position& at, const Finding& finding) const {
    const flow::Flow& flow = finding.flow;
    const bool at_sink = at == finding.sink().position;
    const std::string message =
        at_sink ? report::message_of(flow)
                : report::printable(report::headline(flow) + ", at " + report::place_of(ends_of(finding)[0], outcome));
    const Severity severity = finding.status == Status::baselined ? Severity::hint
                              : at_sink && !flow.guessed          ? Severity::error
                                                                  : Severity::warning;
    const std::string rule(rules::name_of(flow.rule)), cwe = llvm::itostr(findings::text_of(flow.rule).cwe.front());
    Diagnostic result = diagnostic(uri(at.file), range(at), severity, message, [&](llvm::json::OStream& out) {
      out.attribute("code", rule);
      out.attribute("codeDescription", Object{{"href", "https://cwe.mitre.org/data/definitions/" + cwe + ".html"}});
      out.attributeArray("relatedInformation", [&] {
        for (const flow::TraceStep& step : flow.trace) out.object([&] { write_step(out, step, flow); });
      });
    });
    result.rule = rule;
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
                               {"newText", project::valid_utf8(text)}});
    }
    return Object{{"title", report::printable(title)},
                  {"kind", "quickfix"},
                  {"diagnostics", std::move(mended)},
                  {"edit", Object{{"changes", Object{{uri(file), std::move(changes)}}}}}};
  }

  const findings::Outcome outcome;

 private:
  void write_step(llvm::json::OStream& out, const flow::TraceStep& step, const flow::Flow& flow) const {
    out.attributeObject("location", [&] {
      out.attribute("uri", uri(step.position.file));
      write_range(out, range(step.position));
    });
    out.attribute("message", report::printable(report::describe(step, flow)));
  }

  Place place(ir::Name file, std::uint32_t line, std::uint32_t column) const {
    return {line - 1, outcome.text.utf16_column(file, line, column) - 1};
  }

  const UriOf& uri_of_;
  mutable std::map<ir::Name, std::string> uris_;
};

}  // namespace

Value json_of(const Range& range) {
  const auto place = [](const Place& at) { return Object{{"line", at.first}, {"character", at.second}}; };
  return Object{{"start", place(range.start)}, {"end", place(range.end)}};
}

Diagnostic diagnostic(std::string uri, const Range& range, Severity severity, std::string_view message,
                      llvm::function_ref<void(llvm::json::OStream&)> write_more) {
  Diagnostic result{std::move(uri), range};
  llvm::raw_string_ostream text(result.json);
  llvm::json::OStream out(text);
  out.object([&] {
    write_range(out, range);
    out.attribute("severity", static_cast<int>(severity));
    out.attribute("source", "weir");
    out.attribute("message", report::printable(message));
    if (write_more) write_more(out);
  });
  return result;
}

std::vector<Diagnostic> diagnostics(const cli::CheckRequest& request, const UriOf& uri_of) {
  const View view(request, uri_of);
  std::vector<Diagnostic> all;
  for (const Finding& finding : view.outcome.findings) {
    if (finding.status == Status::waived) continue;
    for (const ir::Position& at : View::ends_of(finding)) all.push_back(view.diagnostic_at(at, finding));
  }
  for (const auto& [at, message] : view.outcome.warnings) {
    if (at.file != ir::Name()) all.push_back(diagnostic(view.uri(at.file), view.range(at), Severity::warning, message));
  }
  // Broken code may hide a finding, and must not look clean.
  for (const findings::Gap& gap : view.outcome.coverage.gaps) {
    if (gap.accepted || gap.file == ir::Name()) continue;
    all.push_back(diagnostic(view.uri(gap.file), {}, Severity::information,
                             "Findings may be missing. This file was " + report::describe(gap)));
  }
  return all;
}

Array code_actions(const cli::CheckRequest& request, const UriOf& uri_of, const std::string& uri, const Range& range) {
  const View view(request, uri_of);
  std::map<const Finding*, Diagnostic> chosen;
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
      if (finding->sink().position == rewrite.sink) mended.push_back(parsed(shown));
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
    actions.push_back(view.action(title, file, {*comment}, Array({parsed(shown)})));
  }
  return actions;
}

std::string hover_text(rules::Rule rule, bool markdown) {
  const findings::RuleText& text = findings::text_of(rule);
  const std::string name(rules::name_of(rule));
  if (!markdown) {
    return llvm::formatv("Weir {0}: untrusted text is used as {1}\n\n{2}\n\nFix: {3}", name, text.use, text.why,
                         text.fix);
  }
  const auto escaped = [](std::string_view words) {
    std::string out;
    for (const char c : words) out += llvm::StringRef("\\*_<>[]&$").contains(c) ? std::string{'\\', c} : std::string{c};
    return out;
  };
  return "**Weir `" + name + "`:** untrusted text is used as " + escaped(text.use) + "\n\n" + escaped(text.why) +
         "\n\n**Fix:** " + escaped(text.fix) + "\n\nFor an example, run `weir explain " + name + "`.";
}

}  // namespace weir::lsp
