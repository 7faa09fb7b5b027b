#include "analyzer/flow/words.hpp"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/ir/names.hpp"

namespace weir::flow {

llvm::SmallVector<std::string> words_in(llvm::StringRef name) {
  const std::string snake = llvm::convertToSnakeFromCamelCase(ir::last_part(name));
  llvm::SmallVector<std::string> words;
  for (const llvm::StringRef word : llvm::split(snake, '_')) words.push_back(word.str());
  return words;
}

bool has_word(llvm::StringRef name, std::initializer_list<llvm::StringRef> wanted) {
  return llvm::any_of(words_in(name), [&](const std::string& word) { return llvm::is_contained(wanted, word); });
}

bool has_stem(llvm::StringRef name, std::initializer_list<llvm::StringRef> stems) {
  return llvm::any_of(words_in(name), [&](llvm::StringRef word) {
    return llvm::any_of(stems, [&](llvm::StringRef stem) { return word.starts_with(stem); });
  });
}

}  // namespace weir::flow
