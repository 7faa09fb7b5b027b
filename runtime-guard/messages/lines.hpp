// One message a line, in bounded memory.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "runtime-guard/messages/outline.hpp"

namespace weir {

class Lines {
 public:
  /// `on_line` gets each line with its newline. Of a line past the limit, only the outline is kept.
  Lines(std::size_t most_bytes, std::function<void(std::string_view)> on_line,
        std::function<void(const Outline&)> on_long_line)
      : most_bytes_(most_bytes), on_line_(std::move(on_line)), on_long_line_(std::move(on_long_line)) {}

  void add(std::string_view bytes) {
    while (!bytes.empty()) {
      const std::size_t end = std::min(bytes.find('\n'), bytes.size());
      const std::string_view piece = bytes.substr(0, end + 1);
      if (!too_long_ && start_.size() + end > most_bytes_) too_long_.emplace().add(std::exchange(start_, {}));
      if (too_long_) {
        too_long_->add(piece);
      } else {
        start_ += piece;
      }
      if (end < bytes.size()) end_line();
      bytes.remove_prefix(piece.size());
    }
  }

  /// For the end of the input, where the last line may lack its newline.
  void end_line() {
    if (too_long_) on_long_line_(*too_long_);
    if (!start_.empty()) on_line_(std::exchange(start_, {}));
    too_long_.reset();
  }

 private:
  std::size_t most_bytes_;
  std::function<void(std::string_view)> on_line_;
  std::function<void(const Outline&)> on_long_line_;
  std::string start_;
  std::optional<Outline> too_long_;
};

inline bool is_blank_line(std::string_view line) { return line.find_first_not_of(" \t\r\n") == std::string_view::npos; }

}  // namespace weir
