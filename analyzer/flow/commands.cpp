#include "analyzer/flow/commands.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace weir::flow {
namespace {

using rules::ProgramKind;
using rules::Rule;

/// These stand for what is not constant in a rendered spelling.
constexpr char unknown_mark = '\1', token_mark = '\2', hole_mark = '\3';

std::string render(llvm::ArrayRef<Piece> pieces) {
  std::string text;
  for (const Piece& piece : pieces) {
    if (piece.kind == Piece::constant) {
      text += piece.text();
    } else if (piece.kind == Piece::token) {
      text += token_mark + llvm::utohexstr(piece.id) + token_mark;
    } else {
      text += piece.kind == Piece::source ? hole_mark : unknown_mark;
    }
  }
  return text;
}

/// Whether the host has ended before this point of a URL.
bool fixes_host(llvm::StringRef start) {
  const std::size_t scheme = start.find("://");
  if (scheme != llvm::StringRef::npos && start.take_front(scheme).equals_insensitive("file")) return false;
  const llvm::StringRef rest = scheme == llvm::StringRef::npos ? start : start.substr(scheme + 3);
  const std::size_t end = rest.find_first_of("/?#");
  return end != llvm::StringRef::npos && end > 0 && !rest.take_front(end).ends_with(":");
}

bool same_file(llvm::StringRef run, llvm::StringRef written) {
  for (llvm::StringRef* name : {&run, &written}) name->consume_front("./");
  const bool identifies = llvm::any_of(run, [](char c) { return llvm::isAlnum(c); });
  if (!identifies || run.contains(hole_mark)) return false;
  // The command may have changed to the folder that the file was written in.
  return run == written || (!run.contains('/') && llvm::sys::path::filename(written) == run);
}

/// The simple commands of a shell line, as words. A redirection is a word of its own, and `|` ends the command before
/// it.
std::vector<std::vector<std::string>> shell_commands(llvm::StringRef line) {
  std::vector<std::vector<std::string>> commands(1);
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) commands.back().push_back(std::exchange(word, {}));
  };
  for (char quote = 0; const char c : line) {
    if (quote ? c == quote : c == '\'' || c == '"') {
      quote = quote ? 0 : c;
    } else if (quote || !llvm::StringRef(" \t\n;&|()<>").contains(c)) {
      word += c;
    } else {
      end_word();
      if (c == '<' || c == '>' || c == '|') commands.back().emplace_back(1, c);
      if (llvm::StringRef("\n;&|()").contains(c)) commands.emplace_back();
    }
  }
  end_word();
  return commands;
}

struct Run {
  const Use* use = nullptr;
  Rule rule = Rule::shell;
  std::string file;
};

class Judge {
 public:
  explicit Judge(std::span<const rules::Program> programs) : programs_(programs) {}

