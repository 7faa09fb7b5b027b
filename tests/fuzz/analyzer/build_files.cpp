// The first byte chooses a build file, and the rest is its text. No flag that gets through is more than one line.
#include <array>

#include "analyzer/project/build_files.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/scratch_dir.hpp"

void weir::test::fuzz(std::string_view input) {
  static constexpr std::array names = {"CMakeLists.txt", "Makefile", "meson.build", "xmake.lua", "a.pro",
                                       "BUILD",          ".bazelrc", "config.h.in", "form.ui",   "a.h"};
  static const test::ScratchDir root;
  if (input.empty()) return;
  project::Buffers files{{root.path() / "a.cpp", ""},
                         {root.path() / "b.h.in", "#cmakedefine A @A@\n"},
                         {root.path() / "sub/CMakeLists.txt", "include(../CMakeLists.txt)"}};
  const char* name = names[static_cast<unsigned char>(input[0]) % names.size()];
  files[root.path() / name] = input.substr(1);
  project::Tree tree(root.path(), {root.path()}, files);
  tree.load(*tree.listed(name));
  const project::BuildFiles build_files(tree);
  for (const auto& [macro, flag] : build_files.flags_of(*tree.listed("a.cpp")).macros) {
    require((flag.starts_with("-D") || flag.starts_with("-U")) && flag.find('\n') == std::string::npos,
            "a macro is one flag on one line");
  }
}
