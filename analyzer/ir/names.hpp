// Interned strings. The IR holds millions of names, few of them distinct.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace weir::ir {

/// A string in the process's one table; `Name()` is the empty string. The table is not thread-safe.
/// Ids depend on what was interned before, so no output may be ordered by them.
enum class Name : std::uint32_t {};

Name intern(llvm::StringRef text);
llvm::StringRef text_of(Name name);

/// `c` of `a::b::c`, and `a::b`.
llvm::StringRef last_part(llvm::StringRef qualified);
llvm::StringRef owner_part(llvm::StringRef qualified);

}  // namespace weir::ir
