// Argument lists and the environment.
#include <algorithm>
#include <utility>

#include "runtime-guard/enforce/judge/trial.hpp"

namespace weir::enforcement {
namespace {

using rules::ProgramKind;
using Words = std::span<const std::string_view>;
constexpr int deepest = 16;

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }
bool is_option(std::string_view word) { return word.size() > 1 && word[0] == '-' && word[1] != ' '; }
bool is_bourne_shell(std::string_view name) { return is_listed(name, " sh ash bash dash ksh mksh zsh "); }
bool is_number(std::string_view word) { return word.find_first_not_of("0123456789.", 1) == std::string_view::npos; }
bool has(const std::vector<std::string>& words, std::string_view word) { return std::ranges::count(words, word) > 0; }

std::string joined(Words words) {
  std::string text;
  for (const std::string_view word : words) text.append(word) += ' ';
  if (!text.empty()) text.pop_back();
  return text;
}

bool calls_file_function(const std::string& statement) {
  return std::ranges::any_of(std::array{"edit(", "load_extension(", "readfile(", "writefile("},
                             [&](const char* name) { return strcasestr(statement.c_str(), name) != nullptr; });
}

/// Variables that make a program load or run something.
bool names_code(std::string_view name) {
  static constexpr std::string_view starts[] = {"LD_",        "BASH_", "PYTHON",      "PERL", "RUBY", "NODE_",
                                                "GIT_CONFIG", "LUA_",  "npm_config_", "PIP_", "JAVA_"};
  static constexpr std::string_view ends[] = {"PATH", "PAGER", "EDITOR", "ASKPASS", "_COMMAND", "_OPTIONS", "FLAGS"};
  return is_listed(name,
                   " ENV IFS SHELL SHELLOPTS PS4 HOME CC CXX VISUAL BROWSER LESSOPEN GIT_SSH GIT_EXTERNAL_DIFF ") ||
         std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); }) ||
         std::ranges::any_of(ends, [&](std::string_view end) { return name.ends_with(end); });
}

}  // namespace

/// Finds what each word of one command is to its program, then where each untrusted string stands.
class CommandCheck {
 public:
  CommandCheck(Trial& trial, Words words, int depth)
      : trial_(trial), words_(words), depth_(depth), uses_(words.size(), Use::data) {}

  /// Returns whether the program takes code from its standard input.
  bool run() {
    if (depth_ > deepest) throw TooComplex();
    read_program(0);
    // One string may have been split into several words.
    const Subject& subject = trial_.examine(Sink::exec, joined(words_));
    std::size_t index = 0;
    std::size_t begin = 0;
    for (const Match& match : subject.matches) {
      while (match.begin > begin + words_[index].size()) begin += words_[index++].size() + 1;
      weigh(subject, match, index, begin);
    }
    return reads_code_;
  }

 private:
  enum class Use : std::uint8_t { data, program, option, subcommand, code, tool_argument, variable_name, checked };

  const rules::Program* find(std::size_t index) const {
    return rules::find_program(trial_.judge_.settings().programs, words_[index]);
  }

  void mark_from(std::size_t first, Use use) {
    std::fill(uses_.begin() + std::min(first, uses_.size()), uses_.end(), use);
  }

  void read_program(std::size_t at) {
    if (++depth_ > deepest) throw TooComplex();
    uses_[at] = Use::program;
    const std::string_view name = base_name(words_[at]);
    if (name == "eval") {
      mark_from(at + 1, Use::checked);
      return trial_.check_shell(joined(words_.subspan(at + 1)), depth_);
    }
    if (is_listed(name, " export local readonly ")) return mark_from(at + 1, Use::checked);
    if (is_listed(name, " read unset mapfile readarray ")) return mark_from(at + 1, Use::variable_name);
    if (is_listed(name, " . source trap alias let declare typeset ")) {
      rule_ = Rule::shell;
      return mark_from(at + 1, Use::code);
    }
    if (is_listed(name, " exec command builtin ")) return read_launcher(at);
    const rules::Program* program = find(at);
    if (!program || program->kind == ProgramKind::plain) {
      read_plain(at, program);
      return read_within_plain(at, name);
    }
    if (program->kind == ProgramKind::launcher) return read_launcher(at);
    rule_ = rules::rule_for(program->kind);
    if (program->kind != ProgramKind::shell && program->kind != ProgramKind::interpreter) {
      return mark_from(at + 1, Use::tool_argument);
    }
    if (is_bourne_shell(name)) return read_shell(at);
    if (name == "sqlite3" && read_sqlite(at)) return;
    read_interpreter(at, name.substr(0, name.find_last_not_of("0123456789.") + 1));
  }

