// A macro of a missing header shows where the code would not be C or C++ without it. Where it stands says what it is
// for: an attribute, a piece of a string, a type, a loop, or the head of a function.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>

#include "analyzer/frontend/own_words.hpp"

namespace weir::frontend {

struct Macro {
  /// What follows the name in its `#define`.
  std::string text;
  /// It passes its arguments to a function of its own name, which needs a stand-in.
  bool calls_itself = false;
};

using Macros = std::map<std::string, Macro>;
using NameTest = llvm::function_ref<bool(llvm::StringRef)>;

/// Adds to `macros`. Only a name that `is_free` may be one.
void guess_macros(const OwnWords& own, bool is_cxx, NameTest is_free, Macros& macros);

/// Adds the calls that are given a type, such as `NEW(Job)`.
void guess_macros_of_types(const OwnWords& own, NameTest is_free, NameTest is_type, Macros& macros);

/// Adds the names, such as `ACME_OS_UNIX`, by which the code asks a missing header whether this is Linux.
void guess_platform_macros(const OwnWords& own, NameTest is_free, Macros& macros);

}  // namespace weir::frontend
