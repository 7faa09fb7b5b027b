// UTF-16 and wchar_t text, judged as UTF-8. Its sinks allocate, so this may too.
#pragma once

#include <cstdlib>

#include "runtime-guard/enforce/interposer/hook.hpp"

#pragma GCC visibility push(hidden)
namespace weir::enforcement {

/// Stops early at a NUL.
template <class Char>
bool allows_wide(Sink sink, const char* function, const Char* text, std::size_t most = SIZE_MAX) {
  if (!active_filter() || !text) return true;
  std::size_t size = 0;
  while (size < most && text[size] != 0) ++size;
  char* narrow = static_cast<char*>(std::malloc(size * 4 + 1));
  if (!narrow) return false;
  char* end = narrow;
  for (std::size_t i = 0; i < size; ++i) {
    auto point = static_cast<char32_t>(text[i]);
    if (sizeof(Char) == 2 && point >> 10U == 0x36 && i + 1 < size) {
      point = 0x10000 + ((point & 0x3FFU) << 10U) + (text[++i] & 0x3FFU);
    }
    const unsigned more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    *end++ = static_cast<char>((more == 0 ? 0 : 0xFF80U >> more) | point >> 6 * more);
    for (unsigned left = more; left-- > 0;) *end++ = static_cast<char>(0x80U | (point >> 6 * left & 0x3FU));
  }
  *end = '\0';
  const bool allowed = allows({.sink = sink, .function = function, .text = narrow});
  std::free(narrow);
  return allowed;
}

}  // namespace weir::enforcement
#pragma GCC visibility pop
