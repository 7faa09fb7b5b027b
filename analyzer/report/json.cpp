// Weir's own JSON: all of an outcome. docs/formats.md is its manual.
#include <llvm/Support/FormatVariadic.h>

#include "analyzer/findings/rule_text.hpp"
#include "analyzer/report/json_values.hpp"
#include "analyzer/report/report.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::report {
namespace {

constexpr std::array<std::string_view, 10> step_names = {"source",   "pick",   "assign", "call",   "parameter",
                                                         "returned", "shared", "file",   "mapped", "sink"};
constexpr std::array<std::string_view, 4> quoting_names = {"unknown", "none", "single", "double"};

class Writer {
 public:
  explicit Writer(const findings::Outcome& outcome) : outcome_(outcome) {}

  Object all() const {
    Object result{
        {"format", "weir-check"},
        {"version", json_version},
        {"weir", WEIR_VERSION},
        {"rules_digest", rules_digest(outcome_)},
        {"sources_digest", outcome_.sources_digest},
        {"config", text_or_null(outcome_.stored_name(outcome_.config))},
        {"process_sources", outcome_.process_sources},
        {"verdict", valid_utf8(name_of(outcome_.verdict()))},
        {"summary", verdict_line(outcome_)},
        {"findings", list(outcome_.findings)},
        {"mapped", list(outcome_.mapped)},
        {"tools", list(outcome_.tools)},
        {"waivers", list(outcome_.waivers)},
        {"mappers", list(outcome_.mappers)},
        {"warnings", list(outcome_.warnings)},
        {"coverage", of(outcome_.coverage)},
        {"baseline", nullptr},
        {"policy_changes", outcome_.policy_changes ? Value(list(*outcome_.policy_changes)) : Value(nullptr)},
    };
    if (outcome_.stale_rows) {
      result["baseline"] = Object{{"new", outcome_.count(findings::Status::open)},
                                  {"unchanged", outcome_.count(findings::Status::baselined)},
                                  {"stale", list(*outcome_.stale_rows)}};
    }
    return result;
  }

 private:
  template <class Range>
  Array list(const Range& items) const {
    return array_of(items, [this](const auto& item) { return this->of(item); });
  }

  /// An object of a position's fields and the given ones.
  Object at(const ir::Position& position, std::initializer_list<Object::KV> fields) const {
    Object object(fields);
    object["file"] = text_or_null(outcome_.stored_name(position.file));
    for (const auto& [name, number] : {std::pair("line", position.line),
                                       {"column", position.column},
                                       {"end_line", position.end_line},
                                       {"end_column", position.end_column}}) {
      if (number > 0) object[name] = number;
    }
    return object;
  }

  Object of(const flow::TraceStep& step, const flow::Flow& flow, bool key) const {
    auto [before, marked, after] = excerpt_at(step.position, outcome_.text);
    return at(step.position,
              {{"kind", word_for(step.kind, step_names)},
               {"function", valid_utf8(step.function)},
               {"subject", valid_utf8(step.subject)},
               {"key", key},
               {"message", valid_utf8(describe(step, flow))},
               {"excerpt",
                Object{{"before", std::move(before)}, {"marked", std::move(marked)}, {"after", std::move(after)}}}});
  }

  Object of(const flow::Flow& flow) const {
    const flow::TraceStep& sink = flow.trace.back();
    const std::set<std::size_t> kept = short_trace(flow.trace);
    return Object{
        {"rule", word_for(flow.rule, rules::rule_names)},
        {"tool", text_or_null(flow.tool)},
        {"entry", at(flow.entry_position, {{"function", valid_utf8(flow.entry)}})},
        {"argument", text_or_null(flow.argument)},
        {"source", valid_utf8(flow.source)},
        {"sink", at(sink.position, {{"function", valid_utf8(sink.function)}, {"callee", valid_utf8(callee_of(flow))}})},
        {"mapper", text_or_null(flow.mapper)},
        {"sandboxed", outcome_.is_sandboxed(flow)},
        {"confidence", valid_utf8(confidence_of(flow))},
        {"trace", array_of(flow.trace,
                           [&](const flow::TraceStep& step) {
                             return of(step, flow, kept.contains(&step - flow.trace.data()));
                           })},
    };
  }