  void judge(const Use& use) {
    use_ = &use;
    if (use.kind == Use::runs) run_each(use.texts[0], use.rule);
    if (use.kind == Use::spawn && use.texts.size() == 2) command_line(use.texts[1]);
    if (use.kind == Use::spawn && use.texts.size() > 2) spawn(use.texts[1], llvm::ArrayRef(use.texts).drop_front(2));
    if (use.kind != Use::sink) return;
    hit(use.texts[0], use.rule);
    if (use.rule == Rule::shell) shell_lines(use.texts[0], use.texts.size() > 1 ? use.texts[1] : Text());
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
  void hit(const Text& text, Rule rule, bool among_arguments = false) {
    for (const Spelling& spelling : text) {
      for (const auto& [index, piece] : llvm::enumerate(spelling)) {
        if (piece.kind != Piece::source) continue;
        const bool host_is_fixed =
            rule == Rule::network && fixes_host(render(llvm::ArrayRef(spelling).take_front(index)));
        if (!host_is_fixed) hits.push_back({rule, use_->site, use_->callee, spelling, index, among_arguments});
      }
    }
  }

  void run_each(const Text& names, Rule rule) {
    for (const Spelling& name : names) runs_.push_back({use_, rule, render(name)});
  }

  const rules::Program* program_named(llvm::StringRef word) const {
    return rules::find_program(programs_, word.substr(word.find_last_of(unknown_mark) + 1));
  }

  /// Of the programs that a word may be, the one that gives its arguments most power.
  const rules::Program* program_in(const Text& word) const {
    const rules::Program* strongest = nullptr;
    for (const Spelling& spelling : word) {
      const rules::Program* found = program_named(render(spelling));
      if (found && (!strongest || found->kind < strongest->kind)) strongest = found;
    }
    return strongest;
  }

  void shell_lines(const Text& lines, const Text& input) {
    for (const Spelling& line : lines) {
      std::vector<std::string> piped;
      for (const Spelling& name : input) piped.push_back(render(name));
      for (const std::vector<std::string>& command : shell_commands(render(line))) {
        simple_command(command, piped);
        if (command.empty()) continue;
        if (command.back() == "|") piped = command.front() == "cat" ? command : std::vector<std::string>();
      }
    }
  }

  /// Notes the files that a command runs. `input` names what its standard input may be.
  void simple_command(llvm::ArrayRef<std::string> words, std::vector<std::string> input) {
    const auto is_launcher = [&](llvm::StringRef word) {
      const rules::Program* program = program_named(word);
      return program ? program->kind == ProgramKind::launcher : word == "exec";
    };
    // Skip variables, launchers, and a launcher's options and numbers.
    for (bool launched = false; !words.empty(); words = words.drop_front()) {
      const llvm::StringRef word = words.front();
      const bool is_option = launched &&
                             (word.starts_with('-') || llvm::isDigit(word.front()) || word.front() == unknown_mark) &&
                             words.size() > 1;
      if (!word.contains('=') && !is_option && !is_launcher(word)) break;
      launched |= is_launcher(word);
    }
    if (words.empty()) return;
    const bool sources = words[0] == "." || words[0] == "source";
    const rules::Program* program = program_named(words[0]);
    if (!program && !sources) return runs_.push_back({use_, Rule::shell, words[0]});
    if (program && program->kind == ProgramKind::plain) return;
    const Rule rule = sources ? Rule::shell : rules::rule_for(program->kind);
    // A shell or interpreter runs its first operand, and takes the rest as data.
    const bool only_first = rule == Rule::shell || rule == Rule::eval;
    // An editor runs only what follows certain options.
    const auto may_be_code = [&](std::size_t index) {
      return !program || program->code_options.empty() || llvm::is_contained(program->code_options, words[index - 1]);
    };
    bool has_script = false;
    for (std::size_t i = 1; i < words.size() && !(has_script && only_first); ++i) {
      const llvm::StringRef word = words[i];
      if (word == "<" && i + 1 < words.size()) {
        input = {words[++i]};
      } else if (word == ">" || (llvm::isDigit(word.front()) && word.size() == 1) || (word == "-o" && !only_first)) {
        i += word != "-o" && word != ">" ? 0 : 1;
      } else if (!word.starts_with('-') && word != "|" && may_be_code(i)) {
        runs_.push_back({use_, rule, word.str()});
        has_script = true;
      }
    }
    if (has_script) return;
    for (std::string& name : input) runs_.push_back({use_, rule, std::move(name)});
  }

  /// A program and its arguments in one text, as Windows and several libraries take them. The first word decides.
  void command_line(const Text& lines) {
    for (const Spelling& line : lines) {
      std::vector<std::string> words = shell_commands(render(line)).front();
      // A null program name stands before the line.
      std::erase(words, std::string(1, unknown_mark));
      const bool is_named = !words.empty() && !llvm::StringRef(words.front()).contains(hole_mark);
      const rules::Program* program = is_named ? program_named(words.front()) : nullptr;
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
    std::vector<std::string> command{"sh"}, input;
    for (const Spelling& spelling : name) {
      if (program_named(render(spelling)) == program_in(name)) command[0] = render(spelling);
    }
    for (const Spelling& spelling : use_->texts[0]) input.push_back(render(spelling));
    // Each alternative of a word is tried in its place, after the first alternative of the words before it.
    for (const Text& word : words) {
      const bool is_any = use_->open_ended && &word == &words.back();
      std::vector<std::string> spellings;
      for (const Spelling& spelling : word) {
        const std::string text = render(spelling);
        if (!text.empty() && !(is_any && program_named(text))) spellings.push_back(text);
      }
      for (const std::string& spelling : spellings) {
        command.push_back(spelling);
        simple_command(command, {});
        command.pop_back();
      }
      if (is_any) llvm::append_range(command, spellings);
      if (!is_any && !spellings.empty()) command.push_back(spellings[0]);
    }
    simple_command(command, input);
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
        takes_line |= !constant.starts_with("--") && constant.size() <= 4 && constant.contains('c');
      } else {
        past_script |=
            !has_hole(word) && (takes_line || constant.contains('.') ||
                                has_piece(word, [](const Piece& piece) { return piece.kind == Piece::token; }));
      }
    }
    if (!takes_line) run_arguments(constant_text("sh"), words);
  }

  std::span<const rules::Program> programs_;
  const Use* use_ = nullptr;
  std::vector<Run> runs_;
};

}  // namespace

std::vector<std::size_t> writes_that_are_run(const std::vector<Use>& uses, std::span<const rules::Program> programs) {
  Judge judge(programs);
  for (const Use& use : uses) judge.judge(use);
  std::vector<std::size_t> indexes;
  for (const auto& [index, use] : llvm::enumerate(uses)) {
    if (use.kind == Use::write && judge.runs(use.texts[0])) indexes.push_back(index);
  }
  return indexes;
}

std::vector<Hit> find_hits(const std::vector<Use>& uses, std::span<const rules::Program> programs) {
  Judge judge(programs);
  for (const Use& use : uses) judge.judge(use);
  for (const Use& use : uses) {
    if (use.kind == Use::write && has_hole(use.texts[1])) judge.follow_files(use);
  }
  return std::move(judge.hits);
}

}  // namespace weir::flow
