// Where nothing else is known of a function or a type, the words in its name are a guide.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace weir::flow {

/// The words of the last part of a name in any style, in lower case.
llvm::SmallVector<std::string> words_in(llvm::StringRef name);
bool has_word(llvm::StringRef name, std::initializer_list<llvm::StringRef> wanted);
/// Whether a word starts with one of these, as `appendf` and `sanitise` do.
bool has_stem(llvm::StringRef name, std::initializer_list<llvm::StringRef> stems);

}  // namespace weir::flow
