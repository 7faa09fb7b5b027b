#include "rules/programs.hpp"

#include <algorithm>
#include <ranges>

#include "rules/yaml_reader.hpp"

namespace weir::rules {
namespace {

std::string lower_case(std::string text) {
  for (char& letter : text) letter = std::tolower(static_cast<unsigned char>(letter));
  return text;
}

}  // namespace

Rule rule_for(ProgramKind kind) {
  static constexpr std::array rules = {Rule::shell,   Rule::eval,    Rule::notebook, Rule::build,
                                       Rule::package, Rule::browser, Rule::exec,     Rule::exec};
  return rules[static_cast<std::size_t>(kind)];
}

const Program* find_program(std::span<const Program> table, std::string_view path) {
  std::string name = lower_case(std::string(path.substr(path.find_last_of("/\\") + 1)));
  if (name.ends_with(".exe")) name.resize(name.size() - 4);
  for (const std::string& spelling : {name, name.substr(0, name.find_last_not_of("0123456789.-") + 1)}) {
    for (const Program& program : std::views::reverse(table)) {
      if (std::ranges::find(program.names, spelling) != program.names.end()) return &program;
    }
  }
  return nullptr;
}

Program read_program(const YamlValue& row) {
  static constexpr std::array<std::string_view, 8> kinds = {"shell",   "interpreter", "notebook", "build",
                                                            "package", "browser",     "launcher", "plain"};
  row.expect_keys({"names", "kind", "code_options", "command_words", "value_options", "finds"});
  Program program{.kind = static_cast<ProgramKind>(row.at("kind").one_of(kinds, "kind")),
                  .code_options = row.texts_of("code_options"),
                  .command_words = row.texts_of("command_words"),
                  .value_options = row.texts_of("value_options"),
                  .finds = row.texts_of("finds")};
  for (const YamlValue& name : row.at("names").items()) program.names.push_back(lower_case(name.text()));
  return program;
}

const std::vector<Program>& builtin_programs() {
  static const std::vector<Program> table = [] {
    static constexpr std::pair<const char*, const char*> pack[] = {
#include "programs.inc"
    };
    std::vector<Program> rows;
    for (const YamlValue& row : YamlValue::parse(pack[0].second, pack[0].first).items_of("programs")) {
      rows.push_back(read_program(row));
    }
    return rows;
  }();
  return table;
}

}  // namespace weir::rules
