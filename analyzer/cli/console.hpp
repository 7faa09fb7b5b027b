// Where the program's output goes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace weir::cli {

/// To stdout for "-". A file is replaced all at once, and a link in its place is not followed. Throws on failure.
void write_output(const std::string& file, std::string_view text);
void write_stderr(std::string_view text);
void write_error(std::string_view message);

/// Whether the descriptor is a terminal that can show colour and move its cursor.
bool is_terminal(int descriptor);

/// A bar on stderr, if that is a terminal, which is gone again on destruction.
class ProgressBar {
 public:
  ProgressBar() = default;
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(std::size_t done, std::size_t total, const std::string& file);

 private:
  bool shown_ = false;
};

}  // namespace weir::cli
