// The files that a cached result was made from, and whether they are still the same.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <filesystem>
#include <string>
#include <vector>

namespace weir::frontend {

struct Dependency {
  /// Relative for a file in the tree, so that the tree may move.
  std::string path;
  /// The content's digest in the tree; size and time outside it; empty for a file that was looked for in vain.
  std::string stamp;
};

void fields(auto& io, Dependency& dependency) { io(dependency.path, dependency.stamp); }

class Stamps {
 public:
  explicit Stamps(std::filesystem::path root) : root_(std::move(root)) {}

  Dependency of(const std::string& absolute);
  bool hold(const std::vector<Dependency>& dependencies);

 private:
  const std::string& stamp(const std::string& path);

  std::filesystem::path root_;
  llvm::StringMap<std::string> known_;
};

}  // namespace weir::frontend
