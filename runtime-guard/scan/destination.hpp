// The folder that exported files are written to.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "weir/descriptor.hpp"

namespace weir::scan {

[[noreturn]] void fail_with_errno(std::string_view action, std::string_view path);

/// Each method returns false when a link or a file of another kind is in the way, and throws ScanFailure on other
/// errors.
class Destination {
 public:
  explicit Destination(const std::filesystem::path& path);

  bool make_folder(const std::string& path);
  /// Readers see the old file or all of the new one.
  bool write(const std::string& path, std::string_view content, mode_t mode);

 private:
  Descriptor root_;
  /// The folder last made, which the next file most likely shares.
  Descriptor folder_;
  std::string folder_path_;
};

}  // namespace weir::scan
