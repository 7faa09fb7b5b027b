// What to assume where a build file depends on the machine or on the user's choices: Linux, with every feature on.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace weir::project {

/// Stands in a build file's text for a value that only running the build would give.
inline constexpr char unknown_value = '\x01';

/// The text with a number, which parses nearly anywhere, for each unknown value.
std::string with_placeholders(std::string text);

/// Whether `word` is in a list with spaces between.
bool among(llvm::StringRef list, llvm::StringRef word);

// These look at the words of a name, path or condition, in any case.
bool names_other_system(llvm::StringRef text);
bool names_test(llvm::StringRef text);
/// An option that takes code away, or that is for the project's developers.
bool names_unwanted(llvm::StringRef text);
bool names_feature(llvm::StringRef text);

}  // namespace weir::project
