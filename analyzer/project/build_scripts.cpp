#include "analyzer/project/build_scripts.hpp"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/project/guesses.hpp"
#include "analyzer/project/paths.hpp"

namespace weir::project {
namespace {

using llvm::StringRef;
using Words = std::vector<std::string>;

constexpr std::uint64_t max_script_bytes = 1U << 20U;
/// For each makefile.
constexpr int max_includes = 16;
constexpr std::size_t max_expanded_bytes = 4U << 20U;
constexpr int max_expansion_depth = 16;

/// The open `if` blocks.
class Branches {
 public:
  bool active() const { return open_.empty() || open_.back() == State::taken; }
  void open(bool holds) { open_.push_back(!active() ? State::done : holds ? State::taken : State::waiting); }
  void next(bool holds) {
    if (open_.empty()) return;
    open_.back() = open_.back() != State::waiting ? State::done : holds ? State::taken : State::waiting;
  }
  void close() {
    if (!open_.empty()) open_.pop_back();
  }

 private:
  enum class State : std::uint8_t { waiting, taken, done };
  std::vector<State> open_;
};

/// The first branch is taken, unless it is for another system or for less code.
bool guess(StringRef condition, bool negated) {
  if (names_other_system(condition) || names_unwanted(condition) || names_test(condition)) return negated;
  return !negated || !(names_feature(condition) || condition.contains_insensitive("linux") || condition == "unix");
}

bool guess(StringRef condition) {
  const bool negated = condition.ltrim(" (").starts_with("not ") || condition.contains('!') || condition.contains("~=");
  return guess(condition.ltrim(" !"), negated);
}

/// With continuations joined, and comments and empty lines left out.
std::vector<std::string> lines_of(StringRef text, StringRef comment) {
  std::vector<std::string> lines;
  bool continued = false;
  for (StringRef line : llvm::split(text, '\n')) {
    for (std::size_t at = 0, quotes = 0; at < line.size(); ++at) {
      quotes += line[at] == '"' || line[at] == '\'' ? 1 : 0;
      if (quotes % 2 == 0 && line.substr(at).starts_with(comment)) line = line.take_front(at);
    }
    line = line.rtrim();
    if (!continued && line.empty()) continue;
    if (!continued) lines.emplace_back();
    continued = line.consume_back("\\");
    lines.back() += line.str() + (continued ? " " : "");
  }
  return lines;
}

/// The string literals of a line. One that something is added to ends in an unknown value.
Words strings_of(StringRef line) {
  Words strings;
  for (std::size_t at = line.find_first_of("\"'"); at < line.size(); at = line.find_first_of("\"'", at + 1)) {
    const char quote = line[at];
    std::string& text = strings.emplace_back();
    for (++at; at < line.size() && line[at] != quote; ++at) {
      if (line[at] == '\\' && at + 1 < line.size()) ++at;
      text += line[at];
    }
    const StringRef after = line.substr(at + 1).ltrim();
    if (after.starts_with("+") || after.starts_with("..")) text += unknown_value;
    if (const std::size_t field = text.find("@0@"); field != std::string::npos)
      text.replace(field, 3, 1, unknown_value);
  }
  return strings;
}

std::string standard_flag(StringRef name) {
  if (name.consume_front("cxx") || name.consume_front("gnuxx")) return standard_flag("c++" + name.str());
  return name == "c++latest" ? "-std=c++23" : "-std=" + name.str();
}

class Makefile {
 public:
  Makefile(Tree& tree, StringRef folder) : tree_(tree), folder_(folder) {}

  Words flags(StringRef text) {
    read(text);
    Words words;
    for (const std::string& line : flag_lines_) llvm::append_range(words, shell_words(expand(line, 0)));
    return words;
  }

 private:
  static bool holds(StringRef line) {
    const StringRef keyword = line.take_while(llvm::isAlpha);
    const StringRef test = line.substr(keyword.size()).trim(" \t()\"'");
    const auto [left, right] = test.rsplit(',');
    const bool against_nothing = test.contains(',') && (left.empty() || test.starts_with(",") || right.trim().empty() ||
                                                        among("0 no false off", right.trim().lower()));
    return guess(against_nothing && !test.starts_with(",") ? left : test,
                 keyword.starts_with("ifn") != against_nothing);
  }

