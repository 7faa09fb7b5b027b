// Splits shell text into commands and words. Shells offer no parser, so this reads what sh and bash agree on, and
// gives up on the rest.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weir::enforcement {

struct ShellWord {
  enum class Role : std::uint8_t { argument, keyword, assignment, file, input };

  Role role = Role::argument;
  std::size_t begin = 0, end = 0;
  /// Without its quotes. Expansions stay as written.
  std::string value;

  /// `$name`, or `${name…}`, at this place in the value.
  struct Parameter {
    std::size_t begin, end;
    std::string name;
    bool quoted;
  };
  std::vector<Parameter> parameters;
  bool substitutes_command = false;
};

struct ShellScript {
  bool parsed = true;
  /// A quote is left open, so no shell could parse it either.
  bool unfinished = false;
  /// Simple commands, those inside `$(…)` included.
  std::vector<std::vector<ShellWord>> commands;

  struct Byte {
    /// The innermost word that holds it. Negative for operators, blanks and comments.
    std::int32_t command = -1, word = -1;
    /// It takes part in an expansion: of a parameter, command, pattern, brace or tilde.
    bool expands = false;
  };
  std::vector<Byte> bytes;
};

ShellScript parse_shell(std::string_view text);

}  // namespace weir::enforcement