  void read_within_plain(std::size_t at, std::string_view name) {
    for (std::size_t i = at + 1; i + 1 < words_.size(); ++i) {
      if (words_[i] == "-v" && is_listed(name, " printf test [ ")) uses_[i + 1] = Use::variable_name;
      // adb joins the rest into a line for the device's shell.
      if (name == "adb" && is_listed(words_[i], " shell exec-out ")) {
        mark_from(i + 1, Use::checked);
        return trial_.check_shell(joined(words_.subspan(i + 1)), depth_);
      }
      // More programs start another than any table can list, as in `kubectl exec pod -- sh -c`.
      if (is_bourne_shell(base_name(words_[i])) && is_listed(words_[i + 1], " -c -lc -ec -ic ") &&
          uses_[i] == Use::data && i + 2 < words_.size()) {
        uses_[i + 2] = Use::checked;
        return trial_.check_shell(words_[i + 2], depth_);
      }
    }
  }

  /// A database and then statements, with options that take no value. Returns false for anything else.
  bool read_sqlite(std::size_t at) {
    const Words rest = words_.subspan(at + 1);
    const auto is_known = [](std::string_view word) {
      return !word.starts_with('-') ||
             is_listed(word.substr(word.starts_with("--") ? 2 : 1),
                       " bail batch box column csv header json line list markdown noheader readonly safe table tabs ");
    };
    if (!std::ranges::all_of(rest, is_known)) return false;
    std::size_t operands = 0;
    for (std::size_t i = at + 1; i < words_.size(); ++i) {
      if (is_option(words_[i])) {
        uses_[i] = Use::option;
      } else if (operands++ > 0) {
        // The program's own commands begin a line with a dot, and its own functions read, write and run files.
        const bool is_statement =
            !words_[i].starts_with('.') && !holds(words_[i], "\n.") && !calls_file_function(std::string(words_[i]));
        uses_[i] = is_statement ? Use::checked : Use::code;
        if (is_statement) trial_.check_sql(Sink::sqlite, words_[i]);
      }
    }
    reads_code_ = operands < 2;
    return true;
  }

  void read_launcher(std::size_t at) {
    const bool joins_words = is_listed(base_name(words_[at]), " watch script parallel flock runuser ");
    for (std::size_t i = at + 1; i < words_.size(); ++i) {
      const std::string_view word = words_[i];
      if (is_option(word)) {
        uses_[i] = Use::option;
      } else if (holds(word, "=") && !holds(word.substr(0, word.find('=')), " ")) {
        trial_.check_variable(word);
      } else if (word.empty() || word[0] < '0' || word[0] > '9') {
        // This may be an option's value or a subcommand, with the program still to come.
        const auto later = std::ranges::find_if(
            words_.subspan(i), [&](const std::string_view& other) { return find(&other - words_.data()) != nullptr; });
        if (joins_words) return mark_from(i, Use::code);
        read_program(i);
        const std::size_t known = i + (later - words_.subspan(i).begin());
        if (known > i && known < words_.size() && find(known)->kind <= ProgramKind::interpreter) read_program(known);
        return;
      }
    }
  }

  void read_shell(std::size_t at) {
    bool runs_text = false;
    std::size_t i = at + 1;
    for (; i < words_.size() && (words_[i].starts_with('-') || words_[i].starts_with('+')); ++i) {
      uses_[i] = Use::option;
      if (words_[i].starts_with("--")) continue;
      runs_text |= holds(words_[i], "c");
      reads_code_ |= holds(words_[i], "s");
      if (holds_any(words_[i], "oO") && i + 1 < words_.size()) uses_[++i] = Use::code;
    }
    reads_code_ |= i == words_.size();
    if (i == words_.size()) return;
    uses_[i] = runs_text ? Use::checked : Use::code;
    if (!runs_text) return;
    mark_from(i + 1, Use::checked);
    trial_.define_positional(words_.subspan(i + 1));
    trial_.check_shell(words_[i], depth_);
  }

