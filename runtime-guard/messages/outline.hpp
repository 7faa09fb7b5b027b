// The id of a request that is too long or too deep to be parsed. Without it, the refusal would reach no caller, who
// would wait for a time-out. Clients often write the id last.
#pragma once

#include <string>
#include <string_view>

namespace weir {

/// Keeps the top level of a JSON text, with each list or object in it replaced by 0.
class Outline {
 public:
  Outline& add(std::string_view piece) {
    for (const char letter : piece) {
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
