// A target defines fuzz(). An exception that escapes it is a fault, as a failed requirement is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace weir::test {

void fuzz(std::string_view input);

inline void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// Takes what precedes the next separator off the front.
inline std::string take(std::string_view& input, char separator = '\n') {
  std::string field(input.substr(0, input.find(separator)));
  input.remove_prefix(std::min(input.size(), field.size() + 1));
  return field;
}

}  // namespace weir::test

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  weir::test::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
