// The id of a request that is too long or too deep to be parsed. Without it, the refusal would reach no caller, who
// would wait for a time-out. Clients often write the id last.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace weir {

/// Keeps the top level of a JSON text, with each list or object in it replaced by 0.
class Outline {
 public:
  Outline& add(std::string_view piece) {
    for (std::size_t at = 0; at < piece.size(); ++at) {
      if (in_text_ && !escaped_ && depth_ > 1) {
        // Nearly all of a large message is such text.
        const std::string_view skipped = piece.substr(at, std::min(piece.find('"', at), piece.size() - 1) - at);
        escaped_ = (skipped.size() - (skipped.find_last_not_of('\\') + 1)) % 2 != 0;
        at += skipped.size();
      }
      const char letter = piece[at];
      const bool opens = !in_text_ && (letter == '{' || letter == '[');
      depth_ += opens;
      if (top_.size() < most_kept && depth_ <= 1) top_ += letter;
      if (top_.size() < most_kept && depth_ == 2 && opens) top_ += '0';
      depth_ -= !in_text_ && (letter == '}' || letter == ']');
      in_text_ ^= letter == '"' && !escaped_;
      escaped_ = in_text_ && !escaped_ && letter == '\\';
    }
    return *this;
  }

  const std::string& text() const { return top_; }

 private:
  static constexpr std::size_t most_kept = 4096;

  std::string top_;
  long depth_ = 0;
  bool in_text_ = false;
  bool escaped_ = false;
};

}  // namespace weir
