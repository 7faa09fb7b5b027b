#include "analyzer/project/directives.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace weir::project {
namespace {

using llvm::StringRef;

/// Deeper conditions, and longer runs of defines, configure no header; copying them would take quadratic time.
constexpr std::size_t max_condition_depth = 8;
constexpr std::size_t max_defines_bytes = 1U << 16U;

struct Line {
  std::string keyword, rest;
};

/// Finds the directives, stepping over comments and literals.
class Lexer {
 public:
  explicit Lexer(StringRef text) : text_(text) {}

  std::vector<Line> lines() {
    std::vector<Line> found;
    while (at_ < text_.size()) {
      while (at_ < text_.size() && skip_blank()) {
      }
      if (peek() == '#') {
        ++at_;
        const std::string line = directive();
        const StringRef trimmed = StringRef(line).trim();
        const StringRef keyword = trimmed.take_while(is_word);
        found.push_back({keyword.str(), trimmed.substr(keyword.size()).ltrim().str()});
      } else {
        skip_code();
      }
      ++at_;
    }
    return found;
  }

 private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n'; }
  bool at_line_end() const { return peek() == '\n' || peek() == '\r'; }
  void skip_past(StringRef end, std::size_t from) { at_ = std::min(text_.find(end, from), text_.size()) + end.size(); }

  bool skip_continuation() {
    if (peek() != '\\') return false;
    std::size_t end = 1;
    while (peek(end) == ' ' || peek(end) == '\t') ++end;
    if (peek(end) != '\r' && peek(end) != '\n') return false;
    at_ += end + (peek(end) == '\r' && peek(end + 1) == '\n' ? 2 : 1);
    return true;
  }

  bool skip_comment() {
    if (peek() != '/') return false;
    if (peek(1) == '*') {
      skip_past("*/", at_ + 2);
      return true;
    }
    if (peek(1) != '/') return false;
    while (!at_line_end()) {
      if (!skip_continuation()) ++at_;
    }
    return true;
  }

  bool skip_blank() {
    if (!llvm::isSpace(peek())) return skip_comment() || skip_continuation();
    ++at_;
    return true;
  }

  bool skip_literal() {
    const char quote = peek();
    if (quote != '"' && quote != '\'') return false;
    const StringRef before = text_.take_front(at_).take_back(32);
    const StringRef prefix =
        before.substr(before.size() - (llvm::find_if_not(reverse(before), is_word) - before.rbegin()));
    ++at_;
    if (quote == '\'' && !prefix.empty() && !llvm::is_contained({"L", "u", "U", "u8"}, prefix)) return true;  // 1'000
    if (quote == '"' && llvm::is_contained({"R", "LR", "uR", "UR", "u8R"}, prefix)) {
      if (const std::size_t open = text_.substr(at_, 17).find('('); open != StringRef::npos) {
        skip_past(")" + text_.substr(at_, open).str() + "\"", at_ + open);
        return true;
      }
    }
    while (!at_line_end() && peek() != quote) {
      if (!skip_continuation()) at_ += peek() == '\\' ? 2 : 1;
    }
    if (peek() == quote) ++at_;
    return true;
  }

  void skip_code() {
    static constexpr auto special = [] {
      std::array<bool, 256> table{};
      for (const unsigned char c : {'\n', '\r', '/', '"', '\'', '\\'}) table[c] = true;
      return table;
    }();
    while (true) {
      while (!special[static_cast<unsigned char>(peek())]) ++at_;
      if (at_line_end()) return;
      if (!skip_literal() && !skip_comment() && !skip_continuation()) ++at_;
    }
  }

  std::string directive() {
    std::string line;
    while (!at_line_end()) {
      const std::size_t start = at_;
      if (skip_continuation()) continue;
      if (skip_comment()) {
        line += ' ';
        continue;
      }
      if (!skip_literal()) ++at_;
      line += text_.slice(start, at_);
    }
    return line;
  }

