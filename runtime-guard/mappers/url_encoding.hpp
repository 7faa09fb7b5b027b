// How a value enters a URL, for Url and for a Template's links.
#pragma once

#include <string>
#include <string_view>

#include "weir/result.hpp"

namespace weir {

inline std::string percent_encoded(std::string_view text, std::string_view also_kept = {}) {
  std::string encoded;
  for (const char letter : text) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
        letter == '-' || letter == '.' || letter == '_' || letter == '~' || also_kept.find(letter) != also_kept.npos) {
      encoded += letter;
    } else {
      const auto byte = static_cast<unsigned char>(letter);
      encoded += {'%', "0123456789ABCDEF"[byte >> 4U], "0123456789ABCDEF"[byte & 15U]};
    }
  }
  return encoded;
}

/// Dot segments are refused even behind an encoded slash, which many servers decode before they route.
inline Result<std::string> encoded_for_path(std::string_view text, bool keep_slashes) {
  for (std::string_view rest = text;;) {
    const std::string_view segment = rest.substr(0, rest.find_first_of("/\\"));
    if (segment == "." || segment == ".." || (segment.empty() && (keep_slashes || text.empty()))) {
      return Refusal{"", "segment", "may not be empty, '.' or '..' as a part of a URL's path"};
    }
    if (segment.size() == rest.size()) return percent_encoded(text, keep_slashes ? "/" : "");
    rest.remove_prefix(segment.size() + 1);
  }
}

}  // namespace weir
