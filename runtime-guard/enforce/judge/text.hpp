// Small questions about text, which every language's checks ask.
#pragma once

#include <string_view>

namespace weir::enforcement {

inline bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
inline bool holds_any(std::string_view text, std::string_view bytes) {
  return text.find_first_of(bytes) != std::string_view::npos;
}

inline bool is_word_byte(char byte) {
  return static_cast<unsigned char>((byte | 0x20) - 'a') < 26 || static_cast<unsigned char>(byte - '0') < 10 ||
         byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

/// `names` has a space on each side of every name.
inline bool is_listed(std::string_view word, std::string_view names) {
  for (std::size_t at = 0; !word.empty() && (at = names.find(word, at + 1)) != std::string_view::npos;) {
    if (names[at - 1] == ' ' && names.substr(at + word.size()).starts_with(' '))
      return word.find(' ') == std::string_view::npos;
  }
  return false;
}

/// Whether its last backslash would escape what comes next.
inline bool ends_in_escape(std::string_view text) { return (text.size() - (text.find_last_not_of('\\') + 1)) % 2 != 0; }

}  // namespace weir::enforcement
