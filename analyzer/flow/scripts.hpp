// Reads a command far enough to say which files it runs as code.
#pragma once

#include "analyzer/flow/text.hpp"
#include "rules/programs.hpp"

namespace weir::flow {

using Words = std::vector<std::string>;

/// These stand for what is not constant in a rendered spelling.
inline constexpr char unknown_mark = '\1', token_mark = '\2', hole_mark = '\3';

std::string render(llvm::ArrayRef<Piece> pieces);
Words render_each(const Text& text);

/// The simple commands of a shell line. A redirection is a word of its own, and `|` ends the command before it.
std::vector<Words> shell_commands(llvm::StringRef line);

/// As a shell's `-c` and `-lc` do.
bool takes_shell_line(llvm::StringRef option);

bool same_file(llvm::StringRef run, llvm::StringRef written);

struct Script {
  rules::Rule rule = rules::Rule::shell;
  std::string file;
};

class ScriptFinder {
 public:
  explicit ScriptFinder(std::span<const rules::Program> programs) : programs_(programs) {}

  const rules::Program* program_named(llvm::StringRef word) const;
  /// `input` names what the standard input may be.
  std::vector<Script> in_line(llvm::StringRef line, Words input) const;
  std::vector<Script> in_command(llvm::ArrayRef<std::string> words, Words input) const;

 private:
  llvm::ArrayRef<std::string> past_launchers(llvm::ArrayRef<std::string> words) const;
  const rules::Program* program_of(llvm::ArrayRef<std::string> words) const;
  std::vector<Script> in_arguments(const rules::Program& program, llvm::ArrayRef<std::string> words, Words input) const;

  std::span<const rules::Program> programs_;
};

}  // namespace weir::flow
