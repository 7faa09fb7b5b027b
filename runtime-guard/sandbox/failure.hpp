// Set-up is a long run of system calls, any of which ends it. They throw; the public API turns that into a value.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace weir::sandbox {

struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// "cannot ACTION: REASON", with the reason from errno.
inline std::string cannot(std::string_view action) {
  const std::string reason = std::generic_category().message(errno);
  return "cannot " + std::string(action) + ": " + reason;
}

inline long must(long result, std::string_view action) {
  if (result < 0) throw Failure(cannot(action));
  return result;
}

}  // namespace weir::sandbox
