#include "analyzer/flow/commands.hpp"

#include "analyzer/flow/scripts.hpp"

namespace weir::flow {
namespace {

using rules::ProgramKind;
using rules::Rule;

/// Whether the host has ended before this point of a URL.
bool fixes_host(llvm::StringRef start) {
  const std::size_t scheme = start.find("://");
  if (scheme != llvm::StringRef::npos && start.take_front(scheme).equals_insensitive("file")) return false;
  const llvm::StringRef rest = scheme == llvm::StringRef::npos ? start : start.substr(scheme + 3);
  const std::size_t end = rest.find_first_of("/?#");
  return end != llvm::StringRef::npos && end > 0 && !rest.take_front(end).ends_with(":");
}

/// Whether a URL's base, which is not constant, is given a `/` before the hole in another spelling. A program does that
/// where the base has none.
bool ends_in_slash(llvm::ArrayRef<Piece> up_to_hole, const Text& url) {
  const std::string base = render(up_to_hole.drop_back());
  return base.ends_with(unknown_mark) && llvm::any_of(url, [&](llvm::ArrayRef<Piece> other) {
           return other.size() > up_to_hole.size() && other[up_to_hole.size()] == up_to_hole.back() &&
                  render(other.take_front(up_to_hole.size())) == base + '/';
         });
}

struct Run {
  const Use* use = nullptr;
  Rule rule = Rule::shell;
  std::string file;
};

class Judge {
 public:
  explicit Judge(std::span<const rules::Program> programs) : scripts_(programs) {}

  void judge_all(const std::vector<Use>& uses) {
    for (const Use& use : uses) judge(use);
    follow_copies(uses);
  }

  /// Text written to a file is a finding where the file is run.
  void follow_files(const Use& write) {
    for (const Spelling& name : write.texts[0]) {
      const std::string written = render(name);
      for (const Run& run : runs_) {
        if (!same_file(run.file, written)) continue;
        Text data = write.texts[1];
        for_each_hole(data, [&](Piece& hole) {
          hole.trace = then(hole.trace, {TraceStep::Kind::file, write.site, write.callee});
        });
        use_ = run.use;
        hit(data, run.rule);
      }
    }
  }

  bool runs(const Text& names) const {
    return llvm::any_of(names, [&](const Spelling& name) {
      const std::string written = render(name);
      return llvm::any_of(runs_, [&](const Run& run) { return same_file(run.file, written); });
    });
  }

  std::vector<Hit> hits;

 private:
  void judge(const Use& use) {
    use_ = &use;
    if (use.kind == Use::runs) run_each(use.texts[0], use.rule);
    if (use.kind == Use::spawn && use.texts.size() == 2) command_line(use.texts[1]);
    if (use.kind == Use::spawn && use.texts.size() > 2) spawn(use.texts[1], llvm::ArrayRef(use.texts).drop_front(2));
    if (use.kind != Use::sink) return;
    hit(use.texts[0], use.rule);
    if (use.rule == Rule::shell) shell_lines(use.texts[0], use.texts.size() > 1 ? use.texts[1] : Text());
  }

  /// A file is run if a copy of it is.
  void follow_copies(const std::vector<Use>& uses) {
    std::set<std::tuple<const Use*, Rule, std::string>> seen;
    for (std::size_t next = 0; next < runs_.size(); ++next) {
      const Run run = runs_[next];
      const auto is_run = [&](const std::string& name) { return same_file(run.file, name); };
      for (const Use& use : uses) {
        if (use.kind != Use::copy || llvm::none_of(render_each(use.texts[1]), is_run)) continue;
        for (const std::string& original : render_each(use.texts[0])) {
          if (seen.emplace(run.use, run.rule, original).second) runs_.push_back({run.use, run.rule, original});
        }
      }
    }
  }

  void hit(const Text& text, Rule rule, bool among_arguments = false) {
    for (const Spelling& spelling : text) {
      for (const auto& [index, piece] : llvm::enumerate(spelling)) {
        if (piece.kind != Piece::source) continue;
        if (rule == Rule::network && (fixes_host(render(llvm::ArrayRef(spelling).take_front(index))) ||
                                      ends_in_slash(llvm::ArrayRef(spelling).take_front(index + 1), text)))
          continue;
        hits.push_back({rule, use_->site, use_->callee, spelling, index, among_arguments});
      }
    }
  }

  void run_each(const Text& names, Rule rule) {
    for (const Spelling& name : names) runs_.push_back({use_, rule, render(name)});
  }

  /// Of the programs that a word may be, the one that gives its arguments most power.
  const rules::Program* program_in(const Text& word) const {
    const rules::Program* strongest = nullptr;
    for (const Spelling& spelling : word) {
      const rules::Program* found = scripts_.program_named(render(spelling));
      if (found && (!strongest || found->kind < strongest->kind)) strongest = found;
    }
    return strongest;
  }

  void note(const std::vector<Script>& scripts) {
    for (const auto& [rule, file] : scripts) runs_.push_back({use_, rule, file});
  }

