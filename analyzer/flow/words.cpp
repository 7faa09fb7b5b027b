#include "analyzer/flow/words.hpp"

#include <llvm/ADT/StringExtras.h>

namespace weir::flow {

llvm::SmallVector<std::string> words_in(llvm::StringRef name) {
  const std::string snake = llvm::convertToSnakeFromCamelCase(name);
  llvm::SmallVector<std::string> words;
  for (const llvm::StringRef word : llvm::split(snake, '_')) words.push_back(word.str());
  return words;
}

bool has_word(llvm::StringRef name, std::initializer_list<llvm::StringRef> wanted) {
  return llvm::any_of(words_in(name), [&](const std::string& word) { return llvm::is_contained(wanted, word); });
}

}  // namespace weir::flow
