// What the doctor does inside a sandbox, and outside one as a control. Each attempt is bounded, and aims only at what
// its arguments name.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace weir::doctor {

inline constexpr int attempt_done = 0;
inline constexpr int attempt_refused = 3;

/// `words` is the attempt's name, then its arguments. Prints what happened, and returns one of the statuses above, or
/// another when the attempt itself is broken.
int run_attempt(std::span<const std::string> words);

/// A system call that sandboxes have been escaped through.
struct EscapeCall {
  std::string_view name;
  std::string_view purpose;
  /// Makes it harmlessly, on this process alone. Negative when it was refused.
  long (*make)();
};

std::span<const EscapeCall> escape_calls();

}  // namespace weir::doctor