  void shell_lines(const Text& lines, const Text& input) {
    for (const Spelling& line : lines) note(scripts_.in_line(render(line), render_each(input)));
  }

  /// A program and its arguments in one text, as Windows and several libraries take them. The first word decides.
  void command_line(const Text& lines) {
    for (const Spelling& line : lines) {
      Words words = shell_commands(render(line)).front();
      // A null program name stands before the line.
      std::erase(words, std::string(1, unknown_mark));
      const bool is_named = !words.empty() && !llvm::StringRef(words.front()).contains(hole_mark);
      const rules::Program* program = is_named ? scripts_.program_named(words.front()) : nullptr;
      if (!program) {
        spawn({line}, {});
        continue;
      }
      hit({line}, rules::rule_for(program->kind));
      shell_lines({line}, use_->texts[0]);
    }
  }

  void spawn(const Text& name, llvm::ArrayRef<Text> words) {
    const rules::Program* program = program_in(name);
    const bool is_open_ended = use_->open_ended && !words.empty();
    // When the order of a list is lost, its first element, the program, is any of them.
    const bool name_is_any_word = is_open_ended && program && name.size() > 1 && has_hole(words.back());
    if (!name_is_any_word) hit(name, Rule::exec);
    if (!program) run_each(name, Rule::shell);
    const bool repeats_name = !words.empty() && (words[0] == name || (program && program_in(words[0]) == program));
    if (repeats_name && (words.size() > 1 || !is_open_ended)) words = words.drop_front();

    const ProgramKind kind = program ? program->kind : ProgramKind::plain;
    for (const auto& [index, word] : llvm::enumerate(words)) {
      const bool is_module =
          kind == ProgramKind::interpreter && index == 1 && only_constant(words[0]) == ir::intern("-m");
      const rules::Program* inner = kind == ProgramKind::launcher || is_module ? program_in(word) : nullptr;
      if (!inner || inner == program) continue;
      for (const Text& before : words.take_front(index)) hit(before, Rule::exec, true);
      return spawn(word, words.drop_front(index));
    }
    const Rule rule = rules::rule_for(kind);
    if (kind == ProgramKind::shell) return shell_arguments(words, is_open_ended);
    for (const Text& word : words) hit(word, rule, words.size() > 1);
    if (rule != Rule::exec) run_arguments(name, words);
  }

  void run_arguments(const Text& name, llvm::ArrayRef<Text> words) {
    Words command{"sh"};
    for (const Spelling& spelling : name) {
      if (scripts_.program_named(render(spelling)) == program_in(name)) command[0] = render(spelling);
    }
    // Each alternative of a word is tried in its place, after the first alternative of the words before it.
    for (const Text& word : words) {
      const bool is_any = use_->open_ended && &word == &words.back();
      Words spellings;
      for (const Spelling& spelling : word) {
        const std::string text = render(spelling);
        if (!text.empty() && !(is_any && scripts_.program_named(text))) spellings.push_back(text);
      }
      for (const std::string& spelling : spellings) {
        command.push_back(spelling);
        note(scripts_.in_command(command, {}));
        command.pop_back();
      }
      if (is_any) llvm::append_range(command, spellings);
      if (!is_any && !spellings.empty()) command.push_back(spellings[0]);
    }
    note(scripts_.in_command(command, render_each(use_->texts[0])));
  }

  void shell_arguments(llvm::ArrayRef<Text> words, bool is_open_ended) {
    bool takes_line = false, past_script = false;
    for (const Text& word : words) {
      const llvm::StringRef constant = ir::text_of(only_constant(word).value_or(ir::Name()));
      // What follows the script is its $1 and so on.
      hit(word, past_script ? Rule::exec : Rule::shell, past_script);
      const bool is_any = is_open_ended && &word == &words.back();
      if (!past_script && (takes_line || is_any)) shell_lines(word, use_->texts[0]);
      if (constant.starts_with('-') && !past_script) {
        takes_line |= takes_shell_line(constant);
      } else {
        past_script |=
            !has_hole(word) && (takes_line || constant.contains('.') ||
                                has_piece(word, [](const Piece& piece) { return piece.kind == Piece::token; }));
      }
    }
    if (!takes_line) run_arguments(constant_text("sh"), words);
  }

  ScriptFinder scripts_;
  const Use* use_ = nullptr;
  std::vector<Run> runs_;
};

}  // namespace

std::vector<std::size_t> writes_that_are_run(const std::vector<Use>& uses, std::span<const rules::Program> programs) {
  Judge judge(programs);
  judge.judge_all(uses);
  std::vector<std::size_t> indexes;
  for (const auto& [index, use] : llvm::enumerate(uses)) {
    if (use.kind == Use::write && judge.runs(use.texts[0])) indexes.push_back(index);
  }
  return indexes;
}

std::vector<Hit> find_hits(const std::vector<Use>& uses, std::span<const rules::Program> programs) {
  Judge judge(programs);
  judge.judge_all(uses);
  for (const Use& use : uses) {
    if (use.kind == Use::write && has_hole(use.texts[1])) judge.follow_files(use);
  }
  return std::move(judge.hits);
}

}  // namespace weir::flow
