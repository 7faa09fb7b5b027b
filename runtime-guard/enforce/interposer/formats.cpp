// The printf family that writes to memory, streams, descriptors and logs.
#include <link.h>

#include <cstdarg>

#include "runtime-guard/enforce/interposer/wide.hpp"

namespace weir::enforcement {
namespace {

/// Whether the text lies in a read-only segment of a loaded object, as nearly every format does.
bool is_constant(const void* text) {
  static constinit thread_local ElfW(Addr) first [[gnu::tls_model("initial-exec")]];
  static constinit thread_local ElfW(Addr) size [[gnu::tls_model("initial-exec")]];
  const auto holds = [](dl_phdr_info* object, std::size_t, void* address) {
    for (const ElfW(Phdr)* segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; ++segment) {
      const ElfW(Addr) start = object->dlpi_addr + segment->p_vaddr;
      if (segment->p_type != PT_LOAD || (segment->p_flags & PF_W) != 0) continue;
      if (reinterpret_cast<ElfW(Addr)>(address) - start >= segment->p_memsz) continue;
      first = start;
      size = segment->p_memsz;
      return 1;
    }
    return 0;
  };
  return reinterpret_cast<ElfW(Addr)>(text) - first < size || dl_iterate_phdr(holds, const_cast<void*>(text)) != 0;
}

bool may_hold_directive(const void* format) {
  const Filter* filter = active_filter();
  return filter && filter->any_percent && format && !is_constant(format);
}

bool allows_format(const char* function, const char* format) {
  return !may_hold_directive(format) || !std::strchr(format, '%') ||
         allows({.sink = Sink::format, .function = function, .text = format});
}

bool allows_format(const char* function, const wchar_t* format) {
  return !may_hold_directive(format) || allows_wide(Sink::format, function, format);
}

/// Callers use the buffer without looking at the result.
template <class Char>
int refuse_into(Char* buffer, std::size_t size) {
  if (size > 0) *buffer = 0;
  return -1;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEIR_LIST(...) __VA_ARGS__
/// A function that takes a va_list, and its variadic twin. Parameters and arguments are those before the format.
#define WEIR_FORMAT_OF(Char, name, list_name, parameters, arguments, failure)             \
  WEIR_REPLACE(int, list_name, (WEIR_LIST parameters const Char* format, va_list rest)) { \
    if (!allows_format(#name, format)) return failure;                                    \
    return WEIR_NEXT(list_name)(WEIR_LIST arguments format, rest);                        \
  }                                                                                       \
  WEIR_REPLACE(int, name, (WEIR_LIST parameters const Char* format, ...)) {               \
    va_list rest;                                                                         \
    va_start(rest, format);                                                               \
    const int length = hook_##list_name(WEIR_LIST arguments format, rest);                \
    va_end(rest);                                                                         \
    return length;                                                                        \
  }
#define WEIR_FORMAT(...) WEIR_FORMAT_OF(char, __VA_ARGS__)
#define WEIR_WIDE_FORMAT(...) WEIR_FORMAT_OF(wchar_t, __VA_ARGS__)

/// The same for those that cannot fail, and may have to exit. They report the refusal in place of the message.
/// They are weak, since a program that links the hooks may bring its own for the sake of other systems.
#define WEIR_REPORT(name, list_name, parameters, arguments)                                                    \
  extern "C" [[gnu::weak, gnu::visibility("default")]] void hook_##list_name(WEIR_LIST parameters const char*, \
                                                                             va_list) asm(#list_name);         \
  extern "C" [[gnu::weak, gnu::visibility("default")]] void hook_##name(WEIR_LIST parameters const char*,      \
                                                                        ...) asm(#name);                       \
  WEIR_REPLACE(void, list_name, (WEIR_LIST parameters const char* format, va_list rest)) {                     \
    const int error = errno;                                                                                   \
    if (!allows_format(#name, format)) format = "a message was refused by weir-guard";                         \
    errno = error;                                                                                             \
    WEIR_NEXT(list_name)(WEIR_LIST arguments format, rest);                                                    \
  }                                                                                                            \
  WEIR_REPLACE(void, name, (WEIR_LIST parameters const char* format, ...)) {                                   \
    va_list rest;                                                                                              \
    va_start(rest, format);                                                                                    \
    hook_##list_name(WEIR_LIST arguments format, rest);                                                        \
    va_end(rest);                                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
WEIR_FORMAT(printf, vprintf, (), (), -1)
WEIR_FORMAT(fprintf, vfprintf, (void* stream,), (stream,), -1)
WEIR_FORMAT(dprintf, vdprintf, (int file,), (file,), -1)
WEIR_FORMAT(sprintf, vsprintf, (char* buffer,), (buffer,), refuse_into(buffer, 1))
WEIR_FORMAT(snprintf, vsnprintf, (char* buffer, std::size_t size,), (buffer, size,), refuse_into(buffer, size))
WEIR_FORMAT(asprintf, vasprintf, (char** result,), (result,), (*result = nullptr, -1))
WEIR_WIDE_FORMAT(wprintf, vwprintf, (), (), -1)
WEIR_WIDE_FORMAT(fwprintf, vfwprintf, (void* stream,), (stream,), -1)
WEIR_WIDE_FORMAT(swprintf, vswprintf, (wchar_t* buffer, std::size_t size,), (buffer, size,), refuse_into(buffer, size))
WEIR_REPORT(syslog, vsyslog, (int priority,), (priority,))
// Not `warn` and `err`: libraries have functions of their own by those names, to which `...` cannot be passed on.
WEIR_REPORT(warnx, vwarnx, (), ())
WEIR_REPORT(errx, verrx, (int status,), (status,))
// What _FORTIFY_SOURCE turns those into.
// NOLINTBEGIN(bugprone-reserved-identifier)
WEIR_FORMAT(__printf_chk, __vprintf_chk, (int level,), (level,), -1)
WEIR_FORMAT(__fprintf_chk, __vfprintf_chk, (void* stream, int level,), (stream, level,), -1)
WEIR_FORMAT(__dprintf_chk, __vdprintf_chk, (int file, int level,), (file, level,), -1)
WEIR_FORMAT(__sprintf_chk, __vsprintf_chk, (char* buffer, int level, std::size_t room,), (buffer, level, room,),
            refuse_into(buffer, room))
WEIR_FORMAT(__snprintf_chk, __vsnprintf_chk, (char* buffer, std::size_t size, int level, std::size_t room,),
            (buffer, size, level, room,), refuse_into(buffer, size))
WEIR_FORMAT(__asprintf_chk, __vasprintf_chk, (char** result, int level,), (result, level,), (*result = nullptr, -1))
WEIR_WIDE_FORMAT(__wprintf_chk, __vwprintf_chk, (int level,), (level,), -1)
WEIR_WIDE_FORMAT(__fwprintf_chk, __vfwprintf_chk, (void* stream, int level,), (stream, level,), -1)
WEIR_WIDE_FORMAT(__swprintf_chk, __vswprintf_chk, (wchar_t* buffer, std::size_t size, int level, std::size_t room,),
                 (buffer, size, level, room,), refuse_into(buffer, size))
WEIR_REPORT(__syslog_chk, __vsyslog_chk, (int priority, int level,), (priority, level,))
// NOLINTEND(bugprone-reserved-identifier)
// clang-format on

}  // namespace weir::enforcement