  StringRef text_;
  std::size_t at_ = 0;
};

bool opens(const Line& line) { return line.keyword.starts_with("if"); }
bool continues(const Line& line) { return line.keyword.starts_with("el"); }
StringRef macro_of(const Line& line) { return StringRef(line.rest).take_while(is_word); }

/// Removes `#ifndef X`, `#define X` and their `#endif`, if they enclose all else.
void drop_guard(std::vector<Line>& lines) {
  if (lines.size() < 3 || lines[1].keyword != "define") return;
  const std::string macro = macro_of(lines[1]).str();
  std::string test = lines[0].keyword + lines[0].rest;
  std::erase_if(test, [](char c) { return llvm::isSpace(c) || c == '(' || c == ')'; });
  if (test != "ifndef" + macro && test != "if!defined" + macro) return;
  int depth = 0;
  for (const Line& line : llvm::drop_end(lines)) {
    depth += static_cast<int>(opens(line)) - static_cast<int>(line.keyword == "endif");
    if (depth == 0 || (depth == 1 && continues(line))) return;
  }
  lines.pop_back();
  lines.erase(lines.begin(), lines.begin() + 2);
}

std::optional<Include> header_name(StringRef text) {
  const bool angled = text.starts_with("<");
  const std::size_t end = text.find(angled ? '>' : '"', 1);
  if ((!angled && !text.starts_with("\"")) || end == StringRef::npos || end == 1) return std::nullopt;
  return Include{text.slice(1, end).str(), angled, /*conditional=*/true, ""};
}

void read_condition(StringRef condition, Directives& found) {
  while (!(condition = condition.drop_until(is_word)).empty()) {
    const StringRef word = condition.take_while(is_word);
    condition = condition.substr(word.size());
    if (word.starts_with("__has_include")) {
      if (auto probed = header_name(condition.ltrim(" \t(").take_front(256))) found.includes.push_back(*probed);
    } else {
      found.macros.push_back(word.str());
    }
  }
}

}  // namespace

bool is_word(char c) { return llvm::isAlnum(c) || c == '_'; }

Directives scan_directives(StringRef text) {
  std::vector<Line> lines = Lexer(text).lines();
  std::erase_if(lines, [](const Line& line) { return line.keyword == "pragma"; });
  drop_guard(lines);

  Directives found;
  std::vector<std::string> conditions;
  std::string defines;
  for (const Line& line : lines) {
    const auto spelled = [&] { return "#" + line.keyword + (line.rest.empty() ? "" : " ") + line.rest + "\n"; };
    if (opens(line) || (continues(line) && !conditions.empty())) {
      if (opens(line)) conditions.emplace_back();
      conditions.back() += spelled();
      read_condition(line.rest, found);
    } else if (line.keyword == "endif" && !conditions.empty()) {
      conditions.pop_back();
    } else if (line.keyword == "define") {
      found.macros.push_back(macro_of(line).str());
      if (conditions.size() <= max_condition_depth && defines.size() < max_defines_bytes) {
        defines += llvm::join(conditions, "") + spelled();
        for (std::size_t open = conditions.size(); open > 0; --open) defines += "#endif\n";
      }
      // Some file may say `#include MACRO`.
      const auto named = header_name(StringRef(line.rest).drop_while(is_word).ltrim());
      if (named && StringRef(named->name).rsplit('.').second.starts_with_insensitive("h")) {
        found.includes.push_back(*named);
      }
    } else if (line.keyword.starts_with("include") || line.keyword == "import" || line.keyword == "embed") {
      if (auto include = header_name(line.rest)) {
        include->conditional = !conditions.empty() || line.keyword == "embed";
        include->defines = std::exchange(defines, "");
        found.includes.push_back(std::move(*include));
      }
    }
  }
  llvm::sort(found.macros);
  found.macros.erase(llvm::unique(found.macros), found.macros.end());
  return found;
}

}  // namespace weir::project
