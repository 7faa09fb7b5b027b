// The standard and the defines that the tree's build files give each source. The files are read, never run.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "analyzer/project/flags.hpp"

namespace weir::project {

/// A program or library that a build file describes.
struct BuildTarget {
  /// Where its build file is.
  std::string folder;
  /// Compiler flags, which may hold `unknown_value`.
  std::vector<std::string> words;
  /// Empty if not known: the target then stands for its whole folder.
  std::vector<const File*> sources;
  bool is_test = false;
};

class BuildFiles {
 public:
  /// Also adds the headers that the build would generate to the tree.
  explicit BuildFiles(Tree& tree);

  const Flags& flags_of(const File& source) const;
  bool wants_qt5() const { return wants_qt5_; }

 private:
  std::deque<Flags> flags_;
  llvm::DenseMap<const File*, const Flags*> by_source_;
  llvm::StringMap<const Flags*> by_folder_;
  bool wants_qt5_ = false;
};

/// Gives a define of some units to the others where it changes nothing, so that more of them have equal flags.
/// `files` holds all that each unit includes.
void spread_defines(llvm::ArrayRef<Flags*> units, llvm::ArrayRef<llvm::ArrayRef<File*>> files);

}  // namespace weir::project
