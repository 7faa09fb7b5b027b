// Holds the contents of files in memory while the scanner judges them, many to a run.
#pragma once

#include <sys/stat.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "weir/scan.hpp"

namespace weir::scan {

/// The scan as a whole cannot go on. It becomes an error value at the public interface.
struct ScanFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Takes a file that passed, and says whether it could.
using PassedFile = std::function<bool(const std::string& path, mode_t mode, std::string_view content)>;

class Batch {
 public:
  Batch(const ScannerRunner& run, const ScanOptions& options, PassedFile on_pass)
      : run_(run), options_(options), on_pass_(std::move(on_pass)) {}

  /// Reads an open regular file. It is reported as `path`, and judged as if it were called `name`.
  void add(int fd, const struct stat& status, const std::string& path, std::string_view name);
  void hold(std::string_view path, Hazard hazard, std::string_view reason);
  /// Holds the file back unless the hazard is allowed, and says whether it did.
  bool object(std::string_view path, Hazard hazard, std::string_view reason);
  ScanReport finish();

 private:
  struct File {
    std::string path;
    mode_t mode;
    std::size_t header_at, content_at, size;
  };

  void flush();
  /// Settles files from `first` on, and returns the index of the first that got no verdict.
  std::size_t read_verdicts(std::string_view reply, std::size_t first);

  const ScannerRunner& run_;
  const ScanOptions& options_;
  PassedFile on_pass_;
  std::string input_;
  std::vector<File> files_;
  std::uint64_t total_bytes_ = 0;
  ScanReport report_;
};

}  // namespace weir::scan
