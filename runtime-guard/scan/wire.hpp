// What passes between the library and the scanner program.
//
// In: for each file, a FileHeader, its name and its content.
// Out: the greeting; then for each file any lines of "HAZARD\tMEMBER\tREASON", and the verdict line.
// A file passes only on its verdict line, so whatever ends the scanner early holds the file back.
#pragma once

#include <cstdint>
#include <string_view>

namespace weir::scan::wire {

struct FileHeader {
  std::uint64_t size;
  std::uint32_t name_size;
  std::uint32_t mode;
};

inline constexpr std::string_view greeting = "weir-scanner 1\n";
inline constexpr std::string_view verdict = "done";

}  // namespace weir::scan::wire
