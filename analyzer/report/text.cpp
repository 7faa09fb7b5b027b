// Findings as a compiler would print them, grouped by tool.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

#include "analyzer/findings/rule_text.hpp"
#include "analyzer/report/report.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::report {
namespace {

using findings::Finding;
using findings::Status;

constexpr std::string_view bold = "1", faint = "2", red = "1;31", green = "1;32", yellow = "1;33", cyan = "36";

constexpr std::size_t most_gaps = 8;

class Printer {
 public:
  Printer(const findings::Outcome& outcome, const Terminal& terminal) : outcome_(outcome), terminal_(terminal) {}

  std::string findings() {
    std::map<std::pair<std::string, std::string>, std::vector<const Finding*>> by_tool;
    for (const Finding& each : outcome_.findings) {
      if (each.status != Status::open && !terminal_.verbose) continue;
      by_tool[{tool_of(each.flow), place(each.flow.entry_position)}].push_back(&each);
    }
    for (const auto& [key, group] : by_tool) {
      const flow::Flow& flow = group.front()->flow;
      const std::string title = flow.tool.empty() ? flow.entry : "tool '" + flow.tool + "'";
      const std::string entry = flow.tool.empty() ? "" : flow.entry + ", ";
      out_ += paint(bold, "── " + title) + paint(faint, " (" + entry + key.second + ")") + "\n\n";
      for (const Finding* each : group) add_finding(*each);
    }
    return out_;
  }

  std::string summary() {
    for (const auto& [position, message] : outcome_.warnings) add_diagnostic(position, yellow, "warning", message);
    for (const findings::PolicyChange& change : changes_of(outcome_)) {
      add_diagnostic(change.term.position, yellow, "policy", describe(change));
    }
    const findings::Coverage& coverage = outcome_.coverage;
    std::string_view label = "coverage: ";
    for (const std::string& line : coverage_lines(coverage)) {
      out_ += paint(faint, std::exchange(label, "          ")) + printable(line) + "\n";
    }
    add_gaps();
    if (terminal_.verbose) {
      for (const auto& [position, callee] : coverage.unresolved) {
        out_ +=
            "  " + printable(place(position) + ": unresolved call" + (callee.empty() ? "" : " to " + callee)) + "\n";
      }
      for (const std::string& function : coverage.widened) out_ += "  widened: " + printable(function) + "\n";
    }
    const findings::Verdict verdict = outcome_.verdict();
    const std::string_view colour = verdict == findings::Verdict::findings ? red : coverage.complete() ? green : yellow;
    return out_ + paint(colour, "weir: " + verdict_line(outcome_)) + "\n";
  }

 private:
  std::string paint(std::string_view colour, std::string_view text) const {
    return terminal_.colour ? "\033[" + std::string(colour) + "m" + printable(text) + "\033[0m" : printable(text);
  }

  std::string place(const ir::Position& position) const {
    std::string result = outcome_.name_from(terminal_.folder, position.file);
    for (const std::uint32_t number : {position.line, position.column}) {
      if (number > 0) result += ":" + std::to_string(number);
    }
    return result.empty() ? "weir" : result;
  }

  void add_diagnostic(const ir::Position& at, std::string_view colour, const std::string& level,
                      const std::string& message) {
    out_ += paint(bold, place(at) + ": ") + paint(colour, level + ": ") + paint(bold, message) + "\n";
  }

  void add_note(const std::string& label, std::string_view note) {
    out_ += "  " + paint(cyan, label + ": ") + printable(note) + "\n";
  }

  void add_step(const flow::TraceStep& step, const flow::Flow& flow) {
    const auto [before, marked, after] = excerpt_at(step.position, outcome_.text);
    const std::string number = std::to_string(step.position.line);
    const auto width = [](const std::string& text) { return std::max(0, llvm::sys::unicode::columnWidthUTF8(text)); };
    const std::string underline =
        std::string(width(before), ' ') + "^" + std::string(std::max(1, width(marked)) - 1, '~');
    out_ += paint(faint, std::string(7 - std::min<std::size_t>(7, number.size()), ' ') + number + " | ");
    out_ += before + marked + after + "\n" + paint(faint, "        | ");
    out_ += paint(&step == &flow.trace.back() ? red : cyan, underline + " " + describe(step, flow)) + "\n";
  }

