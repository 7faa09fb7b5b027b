#include <random>

#include "tests/analyzer/project/fixture.hpp"

namespace weir::project {
namespace {

/// Each says C++20, `ON` and `NAME="x"`, and `OFF` only for another system.
const std::map<std::string, std::string> build_files = {
    {"CMakeLists.txt", R"cmake(project(x)
option(USE_IT "" OFF)
if(WIN32)
  add_definitions(-DOFF)
elseif(USE_IT AND NOT APPLE) # comment
  add_compile_definitions(ON $<$<PLATFORM_ID:Darwin>:OFF>)
endif()
add_library(base INTERFACE)
target_compile_features(base INTERFACE cxx_std_20)
file(GLOB sources *.cpp)
add_executable(app ${sources})
target_link_libraries(app base)
target_compile_definitions(app PRIVATE NAME="${PROJECT_NAME}")
add_executable(app_test a.cpp)
target_compile_definitions(app_test PRIVATE OFF)
)cmake"},
    {"Makefile", R"make(N := x
CXXFLAGS = -std=c++20 \
  -DNAME=\"$(N)\"
ifeq ($(shell uname),Darwin)
CXXFLAGS += -DOFF
else
CXXFLAGS += -DON
endif
)make"},
    {"meson.build", R"meson(project('x', default_options: ['cpp_std=c++20'])
if host_machine.system() == 'windows'
  add_project_arguments('-DOFF')
else
  add_project_arguments('-DON', '-DNAME="x"')
endif
)meson"},
    {"xmake.lua", R"lua(set_languages("cxx20")
if is_plat("windows") then
  add_defines("OFF")
end
add_defines("ON", 'NAME="x"')
)lua"},
    {"a.pro", R"qmake(CONFIG += c++2a
win32:DEFINES += OFF
!macx {
  DEFINES += ON NAME=\\\"x\\\"
}
)qmake"},
    {"BUILD", R"bazel(cc_binary(
  copts = ["-std=c++20"] + select({
    "@platforms//os:windows": ["-DOFF"],
    "//conditions:default": ["-DON"],
  }),
  defines = ['NAME=\\"x\\"'],
)
)bazel"},
};

TEST_F(ProjectTest, ReadsEachKindOfBuildFileHoweverSaved) {
  for (const auto& [name, text] : build_files) {
    std::string windows = "\xEF\xBB\xBF";
    for (const char c : text) windows += c == '\n' ? "\r\n" : std::string(1, c);
    for (const std::string& saved : {text, windows}) {
      write({{name, saved}, {"a.cpp", ""}});
      EXPECT_THAT(unit("a.cpp").flags,
                  ElementsAre("-xc++", "-std=gnu++20", "-fPIC", "-DNAME=\"x\"", "-DON", "-Ulinux", "-Uunix"))
          << name;
    }
    std::filesystem::remove(root_ / name);
  }
  EXPECT_THAT(unit("a.cpp").flags, Contains("-std=gnu++23"));
}

TEST_F(ProjectTest, DamagedBuildFilesLoseNoUnit) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable.
  write({{"a.cpp", ""}});
  for (int round = 0; round < 100; ++round) {
    for (auto [name, text] : build_files) {
      for (int edit = 0; edit < 4; ++edit) text[random() % text.size()] = text[random() % text.size()];
      write({{name, text.substr(0, random() % text.size())}});
    }
    ASSERT_THAT(units(), ElementsAre("a.cpp"));
  }
  write({{"CMakeLists.txt", "set(x a)\nmacro(f)\nset(x ${x}${x})\nf()\nf()\nendmacro()\nf()"},
         {"Makefile", "CFLAGS = $(CFLAGS) $(CFLAGS) $(CFLAGS) $(CFLAGS)\ninclude Makefile\n"}});
  EXPECT_THAT(units(), ElementsAre("a.cpp"));
}

TEST_F(ProjectTest, DefinesAreSharedOnlyWhereHarmless) {
  write({{"CMakeLists.txt", "add_library(a a.c)\nadd_library(b b.c c.c)\ntarget_compile_definitions(a PRIVATE A=${X})"},
         {"a.c", ""},
         {"b.c", ""},
         {"c.c", "#ifndef A\n#endif\n"}});
  EXPECT_THAT(unit("b.c").flags, IsSupersetOf({"-DA", "-D_GNU_SOURCE"}));
  EXPECT_THAT(unit("c.c").flags, Not(Contains("-DA")));
}

TEST_F(ProjectTest, GeneratedHeadersAreInTheOverlay) {
  write({{"CMakeLists.txt", "project(p VERSION 2.5)\noption(FAST \"\")\nconfigure_file(c.in gen/config.h)"},
         {"c.in", "#cmakedefine FAST\n#cmakedefine01 WIN32\n#define V \"@PROJECT_VERSION@\""},
         {"a.c", "#include \"config.h\"\n"}});
  EXPECT_EQ(scan().overlay.at(root_ / "gen/config.h"), "#define FAST\n#define WIN32 0\n#define V \"2.5\"\n");
  EXPECT_THAT(unit("a.c").include_flags, ElementsAre("-iquote" + (root_ / "gen").string()));
  EXPECT_THAT(units(), ElementsAre("a.c"));
}

TEST_F(ProjectTest, DatabaseGivesOnlyAllowedFlags) {
  write({{"build/compile_commands.json",
          "\xEF\xBB\xBF"
          R"([{"directory": ".", "file": "../a.c", "command":
           "ccache g++ -std=c++14 @args -fplugin=x.so -Xclang -load -Xclang x.so -MF d -fconcepts -o a.o -c ../a.c"},
           {"directory": ".", "file": "../stale.c", "arguments": ["cc"]}])"},
         {"build/args", "-I ../two '-DS=\"a b\"' @args"},
         {"a.c", "#include <h.h>\n#include <more.h>\n"},
         {"one/h.h", "#error wrong"},
         {"two/h.h", ""},
         {"lib/more.h", ""},
         {"new.c", ""}});
  request_.flags = {"-DUSER", "-fmodules", "-o", "out"};
  EXPECT_THAT(unit("a.c").flags, ElementsAre("-xc++", "-std=c++14", "-fPIC", "-DS=\"a b\"", "-DUSER"));
  EXPECT_TRUE(parses("a.c"));
  EXPECT_FALSE(unit("new.c").is_cxx);

  const Unit before = unit("a.c");
  write({{"build/compile_commands.json", compile_commands(scan())}});
  EXPECT_EQ(unit("a.c").digest, before.digest);
}

TEST_F(ProjectTest, BadDatabaseIsNamed) {
  for (const std::string& text : {std::string("[{"), std::string("{}"), std::string("[1]"), std::string(100000, '[')}) {
    write({{"compile_commands.json", text}});
    EXPECT_THAT([&] { scan(); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr("compile_commands.json: ")));
  }
}

}  // namespace
}  // namespace weir::project
