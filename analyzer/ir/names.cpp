#include "analyzer/ir/names.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include <vector>

namespace weir::ir {
namespace {

struct Table {
  llvm::StringMap<Name, llvm::BumpPtrAllocator> ids{{"", Name()}};
  std::vector<llvm::StringRef> texts{""};
};

Table table;

}  // namespace

Name intern(llvm::StringRef text) {
  const auto [entry, added] = table.ids.try_emplace(text, static_cast<Name>(table.texts.size()));
  if (added) table.texts.push_back(entry->first());
  return entry->second;
}

llvm::StringRef text_of(Name name) { return table.texts[static_cast<std::size_t>(name)]; }

llvm::StringRef last_part(llvm::StringRef qualified) {
  const std::size_t separator = qualified.rfind("::");
  return separator == llvm::StringRef::npos ? qualified : qualified.substr(separator + 2);
}

llvm::StringRef owner_part(llvm::StringRef qualified) {
  const std::size_t separator = qualified.rfind("::");
  return separator == llvm::StringRef::npos ? "" : qualified.take_front(separator);
}

}  // namespace weir::ir