  Object of(const findings::Finding& finding) const {
    const flow::Flow& flow = finding.flow;
    Object result = of(flow);
    result.erase("mapper");
    result.erase("sandboxed");
    result["fingerprint"] = finding.fingerprint;
    result["status"] = word_for(finding.status, findings::status_names);
    result["waiver"] = finding.waiver ? Value(of(outcome_.waivers[*finding.waiver])) : Value(nullptr);
    result["kind"] = valid_utf8(kind_of(flow));
    result["message"] = valid_utf8(headline(flow));
    result["text"] = text_or_null(hole_of(flow));
    result["quoting"] = word_for(flow.quoting, quoting_names);
    result["checks"] = list(flow.checks);
    result["notes"] = array_of(notes_on(flow), valid_utf8);
    result["why"] = valid_utf8(findings::text_of(flow.rule).why);
    result["fix"] = valid_utf8(findings::text_of(flow.rule).fix);
    return result;
  }

  Object of(const flow::Check& check) const { return at(check.position, {{"function", valid_utf8(check.function)}}); }
  Object of(const flow::Tool& tool) const {
    return at(tool.position, {{"name", valid_utf8(tool.name)}, {"function", valid_utf8(tool.entry)}});
  }
  Object of(const flow::SourceSite& site) const { return at(site.position, {{"what", valid_utf8(site.what)}}); }
  Object of(const flow::UnresolvedCall& call) const {
    return at(call.position, {{"callee", text_or_null(call.callee)}});
  }
  Object of(const findings::Warning& warning) const {
    return at(warning.position, {{"message", valid_utf8(warning.message)}});
  }

  Object of(const findings::Waiver& waiver) const {
    return at(waiver.position, {{"entry", text_or_null(waiver.terms.entry)},
                                {"rule", word_for(waiver.terms.rule, rules::rule_names)},
                                {"argument", text_or_null(waiver.terms.argument)},
                                {"reason", valid_utf8(waiver.terms.reason)},
                                {"expires", text_or_null(waiver.terms.expires)},
                                {"state", word_for(waiver.state, findings::waiver_state_names)},
                                {"findings", waiver.findings}});
  }

  Object of(const rules::Mapper& mapper) const {
    Array names;
    for (const std::string_view name : rules::rule_names) {
      if (mapper.rules & rules::bit_of(*rules::rule_named(name))) names.push_back(valid_utf8(name));
    }
    return at(findings::position_of(mapper.where),
              {{"functions", array_of(mapper.functions, [](const auto& each) { return valid_utf8(each.name); })},
               {"rules", std::move(names)},
               {"reason", valid_utf8(mapper.reason)}});
  }

  Object of(const findings::BaselineRow& row) const {
    return Object{{"rule", row.rule},
                  {"tool", text_or_null(row.tool)},
                  {"entry", row.entry},
                  {"argument", text_or_null(row.argument)},
                  {"sink", row.sink},
                  {"file", row.file},
                  {"fingerprint", row.fingerprint}};
  }

  Object of(const findings::PolicyChange& change) const {
    return at(change.term.position, {{"kind", valid_utf8(change.term.kind)},
                                     {"text", valid_utf8(change.term.text)},
                                     {"added", change.added},
                                     {"in_force", change.in_force}});
  }

  Object of(const findings::Gap& gap) const {
    return at({gap.file}, {{"gap", word_for(gap.kind, rules::gap_names)},
                           {"cause", valid_utf8(gap.cause)},
                           {"accepted", text_or_null(gap.accepted.value_or(""))}});
  }

  Object of(const findings::Coverage& coverage) const {
    const auto file = [&](const std::string& name) { return valid_utf8(outcome_.stored_name(ir::intern(name))); };
    Object languages;
    for (const auto& [language, bytes] : coverage.language_bytes) languages[language] = bytes;
    return Object{{"complete", coverage.complete()},
                  {"files_analysed", coverage.analysed},
                  {"functions", coverage.functions},
                  {"gaps", list(coverage.gaps)},
                  {"excluded", array_of(coverage.excluded, file)},
                  {"library_files", coverage.library_files.size()},
                  {"sources", list(coverage.sources)},
                  {"unresolved_calls", list(coverage.unresolved)},
                  {"widened", array_of(coverage.widened, valid_utf8)},
                  {"language_bytes", std::move(languages)},
                  {"unread_percent", coverage.unread_percent()}};
  }

  const findings::Outcome& outcome_;
};

}  // namespace

Object json(const findings::Outcome& outcome) { return Writer(outcome).all(); }

std::string serialise(const Value& value) { return llvm::formatv("{0:2}\n", value); }

}  // namespace weir::report
