#include <sys/stat.h>

#include "tests/analyzer/project/fixture.hpp"

namespace weir::project {
namespace {

namespace fs = std::filesystem;

TEST_F(ProjectTest, UnitsAreWhatNothingElseIncludes) {
  write({{"a.cpp", "#include \"used.h\"\n#include \"part.cpp\"\n"},
         {"part.cpp", ""},
         {"used.h", ""},
         {"lone.hpp", "#include \"inner.hpp\"\n"},
         {"inner.hpp", ""},
         {"x.c", "#include \"y.c\"\n"},
         {"y.c", "#include \"x.c\"\n"},
         {"main.c", ""},
         {"test.c", "#include \"main.c\"\n"},
         {"UP.CPP", ""},
         {".hidden/h.c", ""},
         {"out/CMakeCache.txt", ""},
         {"out/made.c", ""},
         {"tool.py", "pass\n"}});
  EXPECT_THAT(units(), ElementsAre("UP.CPP", "a.cpp", "lone.hpp", "main.c", "test.c", "x.c"));
  EXPECT_EQ(scan().language_bytes.at("Python"), 5U);
}

TEST_F(ProjectTest, RequestedFolderUsesTheWholeRoot) {
  write({{"src/a.c", "#include <p/a.h>\n"}, {"include/p/a.h", ""}, {"other/b.c", ""}});
  request_.paths = {root_ / "src/"};
  EXPECT_THAT(units(), ElementsAre("src/a.c"));
  EXPECT_TRUE(parses("src/a.c"));
  fs::remove_all(root_ / ".git");
  EXPECT_EQ(scan().root, root_);
  request_.paths = {root_ / "absent"};
  EXPECT_THROW(scan(), std::runtime_error);
}

TEST_F(ProjectTest, EachProgramGetsItsOwnNamesake) {
  write({{"a/src/m.c", "#include \"util.h\"\nA a;"},
         {"a/include/util.h", "typedef int A;"},
         {"b/src/m.c", "#include \"shared.h\"\n#include \"util.h\"\nB b;"},
         {"b/include/util.h", "typedef int B;"},
         {"a/include/shared.h", ""}});
  EXPECT_TRUE(parses("a/src/m.c"));
  EXPECT_TRUE(parses("b/src/m.c"));
  EXPECT_THAT(unit("b/src/m.c").own_files, ElementsAre("b/src/m.c", "a/include/shared.h", "b/include/util.h"));
}

TEST_F(ProjectTest, TreeHeadersNeverShadowTheSystems) {
  write({{"app/m.c", "#include <own.h>\n#include \"own.h\"\n#include <time.h>\ntime_t t;"},
         {"src/own.h", ""},
         {"src/time.h", "#error shadowed"}});
  EXPECT_TRUE(parses("app/m.c"));
}

TEST_F(ProjectTest, LibraryIncludesAreTheUnconditionalOnesInOrder) {
  write({{"a.cpp",
          "\xEF\xBB\xBF#include \"a.h\"\r\n/*\n#include <map>\n*/ auto s = R\"x(\n#include <set>\n)x\";\n"
          "int n = 1'000; // \\\n#include <list>\n#if X\n#include <deque>\n#endif\n#include <gone.h>\n"
          "#define ON 1\n# include \\\r\n \"lib.h\"\n"},
         {"a.h", "#ifndef A_H\n#define A_H\n#include <vector>\n#endif\n"},
         {"Vendor/lib.h", "#include <array>\n"}});
  EXPECT_THAT(unit("a.cpp").library_includes,
              ElementsAre(LibraryInclude{"<vector>", ""}, LibraryInclude{},
                          LibraryInclude{'"' + (root_ / "Vendor/lib.h").string() + '"', "#define ON 1\n"}));
}

TEST_F(ProjectTest, DigestFollowsContentButNotPlace) {
  write({{"p/.git/HEAD", ""},
         {"p/a.c", "#if X\n#include <lib.h>\n#endif\n#include \"late.h\"\n"},
         {"p/vendor/lib.h", "#include \"deep.h\"\n"},
         {"p/vendor/deep.h", ""}});
  request_.paths = {root_ / "p"};
  std::set<std::string> digests{unit("a.c").digest};
  fs::rename(root_ / "p", root_ / "moved é");
  request_.paths = {root_ / "moved é"};
  write({{"moved é/unrelated.h", "int x;"}});
  EXPECT_FALSE(digests.insert(unit("a.c").digest).second);
  for (const std::string changed : {"vendor/deep.h", "late.h"}) {
    write({{"moved é/" + changed, "int y;"}});
    EXPECT_TRUE(digests.insert(unit("a.c").digest).second) << changed;
  }
  request_.buffers[root_ / "moved é/late.h"] = "int unsaved;";
  EXPECT_TRUE(digests.insert(unit("a.c").digest).second);
}

TEST_F(ProjectTest, OnlyMarkedFilesAreLibraries) {
  write({{"own/json.hpp", "#if NLOHMANN_JSON_VERSION_MAJOR\n#endif\n"},
         {"lib/json.hpp", "#define NLOHMANN_JSON_VERSION_MAJOR 3\n"},
         {"src/lua.h", "// Lua.org, PUC-Rio"},
         {"src/lvm.c", ""},
         {"src/loop.c", ""},
         {"vendor/mine.c", ""},
         {"vendor/theirs.c", ""},
         {"old/gone.c", ""}});
  policy_.include = {"vendor/mine.c"};
  policy_.exclude = {"old/**"};
  EXPECT_THAT(units(), ElementsAre("own/json.hpp", "src/loop.c", "vendor/mine.c"));
  EXPECT_THAT(scan().library_files, ElementsAre("lib/json.hpp", "src/lua.h", "src/lvm.c", "vendor/theirs.c"));
  EXPECT_THAT(scan().excluded, ElementsAre("old/gone.c"));
}

TEST_F(ProjectTest, AVendoredHeaderThatNeedsFormatParses) {
  write({{"a.cpp", "#include \"vendor/log.hpp\"\n"}, {"vendor/log.hpp", "#include <format>\n"}});
  EXPECT_TRUE(parses("a.cpp"));
}

TEST_F(ProjectTest, ACMakeFileWhoseWorkYieldsNothingStillEnds) {
  for (const std::string work : {"message(${A})", "if(A)\nendif()", "foreach(x IN LISTS A)\nendforeach()"}) {
    const std::string twice = "\")\nfunction(f)\n" + work + "\nf()\nf()\nendfunction()\nf()\n";
    write({{"a.c", ""}, {"CMakeLists.txt", "set(A \"" + std::string(900'000, ';') + twice}});
    EXPECT_THAT(units(), ElementsAre("a.c"));
  }
}

TEST_F(ProjectTest, OddFilesCostOnlyThemselves) {
  write({{"src/a.c", "#include \"/dev/zero\"\n#include \"a.c\"\n"}, {"huge.c", ""}, {"wide.c", "\xFF\xFEx"}});
  fs::resize_file(root_ / "huge.c", 33U << 20U);
  ASSERT_EQ(mkfifo((root_ / "pipe.c").c_str(), 0600), 0);
  fs::create_symlink(root_, root_ / "src/loop");
  fs::create_symlink(root_ / "src", root_ / "again");
  EXPECT_THAT(units(), ElementsAre("src/a.c"));
  std::vector<std::string> reasons;
  for (const Skipped& skipped : scan().skipped) reasons.push_back(skipped.reason);
  EXPECT_THAT(reasons, ElementsAre(HasSubstr("32 MiB"), HasSubstr("regular"), HasSubstr("UTF-16")));
}

}  // namespace
}  // namespace weir::project
