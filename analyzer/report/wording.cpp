#include "analyzer/report/wording.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

#include "analyzer/findings/rule_text.hpp"
#include "analyzer/ir/cache.hpp"

namespace weir::report {
namespace {

using findings::Status;

constexpr std::pair<std::string_view, std::string_view> program_table[] = {
#include "programs.inc"
};

std::string in_quotes(const std::string& text) { return "'" + text + "'"; }

std::string first_bytes(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  while (most > 0 && continues_character(text[most])) --most;
  return std::string(text.substr(0, most)) + "…";
}

}  // namespace

std::string last_bytes(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  text.remove_prefix(text.size() - most);
  while (!text.empty() && continues_character(text.front())) text.remove_prefix(1);
  return "…" + std::string(text);
}

std::string counts(std::initializer_list<std::pair<std::size_t, const char*>> parts) {
  std::vector<std::string> shown;
  for (const auto& [count, label] : parts) {
    if (count > 0) shown.push_back(std::to_string(count) + " " + label);
  }
  return llvm::join(shown, ", ");
}

std::string printable(std::string_view text) {
  std::string result;
  const auto* next = reinterpret_cast<const llvm::UTF8*>(text.data());
  const auto* const end = next + text.size();
  while (next != end) {
    const llvm::UTF8* const start = next;
    llvm::UTF32 point = 0;
    if (llvm::isPrint(*start) || *start == '\t') {
      result += *next++ == '\t' ? ' ' : static_cast<char>(*start);
    } else if (llvm::convertUTF8Sequence(&next, end, &point, llvm::strictConversion) != llvm::conversionOK) {
      result += "<" + llvm::utohexstr(*start) + ">";
      next = start + 1;
    } else if (llvm::sys::unicode::isPrintable(static_cast<int>(point))) {
      result.append(start, next);
    } else {
      const std::string digits = llvm::utohexstr(point);
      result +=
          point == '\n' ? "\\n" : "<U+" + std::string(4 - std::min<std::size_t>(4, digits.size()), '0') + digits + ">";
    }
  }
  return result;
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

const std::string& tool_of(const flow::Flow& flow) { return flow.tool.empty() ? flow.entry : flow.tool; }

std::string callee_of(const flow::Flow& flow) {
  const std::string& callee = flow.trace.back().subject;
  const llvm::StringRef owner = ir::owner_part(callee);
  return callee.find("::") != std::string::npos && ir::last_part(owner) == ir::last_part(callee) ? owner.str() : callee;
}

std::string headline(const flow::Flow& flow) {
  const std::string owner = flow.tool.empty() ? flow.entry : "tool " + in_quotes(flow.tool);
  const std::string what = flow.argument.empty() ? "text from " + flow.source : "argument " + in_quotes(flow.argument);
  const char* link = flow.tool.empty() || flow.argument.empty() ? " in " : " of ";
  return what + link + owner + " reaches " + callee_of(flow) + (flow.whole ? " as " : " as part of ") +
         std::string(findings::text_of(flow.rule).use);
}

std::string place_of(const ir::Position& position, const findings::Outcome& outcome) {
  return outcome.stored_name(position.file) + (position.line > 0 ? ":" + std::to_string(position.line) : "");
}

std::string_view kind_of(const flow::Flow& flow) { return flow.whole ? "capability" : "injection"; }

std::string_view confidence_of(const flow::Flow& flow) { return flow.guessed ? "low" : "high"; }

std::string hole_of(const flow::Flow& flow) {
  const auto unknown = [](const std::string& text) { return text.empty() || text == "…"; };
  if (unknown(flow.before) && unknown(flow.after)) return {};
  return last_bytes(flow.before, 100) + "‹" + (flow.argument.empty() ? "text" : flow.argument) + "›" +
         first_bytes(flow.after, 100);
}

std::vector<std::string> notes_on(const flow::Flow& flow) {
  std::vector<std::string> notes;
  if (flow.guessed) {
    notes.push_back("Low confidence: " + flow.entry +
                    " looks like a tool handler, but the code that would call it could not be analysed.");
  }
  // A check may be an escaper.
  const flow::Quoting quoting = flow.checks.empty() ? flow.quoting : flow::Quoting::unknown;
  if (quoting == flow::Quoting::single) notes.emplace_back("The quotes do not help: a ' in the text ends them.");
  if (quoting == flow::Quoting::double_) {
    notes.emplace_back(flow.rule == rules::Rule::shell ? "The quotes do not help: a shell expands $(…) inside them."
                                                       : "The quotes do not help: a \" in the text ends them.");
  }
  // The project's own tests come first, since only those can be approved.
  std::vector<std::string> checks;
  for (const bool standard : {false, true}) {
    for (const auto& [position, function] : flow.checks) {
      if (function.starts_with("std::") == standard && !llvm::is_contained(checks, function))
        checks.push_back(function);
    }
  }
  if (!checks.empty()) {
    notes.push_back(
        "Tested on the way by " + findings::first_few(checks) +
        ", but by no approved mapper. If a function of yours is a sound test, list it under 'mappers' in weir.yaml.");
  }
  if (flow.whole && flow.rule != rules::Rule::path) {
    notes.emplace_back("The model supplies all of it. If that is the tool's purpose, confine it and add a waiver.");
  }
  return notes;
}

std::set<std::size_t> short_trace(const std::vector<flow::TraceStep>& trace) {
  using enum flow::TraceStep::Kind;
  constexpr std::size_t most = 6;
  std::set<std::size_t> kept{trace.size() - 1};
  const auto same_line = [&](std::size_t a, std::size_t b) {
    return trace[a].position.file == trace[b].position.file && trace[a].position.line == trace[b].position.line;
  };
  // The last pick and the source; then, from the sink backwards, where the text crosses between functions.
  for (const auto kind : {pick, source, file, shared, call, assign, returned}) {
    for (std::size_t i = trace.size(); i-- > 0 && kept.size() < most;) {
      if (trace[i].kind != kind) continue;
      // A call that has returned again is a detour.
      const bool detour = kind == call && std::any_of(trace.begin() + i, trace.end(), [&](const auto& later) {
                            return later.kind == returned && later.position == trace[i].position;
                          });
      if (!detour && std::ranges::none_of(kept, [&](std::size_t other) { return same_line(i, other); })) kept.insert(i);
      if (kind == pick || kind == shared) break;
    }
  }
  return kept;
}

std::string describe(const flow::TraceStep& step, const flow::Flow& flow) {
  using enum flow::TraceStep::Kind;
  switch (step.kind) {
    case source:
      return "source: " + flow.source + (step.subject.empty() ? "" : ", from " + in_quotes(step.subject));
    case pick:
      return in_quotes(step.subject) + " is picked out";
    case assign:
      return "stored in " + in_quotes(step.subject);
    case call:
      return "passed to " + step.subject;
    case parameter:
      return "received as " + in_quotes(step.subject);
    case returned:
      return "comes back from " + step.subject;
    case shared:
      return "read from " + in_quotes(step.subject) + ", which outlives the call that set it";
    case file:
      return "written to the file or pipe that is run";
    case mapped:
      return "made safe by " + step.subject;
    case sink:
      break;
  }
  return "sink: reaches " + callee_of(flow);
}

std::string message_of(const flow::Flow& flow) {
  std::string message = headline(flow);
  message[0] = llvm::toUpper(message[0]);
  const std::string hole = hole_of(flow);
  message += hole.empty() ? ". " : " (" + hole + "). ";
  for (const std::string& note : notes_on(flow)) message += note + " ";
  return printable(message.append(findings::text_of(flow.rule).fix));
}

std::string_view name_of(rules::Gap gap) { return rules::gap_names[static_cast<std::size_t>(gap)]; }

std::string describe(const findings::Gap& gap) {
  if (gap.kind == rules::Gap::no_sources) return gap.cause;
  return (gap.kind == rules::Gap::skipped ? "skipped: " : "partly parsed: ") + gap.cause;
}

std::string describe(const findings::PolicyChange& change) {
  static const std::map<std::string, std::string> labels = {
      {"waivers", "waiver"},          {"comment", "waiver in a comment"},
      {"mappers", "mapper"},          {"exclude", "exclusion"},
      {"include", "inclusion"},       {"accept", "accepted gap"},
      {"sources", "source"},          {"sinks", "sink"},
      {"annotation", "annotation"},   {"baseline", "baseline row"},
      {"unchecked", "unchecked file"}};
  const auto label = labels.find(change.term.kind);
  return (change.added ? "added " : "removed ") +
         (label == labels.end() ? "row of " + in_quotes(change.term.kind) : label->second) +
         (change.in_force ? ": " : " (not in force until merged): ") + change.term.text;
}

llvm::ArrayRef<findings::PolicyChange> changes_of(const findings::Outcome& outcome) {
  if (!outcome.policy_changes) return {};
  return *outcome.policy_changes;
}

std::string verdict_line(const findings::Outcome& outcome) {
  const std::size_t open = outcome.count(Status::open);
  const char* noun = outcome.stale_rows ? "new finding" : "finding";
  std::string line = open > 0 ? counted(open, noun) : "no " + std::string(noun) + "s";
  const std::string others = counts({{outcome.count(Status::waived), "waived"},
                                     {outcome.count(Status::baselined), "in the baseline"},
                                     {outcome.mapped.size(), "made safe by a mapper"}});
  if (!others.empty()) line += " (" + others + ")";
  if (!outcome.coverage.complete()) line += open > 0 ? ", and the scan is incomplete" : ", but the scan is incomplete";
  return line;
}

std::vector<std::string> coverage_lines(const findings::Coverage& coverage) {
  std::string files = counted(coverage.analysed, "file") + " analysed";
  if (const std::size_t partly = coverage.count(rules::Gap::partly_parsed)) {
    files += " (" + std::to_string(partly) + " partly parsed)";
  }
  const std::string others = counts({{coverage.count(rules::Gap::skipped), "skipped"},
                                     {coverage.excluded.size(), "excluded"},
                                     {coverage.library_files.size(), "modelled as library code"}});
  std::vector<std::string> lines{others.empty() ? files : files + ", " + others};
  lines.push_back(counted(coverage.functions, "function") + ", " + counted(coverage.sources.size(), "source") +
                  " of untrusted text, " + counted(coverage.unresolved.size(), "call") + " unresolved");
  if (!coverage.widened.empty()) lines.back() += ", " + counted(coverage.widened.size(), "function") + " widened";

  std::vector<std::string> unread;
  for (const auto& [language, bytes] : coverage.language_bytes) {
    if (!findings::is_read(language) && bytes > 0) unread.push_back(language);
  }
  if (!unread.empty()) {
    lines.push_back(std::to_string(coverage.unread_percent()) +
                    "% of the source code is in languages that Weir does not read: " + llvm::join(unread, ", "));
  }
  return lines;
}

Excerpt excerpt_at(const ir::Position& position, const findings::SourceText& text) {
  const llvm::StringRef line = text.line(position.file, position.line);
  const std::size_t start = std::max(position.column, 1U) - 1;
  const std::size_t end = position.end_line > position.line ? line.size() : std::max(position.end_column, 1U) - 1;
  llvm::StringRef before = line.take_front(start);
  before.consume_front("\xEF\xBB\xBF");
  return {printable(last_bytes(before.ltrim(), 60)), printable(first_bytes(line.slice(start, end), 100)),
          printable(first_bytes(line.substr(std::max(start, end)).rtrim(), 40))};
}

std::string rules_digest(const findings::Outcome& outcome) {
  std::string all = outcome.config_digest;
  for (const auto& [name, text] : rules::builtin_packs()) all.append(name).append(text);
  for (const auto& [name, text] : program_table) all.append(name).append(text);
  return ir::digest(all);
}

}  // namespace weir::report
