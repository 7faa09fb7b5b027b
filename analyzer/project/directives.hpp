// Reads a file's preprocessor lines without preprocessing it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace weir::project {

struct Include {
  std::string name;
  bool angled = false;
  /// Under an `#if` other than the include guard, or only named by `__has_include` or a macro.
  bool conditional = false;
  /// The `#define` lines since the include before, each inside the `#if` lines that it stood in.
  std::string defines;
};

struct Directives {
  std::vector<Include> includes;
  /// The macros that an `#if` tests or a `#define` sets, sorted.
  std::vector<std::string> macros;
};

/// Whether it may be part of an identifier.
bool is_word(char c);

Directives scan_directives(llvm::StringRef text);

}  // namespace weir::project
