// The one table of programs that interpret their arguments. The checker and the guard both read it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.hpp"

namespace weir::rules {

class YamlValue;

enum class ProgramKind : std::uint8_t {
  shell,
  interpreter,
  notebook,
  build,
  package,
  browser,
  launcher,  ///< Starts the program that a later argument names, as `env` and `sudo` do.
  plain,     ///< Runs code only through its `code_options`.
};

struct Program {
  std::vector<std::string> names;
  ProgramKind kind = ProgramKind::plain;
  /// Options whose value is code, or names code to load.
  std::vector<std::string> code_options;
  /// Options and subcommands after which any argument may be a command or code, as with `find -exec`.
  std::vector<std::string> command_words;
  /// Options whose next argument is data, even when it begins with `-`. One may follow its subcommand: `commit -m`.
  std::vector<std::string> value_options;
  /// Files that it runs without being given their names. `-` is its standard input, whatever else it is given.
  std::vector<std::string> finds;
};

/// The rule that untrusted text breaks as an argument of such a program.
Rule rule_for(ProgramKind kind);

/// Ignores the folder, letter case, `.exe` and a version suffix. A later row wins. Null for an unlisted program.
const Program* find_program(std::span<const Program> table, std::string_view path);

Program read_program(const YamlValue& row);
const std::vector<Program>& builtin_programs();

}  // namespace weir::rules
