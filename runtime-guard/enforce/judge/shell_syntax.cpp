#include "runtime-guard/enforce/judge/shell_syntax.hpp"

#include <algorithm>
#include <utility>

#include "runtime-guard/enforce/judge/text.hpp"

namespace weir::enforcement {
namespace {

using Role = ShellWord::Role;
constexpr std::size_t npos = std::string_view::npos;

bool among(char byte, std::string_view bytes) { return bytes.find(byte) != npos; }

bool is_assignment(std::string_view word) {
  const std::size_t name = std::ranges::find_if_not(word, is_word_byte) - word.begin();
  return name > 0 && (word.substr(name).starts_with('=') || word.substr(name).starts_with("+="));
}

bool precedes_command(std::string_view word) {
  return is_listed(word, " if then else elif while until do ! { coproc ");
}

/// Empty unless the expansion gives a parameter's value.
std::string_view parameter_of(std::string_view expansion) {
  const std::string_view rest = expansion.substr(expansion.starts_with("${") ? 2 : 1);
  if (rest.starts_with('@') || rest.starts_with('*')) return "@";
  return rest.substr(0, std::ranges::find_if_not(rest, is_word_byte) - rest.begin());
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) { script_.bytes.resize(text.size()); }

  ShellScript parse() && {
    read_commands(0);
    if (!documents_.empty()) give_up();
    return std::move(script_);
  }

 private:
  struct Document {
    std::size_t command;
    std::string delimiter;
    bool quoted, strips_tabs;
  };

  bool done() const { return at_ >= text_.size(); }
  bool sees(std::string_view start) const { return !done() && text_.substr(at_).starts_with(start); }

  void give_up() {
    script_.parsed = false;
    at_ = text_.size();
  }

  void note_expansion(std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) script_.bytes[i].expands = true;
  }

  std::size_t start_command() {
    script_.commands.emplace_back().reserve(8);
    return script_.commands.size() - 1;
  }

  void add_word(std::size_t command, ShellWord word) {
    for (std::size_t i = word.begin; i < word.end; ++i) {
      if (script_.bytes[i].command >= 0) continue;
      script_.bytes[i].command = static_cast<std::int32_t>(command);
      script_.bytes[i].word = static_cast<std::int32_t>(script_.commands[command].size());
    }
    script_.commands[command].push_back(std::move(word));
  }

  /// To the end of the text or, when nested, past the `)` that closes it.
  void read_commands(int depth) {
    if (depth > 32) return give_up();
    std::size_t command = start_command();
    bool named = false;
    bool in_test = false;
    int open = 0;
    while (!done()) {
      const char byte = text_[at_];
      if (byte == ' ' || byte == '\t') {
        ++at_;
      } else if (sees("\\\n") || (in_test && (sees("&&") || sees("||")))) {
        at_ += 2;
      } else if (byte == '#') {
        at_ = std::min(text_.size(), text_.find('\n', at_));
      } else if (sees("((") || sees("<(") || sees(">(")) {
        give_up();
      } else if (byte == '<' || byte == '>') {
        read_redirection(command, depth);
      } else if (among(byte, ";&|()\n")) {
        if (in_test) return give_up();
        ++at_;
        if (byte == '\n') read_documents();
        if (byte == '(') ++open;
        if (byte == ')' && open-- == 0 && depth > 0) return;
        command = start_command();
        named = false;
      } else {
        ShellWord word = read_word(depth);
        const std::string_view written = text_.substr(word.begin, word.end - word.begin);
        if ((sees("<") || sees(">")) && written.find_first_not_of("0123456789") == npos) continue;
        // A pattern's `)` would be taken for the end of the substitution.
        if (!named && written == "case" && depth > 0) return give_up();
        in_test = in_test ? written != "]]" : !named && written == "[[";
        // bash evaluates the operands of these.
        if (in_test && is_listed(written, " -eq -ne -lt -le -gt -ge -v =~ ")) return give_up();
        if (!named && precedes_command(written)) word.role = Role::keyword;
        if (!named && is_assignment(written)) word.role = Role::assignment;
        named |= word.role == Role::argument;
        add_word(command, std::move(word));
      }
    }
    if (depth > 0) give_up();
  }

  void read_redirection(std::size_t command, int depth) {
    const std::size_t start = at_;
    for (const std::string_view spelling : {"<<<", "<<-", "<<", ">>", "<&", ">&", "<>", ">|", "<", ">"}) {
      if (at_ == start && sees(spelling)) at_ += spelling.size();
    }
    const std::string_view spelling = text_.substr(start, at_ - start);
    while (sees(" ") || sees("\t")) ++at_;
    ShellWord word = read_word(depth);
    if (word.begin == word.end || text_[word.begin] == '#') return give_up();
    if (spelling == "<<" || spelling == "<<-") {
      if (depth > 0) return give_up();
      const bool quoted = word.value.size() != word.end - word.begin;
      return documents_.push_back({command, word.value, quoted, spelling == "<<-"});
    }
    // bash expands the word after `>&` twice.
    if (spelling.ends_with('&')) note_expansion(word.begin, word.end);
    word.role = spelling == "<<<" ? Role::input : Role::file;
    add_word(command, std::move(word));
  }

