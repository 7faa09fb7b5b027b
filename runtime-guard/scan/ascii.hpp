// Locale-free helpers for the ASCII parts of names and formats.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

namespace weir::scan {

using Words = std::initializer_list<std::string_view>;
inline constexpr std::size_t npos = std::string_view::npos;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
constexpr bool is_alnum(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_among(char c, std::string_view set) {
  // The sets are a few characters long, too short to repay a call to memchr.
  for (const char member : set) {
    if (member == c) return true;
  }
  return false;
}
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c + ('a' - 'A')) : c; }

inline std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

/// Ignores case in `text`; `lower` is in lower case.
constexpr bool starts_like(std::string_view text, std::string_view lower) {
  if (text.size() < lower.size()) return false;
  for (std::size_t i = 0; i < lower.size(); ++i) {
    if (to_lower(text[i]) != lower[i]) return false;
  }
  return true;
}

constexpr bool contains(std::string_view text, std::string_view part) { return text.find(part) != npos; }

inline bool is_one_of(std::string_view word, Words words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

inline bool contains_any(std::string_view text, Words parts) {
  return std::any_of(parts.begin(), parts.end(), [&](auto part) { return contains(text, part); });
}

inline bool starts_with_any(std::string_view text, Words prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return text.starts_with(prefix); });
}

/// As substr, but empty past the end.
constexpr std::string_view slice(std::string_view text, std::size_t at, std::size_t size = npos) {
  return text.substr(std::min(at, text.size()), size);
}

/// The first position from `at` whose character fails `test`.
template <class Test>
constexpr std::size_t skip_while(std::string_view text, std::size_t at, Test test) {
  while (at < text.size() && test(text[at])) ++at;
  return at;
}

constexpr std::string_view trimmed(std::string_view text) {
  text.remove_prefix(skip_while(text, 0, is_space));
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// What follows the last `mark`, or all of the text.
constexpr std::string_view after_last(std::string_view text, char mark) { return text.substr(text.rfind(mark) + 1); }

/// Calls `visit` with each piece between separators, empty ones too.
template <class Visit>
void for_each_piece(std::string_view text, char separator, Visit visit) {
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t end = std::min(text.find(separator, at), text.size());
    visit(text.substr(at, end - at));
    at = end + 1;
  }
}

}  // namespace weir::scan
