// Follows a unit's includes through the tree, and works out the search path that makes Clang do the same.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "analyzer/project/flags.hpp"
#include "analyzer/project/libraries.hpp"
#include "analyzer/project/system_headers.hpp"

namespace weir::project {

/// All that a unit may include.
struct Closure {
  /// The unit first.
  std::vector<File*> files;
  /// The own files among them that it includes outside any `#if`.
  std::vector<const File*> certain_files;
  std::vector<SearchFolder> folders;
  std::vector<std::string> forced;
  std::vector<LibraryInclude> library_includes;
  /// The headers that were found nowhere, a line each.
  std::string missing;
  /// Whether it includes a header that only that C++ library has.
  bool needs_libcxx = false, needs_libstdcxx = false;
  bool uses_fmt = false;
  /// Whether own code includes a header of the C++ library.
  bool uses_cxx_library = false;
};

class Includes {
 public:
  Includes(Tree& tree, const Libraries& libraries, SystemHeaders& system)
      : tree_(tree), libraries_(libraries), system_(system) {}

  Closure close(File& unit, const Flags& given);

 private:
  /// What an include means wherever the unit is. At most one of the first three is set.
  struct Target {
    File* file = nullptr;
    /// Files that a further search folder would make it mean.
    llvm::ArrayRef<Name> candidates;
    const SystemHeader* system = nullptr;
    /// Whether a search folder must come before the system's to take effect.
    bool hides_system = false;
  };
  using Targets = llvm::DenseMap<const File*, std::vector<Target>>;
  class Walk;

  Target resolve(const File& from, const Include& include, const Flags& given);
  Target resolve_given(const Include& include, const Flags& given, bool after);
  File* find(llvm::StringRef path);
  bool shadows_standard(llvm::StringRef folder);

  Tree& tree_;
  const Libraries& libraries_;
  SystemHeaders& system_;
  std::map<std::vector<SearchFolder>, Targets> targets_;
  std::optional<llvm::StringSet<>> shadowing_;
  /// Headers in given folders outside the tree.
  llvm::StringMap<SystemHeader> outside_;
};

}  // namespace weir::project