  void read_documents() {
    for (const Document& document : std::exchange(documents_, {})) {
      const std::size_t begin = at_;
      for (;;) {
        if (done()) return give_up();
        const std::size_t start = at_;
        std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
        at_ = std::min(text_.size(), at_ + line.size() + 1);
        while (document.strips_tabs && line.starts_with('\t')) line.remove_prefix(1);
        if (!document.quoted && line.ends_with('\\')) return give_up();
        if (line != document.delimiter) continue;
        const std::string_view body = text_.substr(begin, start - begin);
        if (const std::size_t first = body.find_first_of("$`"); !document.quoted && first != npos) {
          note_expansion(begin + first, start);
        }
        add_word(document.command, {Role::input, begin, start, std::string(body)});
        break;
      }
    }
  }

  ShellWord read_word(int depth) {
    ShellWord word{.begin = at_};
    bool in_quotes = false;
    std::size_t bracket = npos;
    while (!done() && (in_quotes || !among(text_[at_], " \t\n;&|()<>"))) {
      const char byte = text_[at_];
      if (byte == '"') {
        in_quotes = !in_quotes;
        ++at_;
      } else if (byte == '\'' && !in_quotes) {
        const std::size_t close = text_.find('\'', at_ + 1);
        if (close == npos) {
          in_quotes = true;
          break;
        }
        word.value += text_.substr(at_ + 1, close - at_ - 1);
        at_ = close + 1;
      } else if (byte == '\\') {
        if (++at_ == text_.size()) give_up();
        if (done()) break;
        if (in_quotes && !among(text_[at_], "$`\"\\\n")) word.value += '\\';
        if (text_[at_] != '\n') word.value += text_[at_];
        ++at_;
      } else if (byte == '$' || byte == '`') {
        const std::size_t start = at_;
        read_expansion(in_quotes, depth);
        const std::string_view written = text_.substr(start, at_ - start);
        const std::size_t begin = word.value.size();
        word.value += written;
        if (byte == '`' || written.starts_with("$(")) {
          word.substitutes_command = true;
        } else if (const std::string_view name = parameter_of(written); !name.empty()) {
          word.parameters.push_back({begin, word.value.size(), std::string(name), in_quotes});
        }
      } else {
        if (!in_quotes) {
          const bool is_tilde = byte == '~' && (at_ == word.begin || among(text_[at_ - 1], "=:\n"));
          if (is_tilde || byte == '*' || byte == '?') note_expansion(at_, at_ + 1);
          if (bracket == npos && (byte == '[' || byte == '{')) bracket = at_;
          if (bracket != npos && (byte == ']' || byte == '}')) note_expansion(std::exchange(bracket, at_), at_ + 1);
        }
        word.value += text_[at_++];
      }
    }
    script_.unfinished |= in_quotes && script_.parsed;
    if (in_quotes) give_up();
    word.end = at_;
    return word;
  }

  /// Passes over text that ends at `close`, unless it holds something that could hide that end.
  void skip_to(std::string_view close, std::string_view hiding) {
    const std::size_t end = text_.find(close, at_);
    if (end == npos || text_.substr(at_, end - at_).find_first_of(hiding) != npos) return give_up();
    at_ = end + close.size();
  }

  void read_expansion(bool in_quotes, int depth) {
    const std::size_t start = at_++;
    if (text_[start] == '`') {
      skip_to("`", "\\'\"#");
    } else if (sees("((")) {
      at_ += 2;
      skip_to("))", "\\'\"`()");
    } else if (sees("(")) {
      note_expansion(start, ++at_);
      read_commands(depth + 1);
      return note_expansion(at_ - 1, at_);
    } else if (sees("{")) {
      ++at_;
      skip_to("}", "\\'\"`({");
    } else if (sees("[") || sees("\\\n") || (!in_quotes && (sees("'") || sees("\"")))) {
      give_up();
    } else if (!done() && among(text_[at_], "@*#?-$!0123456789")) {
      ++at_;
    } else {
      while (!done() && is_word_byte(text_[at_])) ++at_;
      // A dollar sign before anything else stands for itself.
      if (at_ == start + 1) return;
    }
    note_expansion(start, at_);
  }

  std::string_view text_;
  std::size_t at_ = 0;
  ShellScript script_;
  /// Here-documents whose text starts after the next newline.
  std::vector<Document> documents_;
};

}  // namespace

ShellScript parse_shell(std::string_view text) { return Parser(text).parse(); }

}  // namespace weir::enforcement