  void read(StringRef text) {
    Branches branches;
    bool product_rule = true;
    for (const std::string& whole : lines_of(text, "#")) {
      StringRef line = StringRef(whole).trim();
      const StringRef keyword = line.take_while(is_word);
      if (among("if ifeq ifneq ifdef ifndef", keyword) && !whole.starts_with("\tif ")) {
        branches.open(holds(line));
      } else if (keyword == "else" && !whole.starts_with('\t')) {
        branches.next(line == "else" || holds(line.substr(4).ltrim()));
      } else if (keyword == "endif") {
        branches.close();
      } else if (!branches.active() || assign(line)) {
        continue;
      } else if (line.consume_front("include ") || line.consume_front("-include ")) {
        File* file = tree_.listed(path_in(folder_, expand(line.trim(), 0)));
        if (file && includes_left_-- > 0) read(tree_.read(*file, max_script_bytes));
      } else if (!whole.starts_with('\t')) {
        const StringRef rule = line.split(':').first;
        product_rule = !names_test(rule) && !names_unwanted(rule) && !names_other_system(rule);
      } else if (product_rule && among("CC CXX cc c++ gcc g++ clang clang++", line.split(' ').first.trim("@$(){}"))) {
        flag_lines_.push_back(line.str());
      }
    }
  }

  bool assign(StringRef line) {
    line.consume_front("override ");
    line.consume_front("export ");
    const StringRef name = line.take_while(is_word);
    const auto [operation, value] = line.substr(name.size()).ltrim().split('=');
    if (name.empty() || !line.contains('=') || !operation.trim(":+?!").empty()) return false;
    const auto [known, is_new] = variables_.try_emplace(name);
    if (operation == "+") {
      known->second += " " + value.trim().str();
    } else if (operation == "!") {
      known->second = unknown_value;
    } else if (operation != "?" || is_new) {
      known->second = operation.starts_with(":") ? expand(value.trim(), 0) : value.trim().str();
    }
    if (is_new && among("CC CXX CFLAGS CXXFLAGS CPPFLAGS DEFS AM_CFLAGS AM_CXXFLAGS AM_CPPFLAGS", name)) {
      flag_lines_.push_back("$(" + name.str() + ")");
    }
    return true;
  }

  std::string expand(StringRef text, int depth) {
    std::string expanded;
    for (std::size_t at = 0; at < text.size() && expanded_bytes_++ < max_expanded_bytes; ++at) {
      if (!text.substr(at).starts_with("$(") && !text.substr(at).starts_with("${")) {
        expanded += text[at];
        continue;
      }
      const std::size_t start = at += 2;
      for (int open = 1; at < text.size(); ++at, ++expanded_bytes_) {
        open +=
            static_cast<int>(StringRef("({").contains(text[at])) - static_cast<int>(StringRef(")}").contains(text[at]));
        if (open == 0) break;
      }
      const auto known = variables_.find(text.slice(start, at));
      const bool usable = known != variables_.end() && depth < max_expansion_depth;
      expanded += usable ? expand(known->second, depth + 1) : std::string(1, unknown_value);
    }
    return expanded;
  }

