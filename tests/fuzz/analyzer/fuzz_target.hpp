// What each of the checker's fuzz targets defines, and libFuzzer's way in.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace weir::fuzz {

void run(std::string_view input);

/// libFuzzer keeps the input that ends the program.
inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace weir::fuzz

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer's name, once in each program.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  weir::fuzz::run({reinterpret_cast<const char*>(data), size});
  return 0;
}
