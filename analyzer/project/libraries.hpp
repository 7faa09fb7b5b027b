// Which files of the tree are somebody else's.
#pragma once

#include "analyzer/project/paths.hpp"
#include "analyzer/project/tree.hpp"

namespace weir::project {

class Libraries {
 public:
  /// Marks the files that the tree lists. `config_dir` is absolute.
  Libraries(Tree& tree, const rules::Policy& policy, std::string config_dir);

  /// Marks a file that only an include leads to.
  void classify(File& file) const;
  bool excluded(const File& file) const { return matches(exclude_, file); }

 private:
  bool in_library_folder(llvm::StringRef path) const;
  bool matches(const Globs& globs, const File& file) const;
  void mark_files(const rules::Library& library, const std::vector<File*>& code) const;

  Tree& tree_;
  std::string config_dir_;
  std::vector<std::string> folders_;  // Each as "/name/", in lower case.
  Globs include_, exclude_;
};

}  // namespace weir::project
