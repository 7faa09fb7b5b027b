// Shell text: where each untrusted string stands in it, and where its variables take such strings.
#include <algorithm>
#include <ranges>

#include "runtime-guard/enforce/judge/shell_syntax.hpp"
#include "runtime-guard/enforce/judge/trial.hpp"

namespace weir::enforcement {
namespace {

using Role = ShellWord::Role;
using Command = std::vector<ShellWord>;

constexpr std::size_t most_substituted_bytes = 8U << 20U;

/// It has blanks at its edges, but only where a word ends anyway. The trimmed string is weighed in its place.
bool is_idly_padded(std::string_view text, const Match& match) {
  const auto is_blank = [&](std::size_t at) { return at >= text.size() || text[at] == ' ' || text[at] == '\t'; };
  const std::string_view matched = text.substr(match.begin, match.size());
  if (matched.find_first_not_of(" \t") == std::string_view::npos) return true;
  const std::size_t first = matched.find_first_not_of(" \t\r\n");
  if (holds_any(matched, "\r\n") || (first == 0 && !is_blank(match.end - 1))) return false;
  return (first == 0 || is_blank(match.begin - 1)) && (!is_blank(match.end - 1) || is_blank(match.end));
}

bool runs_command_in_subscript(std::string_view text) {
  const std::string_view subscript = text.substr(std::min(text.size(), text.find('[')));
  return holds(subscript, "$(") || holds(subscript, "`");
}

}  // namespace

class ScriptCheck {
 public:
  ScriptCheck(Trial& trial, std::string_view text, int depth)
      : trial_(trial),
        subject_(trial.examine(Sink::shell, std::string(text))),
        script_(parse_shell(text)),
        depth_(depth) {}

  void run() {
    if (script_.parsed) {
      // A loop may use a variable above the line that sets it.
      for (const Command& command : script_.commands) read_assignments(command);
      check_commands();
      for (const Match& match : subject_.matches) check_structure(match);
    } else {
      for (const Match& match : subject_.matches) {
        if (match.needle->plain && !script_.unfinished) continue;
        trial_.suspect({&subject_, match, Rule::shell, "is in shell text that cannot be parsed"});
      }
    }
    check_arithmetic();
  }

 private:
  /// Adds what the word becomes, as far as untrusted variables decide that.
  void expand(const ShellWord& word, bool splits, std::vector<std::string>& words) {
    words.emplace_back();
    std::size_t done = 0;
    for (const ShellWord::Parameter& parameter : word.parameters) {
      const auto variable = trial_.variables_.find(parameter.name);
      if (variable == trial_.variables_.end()) continue;
      words.back().append(word.value, done, parameter.begin - done);
      done = parameter.end;
      for (const std::string& value : variable->second) {
        trial_.substituted_bytes_ += value.size() + 1;
        if (trial_.substituted_bytes_ > most_substituted_bytes) throw TooComplex();
        const std::string_view gap = &value == variable->second.data() ? "" : " ";
        if (splits && !gap.empty()) words.emplace_back();
        if (!splits) words.back() += gap;
        for (const char byte : value) {
          const bool ends_word = splits && !parameter.quoted && holds(" \t\n", {&byte, 1});
          ends_word ? void(words.emplace_back()) : words.back().push_back(byte);
        }
      }
    }
    words.back().append(word.value, done);
  }

  std::string expanded(const ShellWord& word) {
    std::vector<std::string> one;
    expand(word, false, one);
    return std::move(one[0]);
  }

  void read_assignments(const Command& command) {
    const auto name = std::ranges::find(command, Role::argument, &ShellWord::role);
    const bool declares = name != command.end() && is_listed(name->value, " export local readonly ");
    for (const ShellWord& word : command) {
      if (word.role != Role::assignment && (!declares || word.role != Role::argument)) continue;
      trial_.check_variable(expanded(word), !word.substitutes_command);
    }
    if (command.end() - name < 4 || name->value != "for") return;
    std::vector<std::string> values;
    for (const ShellWord& word : std::ranges::subrange(name + 3, command.end())) {
      std::vector<std::string> each;
      if (!word.substitutes_command) expand(word, true, each);
      for (std::string& value : each) {
        if (!trial_.examine(Sink::format, value).matches.empty()) values.push_back(std::move(value));
      }
    }
    if (!values.empty()) trial_.variables_[name[1].value] = std::move(values);
  }

