#include "analyzer/flow/scripts.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace weir::flow {
namespace {

using rules::ProgramKind;
using rules::Rule;

/// As in `python -W ignore` and `deno run`, where the script is yet to come.
bool is_before_script(llvm::StringRef word, llvm::StringRef previous) {
  const bool follows_option = previous.starts_with('-') && !llvm::is_contained({"-m", "-c", "-e"}, previous);
  return word == "run" || (follows_option && word.size() > 2 && llvm::all_of(word, llvm::isAlpha));
}

}  // namespace

bool takes_shell_line(llvm::StringRef option) {
  return option.starts_with('-') && !option.starts_with("--") && option.size() <= 4 && option.contains('c');
}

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

Words render_each(const Text& text) {
  Words words;
  for (const Spelling& spelling : text) words.push_back(render(spelling));
  return words;
}

std::vector<Words> shell_commands(llvm::StringRef line) {
  std::vector<Words> commands(1);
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

bool same_file(llvm::StringRef run, llvm::StringRef written) {
  run.consume_front("file://");
  for (llvm::StringRef* name : {&run, &written}) name->consume_front("./");
  const bool identifies = llvm::any_of(run, [](char c) { return llvm::isAlnum(c); });
  if (!identifies || run.contains(hole_mark)) return false;
  // The command may have changed to the folder that the file was written in.
  return run == written || (!run.contains('/') && llvm::sys::path::filename(written) == run);
}

const rules::Program* ScriptFinder::program_named(llvm::StringRef word) const {
  return rules::find_program(programs_, word.substr(word.find_last_of(unknown_mark) + 1));
}

std::vector<Script> ScriptFinder::in_line(llvm::StringRef line, Words input) const {
  std::vector<Script> scripts;
  for (const Words& command : shell_commands(line)) {
    llvm::append_range(scripts, in_command(command, input));
    if (!command.empty() && command.back() == "|") input = command.front() == "cat" ? command : Words();
  }
  return scripts;
}

/// Skips variables, launchers, and a launcher's own arguments.
llvm::ArrayRef<std::string> ScriptFinder::past_launchers(llvm::ArrayRef<std::string> words) const {
  const auto is_launcher = [&](llvm::StringRef word) {
    const rules::Program* program = program_named(word);
    return program ? program->kind == ProgramKind::launcher : word == "exec";
  };
  bool launched = false;
  for (; !words.empty(); words = words.drop_front()) {
    const llvm::StringRef word = words.front();
    const bool is_option = launched && words.size() > 1 &&
                           (word.starts_with('-') || llvm::isDigit(word.front()) || word.front() == unknown_mark);
    if (!word.contains('=') && !is_option && !is_launcher(word)) break;
    launched |= is_launcher(word);
  }
  // What a launcher's words mean is not known, so the first that names a program is taken for it.
  const auto* named = llvm::find_if(words, [&](llvm::StringRef word) { return program_named(word); });
  return launched && named != words.end() && named != words.begin() ? past_launchers({named, words.end()}) : words;
}

const rules::Program* ScriptFinder::program_of(llvm::ArrayRef<std::string> words) const {
  if (words[0] == "." || words[0] == "source") return program_named("sh");
  if (words[0] != std::string(1, unknown_mark) || words.size() < 2) return program_named(words[0]);
  // A program that the user configures shows by the kind of file that it is given.
  const rules::Program* program = program_named(llvm::sys::path::extension(words[1]).substr(1));
  return program && program->kind <= ProgramKind::interpreter ? program : nullptr;
}

std::vector<Script> ScriptFinder::in_command(llvm::ArrayRef<std::string> words, Words input) const {
  words = past_launchers(words);
  if (words.empty()) return {};
  const rules::Program* program = program_of(words);
  if (!program) return {{Rule::shell, words[0]}};
  if (program->kind == ProgramKind::plain) return {};
  return in_arguments(*program, words, std::move(input));
}

std::vector<Script> ScriptFinder::in_arguments(const rules::Program& program, llvm::ArrayRef<std::string> words,
                                               Words input) const {
  const Rule rule = rules::rule_for(program.kind);
  const bool always_runs_input = llvm::is_contained(program.finds, "-");
  // A shell or interpreter runs its first operand, and takes the rest as data.
  const bool only_first = program.kind <= ProgramKind::interpreter && !always_runs_input;
  std::vector<Script> scripts;
  bool has_script = false;
  for (std::size_t i = 1; i < words.size() && !(has_script && only_first); ++i) {
    const llvm::StringRef word = words[i], previous = words[i - 1];
    if (program.kind == ProgramKind::shell && takes_shell_line(previous) && word.contains(' '))
      return in_line(word, std::move(input));
    if (word == "<" && i + 1 < words.size()) {
      input = {words[++i]};
    } else if (word == ">" || (word == "-o" && !only_first)) {
      ++i;
    } else if (!word.starts_with('-') && word != "|" && !(word.size() == 1 && llvm::isDigit(word.front())) &&
               // An editor runs only what follows certain options.
               (program.code_options.empty() || llvm::is_contained(program.code_options, previous))) {
      scripts.push_back({rule, word.str()});
      has_script |= !only_first || !is_before_script(word, previous);
    }
  }
  if (has_script && !always_runs_input) input.clear();
  for (const std::string& file : llvm::concat<const std::string>(input, program.finds)) scripts.push_back({rule, file});
  return scripts;
}

}  // namespace weir::flow
