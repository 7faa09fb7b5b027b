#include "analyzer/frontend/dependencies.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "analyzer/ir/cache.hpp"

namespace weir::frontend {

Dependency Stamps::of(const std::string& absolute) {
  llvm::StringRef path = absolute;
  path.consume_front(root_.native() + "/");
  return {path.str(), stamp(path.str())};
}

bool Stamps::hold(const std::vector<Dependency>& dependencies) {
  return llvm::all_of(dependencies, [&](const Dependency& each) { return stamp(each.path) == each.stamp; });
}

const std::string& Stamps::stamp(const std::string& path) {
  const auto [entry, added] = known_.try_emplace(path);
  if (!added) return entry->second;
  const std::string absolute = root_ / path;
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(absolute, status) || !llvm::sys::fs::is_regular_file(status)) return entry->second;
  if (absolute == path) {
    const auto changed = status.getLastModificationTime().time_since_epoch().count();
    entry->second = std::to_string(status.getSize()) + " " + std::to_string(changed);
  } else if (const auto file = llvm::MemoryBuffer::getFile(absolute)) {
    entry->second = ir::digest((*file)->getBuffer());
  }
  return entry->second;
}

}  // namespace weir::frontend
