// SQL and format strings.
#include <algorithm>

#include "runtime-guard/enforce/judge/sql_syntax.hpp"
#include "runtime-guard/enforce/judge/trial.hpp"

namespace weir::enforcement {
namespace {

using Kind = SqlToken::Kind;

/// Whether a match within a quoted token, or all of it, leaves the quoting as the server wrote it.
bool keeps_quoting(std::string_view token, std::size_t offset, std::string_view matched) {
  if (matched.size() == token.size()) return true;
  const std::size_t open = token.find_first_of("'\"`[$");
  const char quote = token[token.size() - 1];
  if (offset > open && offset + matched.size() < token.size() && std::ranges::count(matched, quote) % 2 == 0) {
    // In an E'' string, a last backslash would escape the server's own quote.
    if (open == 0 || !ends_in_escape(matched)) return true;
  }
  // A string that was escaped correctly may also match, in part, as it was sent.
  std::string escaped;
  for (const char byte : matched) escaped.append(byte == quote || (open > 0 && byte == '\\') ? 2 : 1, byte);
  return holds(token.substr(open + 1, token.size() - open - 2), escaped);
}

}  // namespace

void Trial::check_sql(Sink engine, std::string_view text) {
  const Subject& subject = examine(engine, std::string(text));
  if (subject.matches.empty()) return;
  const auto tokens = engine == Sink::sqlite ? sqlite_tokens(text) : postgres_tokens(text);
  for (const Match& match : subject.matches) {
    const std::string_view matched = text.substr(match.begin, match.size());
    const bool is_word = std::ranges::all_of(matched, is_word_byte);
    if (!tokens) {
      suspect({&subject, match, Rule::sql, "is in SQL that cannot be parsed"});
      continue;
    }
    // One word or sign is far more often a bound value that the statement happens to hold. A trimmed string is weighed
    // too.
    const bool is_padded = (matched.starts_with(' ') || matched.ends_with(' ')) && !holds(matched, "\n");
    auto token = std::ranges::upper_bound(*tokens, match.begin, {}, &SqlToken::end);
    if (token == tokens->end() || is_padded) continue;
    if (((is_word && match.end <= token->end) || matched.size() == 1) && matched.size() < text.size()) continue;
    const bool is_signed = holds_any(matched.substr(0, 1), "+-") && token->end == match.begin + 1 &&
                           token + 1 != tokens->end() && token[1].kind == Kind::number && token[1].begin == token->end;
    if (is_signed) ++token;
    if ((is_signed || token->begin <= match.begin) && match.end <= token->end) {
      const bool is_quoted = token->kind == Kind::string || token->kind == Kind::quoted_name;
      const std::string_view written = text.substr(token->begin, token->end - token->begin);
      const bool is_escaped = is_quoted && match.needle->has(Form::escaped) && !holds(matched, "\\") &&
                              holds(written.substr(1, written.size() - 2), matched);
      if (token->kind == Kind::number || is_escaped ||
          (is_quoted && keeps_quoting(written, match.begin - token->begin, matched))) {
        note_literal(subject, match);
        continue;
      }
      if (token->kind == Kind::comment && match.begin >= token->begin + 2 && !holds(matched, "*/")) continue;
    }
    suspect({&subject, match, Rule::sql, "would change the structure of an SQL statement",
             holds(matched, "--") && matched.size() > 2});
  }
}

void Trial::check_format(std::string_view text) {
  const Subject& subject = examine(Sink::format, std::string(text));
  for (const Match& match : subject.matches) {
    // Programs such as printf build formats like these for themselves.
    if (match.needle->passed || (match.size() <= 3 && !match.needle->in_flight())) continue;
    // Pairs are counted from the start of the run, since `%%` is a literal.
    std::size_t at = match.begin;
    while (at > 0 && text[at - 1] == '%') --at;
    while ((at = text.find('%', at)) < match.end && text.substr(at).starts_with("%%")) at += 2;
    if (at >= match.begin && at < match.end)
      suspect({&subject, match, Rule::template_, "would add a directive to a format"});
  }
}

}  // namespace weir::enforcement
