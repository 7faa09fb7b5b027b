#include "analyzer/findings/waivers.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/YAMLParser.h>

#include <algorithm>

#include "rules/yaml_reader.hpp"

namespace weir::findings {
namespace {

/// Read as the same row of weir.yaml would be, so that both get the same checks and messages.
rules::Waiver read_comment(llvm::StringRef words, const ir::Position& position) {
  const auto quoted = [](llvm::StringRef text) { return "\"" + llvm::yaml::escape(text.trim(), false) + "\""; };
  const std::string file = ir::text_of(position.file).str();
  const auto [head, reason] = words.split(':');
  llvm::SmallVector<llvm::StringRef> terms;
  llvm::SplitString(head, terms);
  if (terms.empty() || reason.trim().empty()) {
    throw rules::ConfigError(file + ":" + std::to_string(position.line) +
                             ": a waiver needs a rule and a reason: 'weir: waive RULE [argument=NAME] "
                             "[expires=YYYY-MM-DD]: REASON'");
  }
  std::string row = "waivers: {entry: '', rule: " + quoted(terms[0]) + ", reason: " + quoted(reason);
  for (const llvm::StringRef term : llvm::drop_begin(terms)) {
    row += ", " + quoted(term.split('=').first) + ": " + quoted(term.split('=').second);
  }
  rules::Policy policy;
  rules::read_pack(rules::YamlValue::parse(std::string(position.line - 1, '\n') + row + "}", file), false, policy);
  return policy.waivers.front();
}

/// Whether no statement, block or item of a list ends in `between`.
bool within_one_statement(std::string_view between) {
  int depth = 0;
  for (const Piece& piece : split_code(between)) {
    if (piece.kind != Piece::Kind::code) continue;
    for (const char c : piece.text) {
      depth += (c == '(' || c == '{') - (c == ')' || c == '}');
      if (c == ';' || (c == '}' && depth <= 0)) return false;
    }
  }
  return true;
}

/// The findings that a comment may speak of, by file and byte offset.
using Anchors = std::map<ir::Name, std::map<std::size_t, std::set<Finding*>>>;

/// A comment stands at the entry's name, or where the entry picks the argument out.
Anchors anchors_of(std::vector<Finding>& findings, const SourceText& text) {
  Anchors anchors;
  for (Finding& finding : findings) {
    const auto add = [&](const ir::Position& at) {
      anchors[at.file][text.offset(at.file, at.line, at.column)].insert(&finding);
    };
    add(finding.flow.entry_position);
    for (const flow::TraceStep& step : finding.flow.trace) {
      if (step.kind == flow::TraceStep::Kind::pick && step.function == finding.flow.entry) add(step.position);
    }
  }
  return anchors;
}

/// A comment on a line of its own belongs to what follows it; any other, to what it follows.
std::set<Finding*> findings_at(const ir::Position& comment, const Anchors& all_anchors, const SourceText& text) {
  if (!all_anchors.contains(comment.file)) return {};
  const auto& anchors = all_anchors.at(comment.file);
  const std::size_t start = text.offset(comment.file, comment.line, comment.column);
  const std::size_t line_start = text.offset(comment.file, comment.line, 1);
  const auto between = [&](std::size_t from, std::size_t to) {
    return text.whole(comment.file).substr(from, to - from);
  };
  const auto next = anchors.lower_bound(start);
  std::set<Finding*> before, after;
  if (next != anchors.end() && within_one_statement(between(start, next->first))) after = next->second;
  if (next != anchors.begin()) {
    const auto& [from, findings] = *std::prev(next);
    if (from >= line_start || within_one_statement(between(from, start))) before = findings;
  }
  const bool trailing = !without_layout(between(line_start, start)).empty();
  return after.empty() || (trailing && !before.empty()) ? before : after;
}

/// A tool's name goes before a function's.
std::set<Finding*> findings_named(const std::string& entry, std::vector<Finding>& findings) {
  std::set<Finding*> by_tool, by_function;
  if (entry.empty()) return {};
  for (Finding& finding : findings) {
    if (finding.flow.tool == entry) by_tool.insert(&finding);
    if (rules::name_matches(entry, finding.flow.entry)) by_function.insert(&finding);
  }
  return by_tool.empty() ? by_function : by_tool;
}

/// One function may dispatch many tools. And one name may fit many handlers: all lambdas of a function share theirs,
/// and a provider's name may be taken for that of each of its tools.
bool spans_tools(const std::set<Finding*>& findings) {
  std::set<std::string> tools;
  std::set<std::tuple<std::string, ir::Name, std::uint32_t, std::uint32_t>> functions;
  for (const Finding* finding : findings) {
    const flow::Flow& flow = finding->flow;
    const bool lambda = flow.entry.ends_with("(lambda)");
    const ir::Position& at = flow.entry_position;
    functions.emplace(flow.entry, at.file, lambda ? at.line : 0, lambda ? at.column : 0);
    if (!flow.tool.empty()) tools.insert(flow.tool);
  }
  return tools.size() > 1 || functions.size() > 1;
}

}  // namespace

bool is_placeholder(std::string_view reason) {
  const auto in_word = [](char c) { return llvm::isAlnum(c) || !llvm::isASCII(c); };
  llvm::SmallVector<std::string> words;
  for (llvm::StringRef rest = reason; !(rest = rest.drop_until(in_word)).empty(); rest = rest.drop_while(in_word)) {
    words.push_back(rest.take_while(in_word).lower());
  }
  // The last is what stays of the editor's prompt when only its TODO is deleted.
  return llvm::is_contained({"", "why", "reason", "say why this is safe"}, llvm::StringRef(llvm::join(words, " "))) ||
         llvm::is_contained({"todo", "fixme", "tbd", "xxx"}, llvm::StringRef(words.front()));
}

std::vector<Waiver> comment_waivers(ir::Name file, const SourceText& text) {
  std::vector<Waiver> waivers;
  const std::string_view whole = text.whole(file);
  if (!llvm::StringRef(whole).contains("weir:")) return waivers;
  for (const Piece& piece : split_code(whole)) {
    if (piece.kind != Piece::Kind::comment) continue;
    const ir::Position position = text.position(file, piece.text.data() - whole.data());
    // A waiver that was pasted from a page may hold no-break spaces.
    const std::string spaced = llvm::join(llvm::split(piece.text, "\u00A0"), " ");
    llvm::StringRef body = spaced;
    if (body.starts_with("/*")) body.consume_back("*/");
    for (llvm::StringRef line : llvm::split(body, '\n')) {
      line = line.ltrim("/*! \t");
      if (!line.consume_front("weir:")) continue;
      line = line.ltrim();
      if (!line.consume_front("waive") || (!line.empty() && llvm::isAlpha(line.front()))) continue;
      waivers.push_back({read_comment(line, position), position, true});
    }
  }
  return waivers;
}

void apply_waivers(std::vector<Waiver>& waivers, std::vector<Finding>& findings, const SourceText& text,
                   std::string_view today, const CommentFilter& trusted) {
  const Anchors anchors = waivers.empty() ? Anchors() : anchors_of(findings, text);
  const auto apply = [&](Waiver& waiver) {
    std::set<Finding*> matched =
        waiver.in_comment ? findings_at(waiver.position, anchors, text) : findings_named(waiver.terms.entry, findings);
    std::erase_if(matched, [&terms = waiver.terms](const Finding* each) {
      return each->status != Status::open || each->flow.rule != terms.rule ||
             (!terms.argument.empty() && terms.argument != each->flow.argument);
    });
    waiver.fits.clear();
    for (const Finding* each : matched) {
      const flow::Flow& flow = each->flow;
      waiver.fits.insert(flow.tool.empty() ? flow.entry : flow.tool + " in " + flow.entry);
      if (waiver.in_comment) waiver.terms.entry = flow.entry;
    }
    if (!waiver.terms.expires.empty() && waiver.terms.expires < today) return Waiver::State::expired;
    if (matched.empty()) return Waiver::State::stale;
    if (is_placeholder(waiver.terms.reason)) return Waiver::State::unexplained;
    if (spans_tools(matched)) return Waiver::State::ambiguous;
    if (waiver.in_comment && trusted && !trusted(waiver)) return Waiver::State::proposed;
    waiver.findings = matched.size();
    for (Finding* finding : matched) {
      finding->status = Status::waived;
      finding->waiver = &waiver - waivers.data();
    }
    return Waiver::State::used;
  };
  // A waiver that fits two tools is left with one when the other has a waiver of its own, wherever that stands.
  for (bool first = true, progress = true; std::exchange(progress, false); first = false) {
    for (Waiver& waiver : waivers) {
      if (!first && waiver.state != Waiver::State::ambiguous) continue;
      waiver.state = apply(waiver);
      progress |= waiver.state == Waiver::State::used;
    }
  }
}

Warning warning_for(const Waiver& waiver) {
  std::string message = "the " + std::string(rules::name_of(waiver.terms.rule)) + " waiver ";
  message += waiver.terms.entry.empty() ? "in this comment" : "for '" + waiver.terms.entry + "'";
  if (waiver.state == Waiver::State::expired) {
    message += " expired on " + waiver.terms.expires;
  } else if (waiver.state == Waiver::State::ambiguous) {
    message += " fits more than one tool (" + llvm::join(waiver.fits, ", ") +
               "), so it excuses none; give one tool's or handler's name as 'entry', or put a comment where that tool "
               "reads its argument";
  } else if (waiver.state == Waiver::State::unexplained) {
    message += " has no effect until its reason says why this is safe, in place of '" + waiver.terms.reason + "'";
  } else if (waiver.state == Waiver::State::proposed) {
    message += " is not on the base branch, so it has no effect yet";
  } else {
    message += " is stale: it matches no finding";
    if (waiver.in_comment) message += "; a comment must stand at the entry, not at the sink";
  }
  return {waiver.position, message};
}

}  // namespace weir::findings
