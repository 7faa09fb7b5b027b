// Writes that finish, or leave nothing behind.
#pragma once

#include <sys/stat.h>

#include <string_view>

namespace weir {

// Each returns zero, or errno.

/// Waits for room when the descriptor does not block.
int write_all(int file, std::string_view bytes);

/// For a file opened with O_APPEND. What fitted before a failure is cut off again, unless another writer has followed.
int append_whole(int file, std::string_view bytes);

struct Replacement {
  std::string_view content;
  mode_t mode = 0666;
  /// The file whose owner, where this process may, and mode less the set-id bits it takes.
  const struct stat* like = nullptr;
  /// It is on the disk before it has the name.
  bool durable = false;
};

/// Replaces a link of that name, and never writes through one.
int replace_file(int folder, const char* name, const Replacement& replacement);

}  // namespace weir
