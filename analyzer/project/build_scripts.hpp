// Flags from the files of Make, Meson, xmake, qmake and Bazel, read line by line.
#pragma once

#include "analyzer/project/build_files.hpp"

namespace weir::project {

/// One target for each folder that has such files, a folder before those beneath it.
std::vector<BuildTarget> read_build_scripts(Tree& tree);

}  // namespace weir::project