  void read_interpreter(std::size_t at, std::string_view name) {
    // These take a script or a text of code, and then data. For the others, any argument may be code.
    const bool is_filter = is_listed(name, " sed awk gawk mawk nawk ");
    if (!is_filter && !is_listed(name, " python pypy node nodejs tsx perl ruby php lua luajit tclsh Rscript julia ")) {
      reads_code_ = true;
      return mark_from(at + 1, Use::code);
    }
    bool has_code = false;
    bool has_script = false;
    for (std::size_t i = at + 1; i < words_.size() && !has_script; ++i) {
      const std::string_view word = words_[i];
      if (name.starts_with("py") && word == "-m" && i + 1 < words_.size()) return read_program(i + 1);
      if (word == "--" && has_code) return;
      if (is_filter && word == "-v" && i + 1 < words_.size()) {
        ++i;
      } else if (is_option(word)) {
        uses_[i] = word.size() > 2 ? Use::code : Use::option;
        const bool takes_code = word[1] == '-'
                                    ? is_listed(word, " --eval --print --expression --file --require --import ")
                                    : holds_any(word.substr(word.size() - 1), is_filter ? "ef" : "ceEprIWX");
        if (!takes_code || i + 1 == words_.size() || is_option(words_[i + 1])) continue;
        uses_[++i] = Use::code;
        has_code |= is_filter || holds_any(word.substr(word.size() - 1), "ceEpl");
        has_script = name.starts_with("py") && has_code;
      } else if (!has_code) {
        uses_[i] = Use::code;
        has_code = word != "-";
        has_script = !is_filter;
      }
    }
    reads_code_ = !has_code;
  }

  void read_plain(std::size_t at, const rules::Program* program) {
    static const auto& unlisted = *new rules::Program;
    const rules::Program& known = program ? *program : unlisted;
    std::string subcommand;
    bool awaits_subcommand =
        std::ranges::any_of(known.command_words, [](const std::string& word) { return word[0] != '-'; });
    for (std::size_t i = at + 1; i < words_.size(); ++i) {
      const std::string_view word = words_[i];
      const bool has_next = i + 1 < words_.size();
      if (has(known.command_words, word)) {
        uses_[i] = is_option(word) ? Use::option : Use::subcommand;
        if (!word.starts_with('-')) return mark_from(i + 1, Use::code);
        if (has_next && base_name(words_[at]) != "git") return read_program(i + 1);
        if (has_next) uses_[++i] = Use::code;
      } else if (word == "--" && base_name(words_[at]) != "find") {
        return;
      } else if (is_option(word)) {
        const bool is_negative_value = is_number(word) && is_option(words_[i - 1]) && !is_number(words_[i - 1]);
        uses_[i] = is_negative_value ? Use::data : Use::option;
        const bool names_author = word == "-c" && has_next && base_name(words_[at]) == "git" &&
                                  is_listed(words_[i + 1].substr(0, words_[i + 1].find('=')), " user.name user.email ");
        if (!names_author && has(known.code_options, word.substr(0, word.find('=')))) {
          uses_[has_next && !holds(word, "=") ? ++i : i] = Use::code;
        } else if (has_next &&
                   (names_author || has(known.value_options, word) ||
                    has(known.value_options, subcommand + std::string(word)) || (awaits_subcommand && word == "-C"))) {
          ++i;
        }
      } else if (std::exchange(awaits_subcommand, false)) {
        uses_[i] = Use::subcommand;
        subcommand = std::string(word) + ' ';
      }
    }
  }

