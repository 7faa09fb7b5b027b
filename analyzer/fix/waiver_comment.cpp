#include <llvm/ADT/StringExtras.h>

#include "analyzer/fix/fix.hpp"

namespace weir::fix {
namespace {

/// Whether the comment, as a new line `line` of the entry's file, would excuse the finding once it has a reason.
bool excuses(const Edit& comment, std::uint32_t line, const findings::Finding& finding,
             const findings::Outcome& outcome) {
  const ir::Name file = finding.flow.entry_position.file;
  const std::string path = (outcome.root / ir::text_of(file).str()).lexically_normal();
  const findings::SourceText text(outcome.root, {{path, edited(outcome.text.whole(file), {comment})}});
  std::vector<findings::Waiver> waivers = findings::comment_waivers(file, text);
  std::erase_if(waivers, [&](const findings::Waiver& waiver) { return waiver.position.line != line; });
  for (findings::Waiver& waiver : waivers) waiver.terms.reason = "as its author will give it";
  std::vector<findings::Finding> moved = outcome.findings;
  const auto move = [&](ir::Position& at) { at.line += at.file == file && at.line >= line ? 1 : 0; };
  for (findings::Finding& each : moved) {
    if (each.status == findings::Status::baselined) each.status = findings::Status::open;
    move(each.flow.entry_position);
    for (flow::TraceStep& step : each.flow.trace) move(step.position);
  }
  findings::apply_waivers(waivers, moved, text, {}, {});
  return moved[&finding - outcome.findings.data()].status == findings::Status::waived;
}

}  // namespace

std::optional<Edit> waiver_comment(const findings::Finding& finding, const findings::Outcome& outcome) {
  const flow::Flow& flow = finding.flow;
  const ir::Name file = flow.entry_position.file;
  const std::string_view whole = outcome.text.whole(file);
  const bool plain = !flow.argument.empty() && llvm::all_of(flow.argument, [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("_-.").contains(c);
  });
  const std::string comment = "// weir: waive " + std::string(rules::name_of(flow.rule)) +
                              (plain ? " argument=" + flow.argument : "") + ": TODO: say why this is safe\n";
  // Where the argument is read comes first: a tool that the function dispatches later will not share that place.
  std::vector<std::uint32_t> lines{flow.entry_position.line};
  for (const flow::TraceStep& step : flow.trace) {
    if (step.kind == flow::TraceStep::Kind::pick && step.position.file == file) lines.push_back(step.position.line);
  }
  for (const std::uint32_t line : llvm::reverse(lines)) {
    if (line > 1 && outcome.text.line(file, line - 1).ends_with('\\')) continue;
    const std::size_t start = outcome.text.offset(file, line, 1);
    Edit edit{{start, start}, with_endings_of(whole, indent_at(whole, start) + comment)};
    if (excuses(edit, line, finding, outcome)) return edit;
  }
  return std::nullopt;
}

}  // namespace weir::fix