  Tree& tree_;
  StringRef folder_;
  llvm::StringMap<std::string> variables_;
  Words flag_lines_;
  int includes_left_ = max_includes;
  std::size_t expanded_bytes_ = 0;
};

Words read_meson(StringRef text) {
  Words words;
  Branches branches;
  for (const std::string& whole : lines_of(text, "#")) {
    const StringRef line = StringRef(whole).trim();
    const StringRef keyword = line.take_while(is_word);
    if (keyword == "if") branches.open(guess(line.substr(2)));
    if (keyword == "elif" || keyword == "else") branches.next(guess(line.substr(4)));
    if (keyword == "endif") branches.close();
    if (!branches.active() || names_test(line.split('(').first) || names_test(line.split(',').first)) continue;
    const Words strings = strings_of(line);
    for (const auto [index, string] : llvm::enumerate(strings)) {
      const auto [option, value] = StringRef(string).split('=');
      const bool standard = among("c_std cpp_std", option.trim());
      const StringRef chosen = value.empty() && index + 1 < strings.size() ? strings[index + 1] : value;
      words.push_back(standard ? standard_flag(chosen.split(',').first.trim()) : string);
    }
  }
  return words;
}

Words read_xmake(StringRef text) {
  Words words;
  Branches branches;
  bool test = false;
  StringRef call;
  for (const std::string& whole : lines_of(text, "--")) {
    const StringRef line = StringRef(whole).trim();
    const StringRef keyword = line.take_while(is_word);
    const bool one_line = line.ends_with(" end") || line.ends_with(" end)");
    if (keyword == "elseif" || keyword == "else") {
      branches.next(guess(line.substr(keyword.size())));
    } else if (keyword == "end") {
      branches.close();
    } else if (!one_line && (keyword == "if" || line.ends_with(" do") || line.contains("function"))) {
      branches.open(keyword != "if" || guess(line.substr(2)));
    }
    if (keyword == "target" || keyword == "target_end") test = names_test(line);
    // A line that starts with a string goes on with the call before it.
    if (!keyword.empty()) call = keyword == "add_defines" ? "-D" : keyword == "set_languages" ? "-std=" : "";
    if (!branches.active() || one_line || test) continue;
    for (const std::string& string : strings_of(line)) {
      if (call.empty()) {
        llvm::append_range(words, shell_words(string));
      } else {
        words.push_back(call == "-D" ? "-D" + string : standard_flag(string));
      }
    }
  }
  return words;
}

Words read_qmake(StringRef text) {
  Words words;
  Branches branches;
  for (const std::string& whole : lines_of(text, "#")) {
    StringRef line = StringRef(whole).trim();
    const bool closes = line.consume_front("}");
    if (closes && line.ends_with("{")) {
      branches.next(guess(line.split(':').second.rtrim(" {")));
    } else if (closes) {
      branches.close();
    } else if (line.ends_with("{")) {
      branches.open(guess(line.rtrim(" {")));
    }
    const auto [left, value] = line.split('=');
    const std::size_t colon = left.rfind(':');
    const StringRef name = left.substr(colon + 1).trim(" \t+*");
    if (!branches.active() || (colon != StringRef::npos && !guess(left.take_front(colon)))) continue;
    for (std::string word : shell_words(value)) {
      if (const std::size_t variable = word.find("$$"); variable != std::string::npos) {
        const StringRef rest = StringRef(word).substr(variable).ltrim("${(").drop_while(is_word).ltrim("})");
        word = word.substr(0, variable) + unknown_value + rest.str();
      }
      // qmake removes one level of quoting, and the shell another.
      if (name == "DEFINES") words.push_back("-D" + llvm::join(shell_words(word), " "));
      if (name == "CONFIG") words.push_back(standard_flag(word));
      if (name == "QMAKE_CXXFLAGS" || name == "QMAKE_CFLAGS") words.push_back(word);
      if (name == "PRECOMPILED_HEADER") words.insert(words.end(), {"-include", word});
    }
  }
  return words;
}

Words read_bazel(StringRef text) {
  Words words;
  bool test = false;
  bool other_system = false;
  std::string attribute;
  for (const std::string& whole : lines_of(text, "#")) {
    StringRef line = StringRef(whole).trim();
    const StringRef keyword = line.take_while(is_word);
    if (line.substr(keyword.size()).starts_with("(") && whole.starts_with(keyword)) test = names_test(keyword);
    if (!keyword.empty()) {
      attribute = keyword;
      other_system = false;
    }
    if (line.starts_with("\"") && line.contains("\":")) {  // A case of a select().
      other_system = !guess(line.split("\":").first);
      line = line.split("\":").second;
    }
    if (test || other_system) continue;
    for (const std::string& string : strings_of(line)) {
      // Bazel splits each of these again, as a shell does.
      for (const std::string& word : shell_words(string)) {
        if (attribute.ends_with("defines")) words.push_back("-D" + word);
        if (StringRef(attribute).ends_with_insensitive("opts")) words.push_back(word);
      }
    }
  }
  return words;
}

Words read_bazelrc(StringRef text) {
  Words words;
  for (const std::string& line : lines_of(text, "#")) {
    const Words options = shell_words(line);
    if (options.empty() || !among("build common build:linux common:linux", options[0])) continue;
    for (const StringRef option : options)
      words.push_back((option.starts_with("--") ? option.split('=').second : option).str());
  }
  return words;
}

}  // namespace

std::vector<BuildTarget> read_build_scripts(Tree& tree) {
  std::map<std::string, Words> folders;
  tree.find(".bazelrc");
  for (File& file : tree.files()) {
    if (file.library || file.kind != FileKind::other) continue;
    const StringRef name = name_of(file.path);
    const StringRef folder = folder_of(file.path);
    const auto text = [&] { return tree.read(file, max_script_bytes); };
    std::optional<Words> words;
    if (name == "meson.build") words = read_meson(text());
    if (name == "xmake.lua") words = read_xmake(text());
    if (name.ends_with(".pro") || name.ends_with(".pri")) words = read_qmake(text());
    if (name == "BUILD" || name == "BUILD.bazel") words = read_bazel(text());
    if (name == ".bazelrc") words = read_bazelrc(text());
    if (among("Makefile makefile GNUmakefile Makefile.am", name)) words = Makefile(tree, folder).flags(text());
    if (words && !names_other_system(name)) llvm::append_range(folders[folder.str()], *words);
  }
  std::vector<BuildTarget> targets;
  targets.reserve(folders.size());
  for (auto& [folder, words] : folders) targets.push_back({.folder = folder, .words = std::move(words)});
  return targets;
}

}  // namespace weir::project