  /// The match starts in word `index`, which starts at `begin`.
  void weigh(const Subject& subject, const Match& match, std::size_t index, std::size_t begin) {
    const std::string_view word = words_[index];
    const Needle& needle = *match.needle;
    const std::size_t offset = match.begin - begin;
    const bool fills_word = offset == 0 && match.size() == word.size();
    const bool fills_value = is_option(word) && offset == word.find('=') + 1 && offset + match.size() == word.size();
    const auto object = [&](Rule rule, const char* reason, bool grave = false) {
      // The context of an argument in the server's source is a list, not a line.
      const bool is_weighty = grave || !needle.plain || needle.in_flight();
      if (is_weighty && words_.size() > 1 && offset + match.size() <= word.size() &&
          trial_.is_own_list(words_.subspan(std::max<std::size_t>(index, 1) - 1, 2)))
        return;
      trial_.suspect({&subject, match, rule, reason, grave});
    };
    if (offset + match.size() > word.size()) {
      // Blanks around it are not its doing, and the trimmed string is weighed too.
      if (needle.text.starts_with(' ') || needle.text.ends_with(' ')) return;
      bool is_own = true;
      for (std::size_t i = index, at = begin; is_own && at < match.end; at += words_[i++].size() + 1) {
        is_own = trial_.is_own_constant(i == 0 ? base_name(words_[i]) : words_[i]);
      }
      if (!is_own || needle.in_flight()) object(Rule::exec, "would become more than one argument");
      return;
    }
    const bool is_long_option = offset == 0 && is_option(needle.text) && match.size() > 4;
    switch (uses_[index]) {
      case Use::checked:
        return;
      case Use::program: {
        const bool reaches_end = offset + match.size() == word.size();
        if (needle.plain && (!reaches_end || match.size() < base_name(word).size())) return;
        const bool alone = words_.size() == 1;
        return object(Rule::exec, "would choose the program",
                      alone || (holds(needle.text, "/") && !is_system_path(word)));
      }
      case Use::subcommand:
        if (fills_word) object(Rule::exec, "would choose the subcommand");
        return;
      case Use::option:
        if (offset == 0 || (offset <= word.find_first_not_of('-') && holds(needle.text, "="))) {
          if (match.size() > 1) object(Rule::exec, "would become an option", is_long_option);
          return;
        }
        break;
      case Use::code:
        // A plain word inside the server's own code cannot change its structure.
        if (needle.plain && !fills_word && !fills_value && !is_long_option && !holds(needle.text, "..")) break;
        return object(rule_, "would be run as code", is_long_option || holds(needle.text, "/"));
      case Use::tool_argument:
        if (needle.plain && !fills_word) return;
        return object(rule_, "would be an argument of a program that runs code", is_long_option);
      case Use::variable_name:
        if (needle.plain) return;
        return object(Rule::shell, "would name a shell variable, in whose subscript bash runs commands");
      case Use::data:
        break;
    }
    if (offset > 0 && word[offset - 1] == '$') return;
    if (uses_[index] == Use::data || (offset > 0 && word[offset - 1] == '=')) trial_.note_literal(subject, match);
    needle.passed = true;
  }

  Trial& trial_;
  Words words_;
  int depth_;
  std::vector<Use> uses_;
  Rule rule_ = Rule::exec;
  bool reads_code_ = false;
};

bool Trial::check_command(Words words, int depth) { return CommandCheck(*this, words, depth).run(); }

void Trial::check_variable(std::string_view entry, bool is_exact) {
  const std::size_t equals = entry.find('=');
  if (equals == std::string_view::npos || judge_.own_variables_.contains(entry)) return;
  const std::string_view name = entry.substr(0, equals);
  if (name == session_variable || is_listed(name, " PWD OLDPWD SHLVL _ ")) return;
  const bool is_code = names_code(name);
  const Subject& subject = examine(Sink::exec, std::string(entry));
  if (is_exact && !subject.matches.empty()) variables_[std::string(name)] = {std::string(entry.substr(equals + 1))};
  for (const Match& match : subject.matches) {
    if (match.begin < equals && holds(name, "[")) {
      suspect({&subject, match, Rule::shell, "would be in a subscript, where bash runs commands"});
    } else if (match.begin == 0 && match.end >= equals) {
      if (is_code || match.end > equals)
        suspect({&subject, match, Rule::exec, "would name an environment variable", is_code});
    } else if (is_code && match.begin > equals && holds_any(entry.substr(match.begin - 1, 1), "=: ") &&
               (match.end == entry.size() || holds_any(entry.substr(match.end, 1), ": "))) {
      suspect({&subject, match, Rule::exec, "would be in an environment variable that loads code"});
    }
  }
}

}  // namespace weir::enforcement
