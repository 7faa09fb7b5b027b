// A missing header has included others, and the code relies on that. So a unit that lacks one is given the headers of
// the standard library's names and Qt's classes that it writes, whether or not it shares a precompiled header.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <set>
#include <string>

#include "analyzer/project/project.hpp"

namespace weir::frontend {

bool lacks_header(const project::Unit& unit);

/// As it is unsaved, or else on disk. Empty if it cannot be read.
std::string text_of_file(const project::Project& project, const std::string& path);

/// Whether libraries bring this name out of `std`, so that their users write it bare.
bool is_often_imported(llvm::StringRef name);

/// Headers are named with their angle brackets.
class AssumedHeaders {
 public:
  explicit AssumedHeaders(const project::Project& project) : project_(project) {}

  std::set<std::string> of(const project::Unit& unit);

 private:
  struct Mentions {
    std::set<std::string> standard_headers, qt_classes;
  };

  const Mentions& mentions_in(const std::string& file);
  /// Empty if there is none.
  const std::string& qt_header(llvm::StringRef qt_folder, llvm::StringRef name);

  const project::Project& project_;
  llvm::StringMap<Mentions> files_;
  llvm::StringMap<std::string> qt_headers_;
};

}  // namespace weir::frontend
