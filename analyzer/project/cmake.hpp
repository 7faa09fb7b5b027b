// Follows CMakeLists.txt files as far as their flags and generated headers go. No command has any outside effect.
#pragma once

#include "analyzer/project/build_files.hpp"

namespace weir::project {

struct CMakeProjects {
  /// Each folder also has a target with no sources, which holds the folder's own flags.
  std::vector<BuildTarget> targets;
  bool wants_qt5 = false;
};

CMakeProjects read_cmake(Tree& tree);

}  // namespace weir::project