  void add_trace(const flow::Flow& flow) {
    const std::set<std::size_t> kept = short_trace(flow.trace);
    const flow::TraceStep* previous = nullptr;
    for (std::size_t i = 0; i < flow.trace.size(); ++i) {
      if (!terminal_.verbose && !kept.contains(i)) continue;
      const flow::TraceStep& step = flow.trace[i];
      if (!previous || previous->function != step.function || previous->position.file != step.position.file) {
        out_ += paint(faint, "  in " + step.function + ", " + place({step.position.file, step.position.line})) + "\n";
      }
      add_step(step, flow);
      previous = &step;
    }
  }

  void add_finding(const Finding& finding) {
    const flow::Flow& flow = finding.flow;
    const bool open = finding.status == Status::open;
    const std::string rule(rules::name_of(flow.rule));
    add_diagnostic(finding.sink().position, open ? red : green,
                   open ? "error" : std::string(findings::status_names[static_cast<std::size_t>(finding.status)]),
                   headline(flow) + " [" + rule + "]");
    add_trace(flow);
    if (const std::string hole = hole_of(flow); !hole.empty()) add_note("text", hole);
    for (const std::string& note : notes_on(flow)) add_note("note", note);
    if (finding.waiver) add_note("reason", outcome_.waivers[*finding.waiver].terms.reason);
    const findings::RuleText& text = findings::text_of(flow.rule);
    add_note("why", text.why);
    add_note("fix", std::string(text.fix) + " See 'weir explain " + rule + "'.");
    out_ += "\n";
  }

  void add_gaps() {
    std::size_t open = 0, accepted = 0;
    std::set<rules::Gap> kinds;
    for (const findings::Gap& gap : outcome_.coverage.gaps) {
      ++(gap.accepted ? accepted : open);
      if (!gap.accepted) kinds.insert(gap.kind);
      if (!terminal_.verbose && (gap.accepted || open > most_gaps)) continue;
      const std::string file = gap.file == ir::Name() ? "" : place({gap.file}) + ": ";
      out_ += "  " + printable(file + describe(gap) + (gap.accepted ? " (accepted)" : "")) + "\n";
    }
    if (!terminal_.verbose && open > most_gaps)
      out_ += "  and " + std::to_string(open - most_gaps) + " more; see --verbose\n";
    if (accepted > 0) out_ += "  " + counted(accepted, "gap") + " accepted in weir.yaml\n";
    if (outcome_.coverage.analysed == 0) return;
    if (kinds.contains(rules::Gap::no_sources)) {
      add_note("hint", "if the program does read a model's text, say where under 'sources' in weir.yaml");
    }
    if (kinds.contains(rules::Gap::partly_parsed)) {
      add_note("hint", "install missing headers, name a build folder with -p, or give compiler flags after --");
    }
    if (kinds.empty() || outcome_.verdict() != findings::Verdict::incomplete) return;
    const auto row = [this](rules::Gap kind) { return row_that_accepts(kind); };
    add_note("hint",
             "to pass all the same, put in weir.yaml: accept: [" + llvm::join(llvm::map_range(kinds, row), ", ") + "]");
  }

  /// It names the files where they are few, so that the next one to break still fails the gate.
  std::string row_that_accepts(rules::Gap kind) const {
    const std::filesystem::path home = (outcome_.root / ir::text_of(outcome_.config).str()).parent_path();
    const auto plain = [](char c) { return llvm::isAlnum(c) || llvm::StringRef("/._+-").contains(c); };
    std::vector<std::string> files;
    bool inside = true;
    for (const findings::Gap& gap : outcome_.coverage.gaps) {
      if (gap.kind != kind || gap.accepted || gap.file == ir::Name()) continue;
      std::string& file = files.emplace_back(outcome_.name_from(home.lexically_normal(), gap.file));
      inside &= !file.starts_with('/') && !file.starts_with("../");
      if (llvm::all_of(file, plain)) continue;
      // It is a pattern, in YAML.
      std::ranges::replace_if(file, std::not_fn(plain), '?');
      file.insert(0, "'").append("'");
    }
    const bool listed = inside && !files.empty() && files.size() <= most_gaps;
    return "{gap: " + std::string(name_of(kind)) + (listed ? ", files: [" + llvm::join(files, ", ") + "]" : "") +
           ", reason: known when the gate was set up}";
  }

  const findings::Outcome& outcome_;
  const Terminal& terminal_;
  std::string out_;
};

}  // namespace

std::string text(const findings::Outcome& outcome, const Terminal& terminal) {
  return Printer(outcome, terminal).findings();
}

std::string summary(const findings::Outcome& outcome, const Terminal& terminal) {
  return Printer(outcome, terminal).summary();
}

}  // namespace weir::report