  /// Correct quoting hides a string from the search of the text, but not from the search of the words.
  void check_commands() {
    bool reads_code = false;
    for (const Command& command : script_.commands) {
      // Again, now in order, for a variable that is set twice.
      if (!trial_.variables_.empty()) read_assignments(command);
      std::vector<std::string> words;
      for (const ShellWord& word : command) {
        if (word.role == Role::argument) expand(word, true, words);
        if (word.role == Role::file) check_redirection(expanded(word));
      }
      const std::vector<std::string_view> views(words.begin(), words.end());
      reads_code |= !words.empty() && trial_.check_command(views, depth_ + 1);
    }
    if (!reads_code || (!holds(subject_.text, "|") && !holds(subject_.text, "<<"))) return;
    for (const ShellWord& word : std::views::join(script_.commands)) {
      suspect_all(expanded(word), "may be piped to a program that runs code");
    }
  }

  /// bash connects where other shells would open a file, and a file is judged when it is opened.
  void check_redirection(const std::string& path) {
    if (!path.starts_with("/dev/tcp/") && !path.starts_with("/dev/udp/")) return;
    const Subject& subject = trial_.examine(Sink::format, path);
    for (const Match& match : subject.matches) {
      const bool gives_host = match.begin <= 9 && match.end >= path.rfind('/');
      if (gives_host)
        trial_.suspect({&subject, match, Rule::network, "would choose a host for the shell to connect to", true});
    }
  }

  /// bash evaluates a variable's text wherever it wants a number.
  void check_arithmetic() {
    if (!holds(subject_.text, "((") && !holds(subject_.text, "[[")) return;
    for (const std::string& value : std::views::join(std::views::values(trial_.variables_))) {
      if (runs_command_in_subscript(value))
        suspect_all(value, "may be evaluated as arithmetic, where bash runs commands");
    }
  }

  void suspect_all(std::string text, const char* reason) {
    const Subject& subject = trial_.examine(Sink::format, std::move(text));
    for (const Match& match : subject.matches) {
      if (!match.needle->plain) trial_.suspect({&subject, match, Rule::shell, reason});
    }
  }

  void check_structure(const Match& match) {
    const std::string_view text = subject_.text;
    const ShellScript::Byte& first = script_.bytes[match.begin];
    const bool names_parameter = first.expands && match.size() > 2 && match.begin > 0 && text[match.begin - 1] == '$';
    if (match.needle->plain && !names_parameter) return;
    const char* reason = "would change the structure of a shell command";
    if (first.command >= 0 && match.end <= script_.commands[first.command][first.word].end) {
      const ShellWord& word = script_.commands[first.command][first.word];
      const bool expands = std::any_of(script_.bytes.begin() + match.begin, script_.bytes.begin() + match.end,
                                       [](const ShellScript::Byte& byte) { return byte.expands; });
      const bool is_name = word.role == Role::keyword ||
                           (word.role == Role::assignment && match.begin <= word.begin + word.value.find('='));
      if (expands) reason = "would be expanded by the shell";
      const bool is_intact =
          holds(word.value, text.substr(match.begin, match.size())) || !match.needle->has(Form::text);
      if (!expands && !is_name && is_intact) return trial_.note_literal(subject_, match);
    } else if (is_idly_padded(text, match)) {
      return;
    }
    trial_.suspect({&subject_, match, Rule::shell, reason});
  }

  Trial& trial_;
  const Subject& subject_;
  const ShellScript script_;
  int depth_;
};

void Trial::check_shell(std::string_view text, int depth) { ScriptCheck(*this, text, depth).run(); }

void Trial::define_positional(std::span<const std::string_view> words) {
  for (std::size_t i = 0; i < words.size(); ++i) variables_[std::to_string(i)] = {std::string(words[i])};
  if (words.size() > 1) variables_["@"].assign(words.begin() + 1, words.end());
}

}  // namespace weir::enforcement
