#include <gmock/gmock.h>
#include <sys/stat.h>

#include "analyzer/cli/pipeline.hpp"
#include "analyzer/ir/format.hpp"
#include "tests/support/scratch_dir.hpp"

namespace weir::frontend {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string listing_of(const Lowered& lowered) {
  std::string text;
  for (const ir::Unit& unit : lowered.units) {
    text += ir::text_of(unit.file).str() + ": " + std::to_string(unit.error_count) + " errors\n";
    for (const ir::Function& function : unit.functions) text += ir::listing(function);
  }
  return text;
}

class Frontend : public testing::Test {
 protected:
  Lowered lower(const Options& options = {}, bool cached = true) const {
    return lower_at(tree.path(), options, cached);
  }

  Lowered lower_at(const fs::path& root, const Options& options, bool cached) const {
    cli::CheckRequest request{.project = {.paths = {root}}, .frontend = options};
    if (cached) request.cache_folder = cache.path();
    return cli::lower(cli::discover(request), request);
  }

  /// Two units that share <string> and <cerrno>.
  void write_program() const {
    tree.write("common.hpp", "#include <cerrno>\n#include <string>\ninline std::string one() { return \"1\"; }\n");
    tree.write("a.cpp", "#include \"common.hpp\"\nstd::string a() { return one() + \"a\"; }\n");
    tree.write("b.cpp", "#include \"common.hpp\"\nstd::string b() { return one() + \"b\"; }\n");
  }

  test::ScratchDir tree, cache;
};

TEST_F(Frontend, GivesTheSameIrHoweverItIsRun) {
  write_program();
  // Each of these means something else if it sees the shared headers, or if they are read before its macro.
  tree.write("tests_macro.cpp", "#ifdef EDOM\nvoid seen() {}\n#else\nvoid unseen() {}\n#endif\n");
  tree.write("clashes.cpp", "struct wcslen {};\nint btowc;\nvoid use(wcslen) { btowc = 1; }\n");
  tree.write("configures.cpp",
             "#define _GLIBCXX_USE_CXX11_ABI 0\n#include <string>\n"
             "int size() { return sizeof(std::string); }\n");
  const std::string plain = listing_of(lower({.share_headers = false}, /*cached=*/false));
  EXPECT_THAT(plain, HasSubstr("unseen"));
  EXPECT_THAT(plain, HasSubstr("clashes.cpp: 0 errors"));
  EXPECT_EQ(listing_of(lower({.jobs = 3}, /*cached=*/false)), plain);

  for (const unsigned shard : {0, 1}) lower({.shard = shard, .shard_count = 2});
  const Lowered joined = lower();
  EXPECT_EQ(joined.from_cache, 5);
  EXPECT_EQ(listing_of(joined), plain);
}

TEST_F(Frontend, GivesTheSameIrBehindAMissingHeader) {
  write_program();
  // It relies on the missing header for <string> and <vector>, which the shared header has for other reasons.
  for (const char* file : {"c.cpp", "d.cpp"}) {
    tree.write(file,
               "#include <gone.h>\nGONE_API std::size_t count(gone::Text text, vector<std::string> words) {\n"
               "  auto* first = gone_first(text);\n  return words.at(first->index).size();\n}\n");
  }
  const std::string plain = listing_of(lower({.share_headers = false}, /*cached=*/false));
  EXPECT_THAT(plain, HasSubstr("std::vector::at"));
  EXPECT_THAT(plain, HasSubstr("gone_first"));
  EXPECT_EQ(listing_of(lower({.jobs = 2}, /*cached=*/false)), plain);
}

TEST_F(Frontend, ParsesAgainOnlyWhatAnEditReaches) {
  write_program();
  lower();
  tree.write("a.cpp", "#include \"common.hpp\"\nstd::string edited() { return one(); }\n");
  EXPECT_EQ(lower().from_cache, 1);
  tree.write("common.hpp", "#include <string>\ninline std::string one() { return \"2\"; }\n");
  const Lowered lowered = lower();
  EXPECT_EQ(lowered.from_cache, 0);
  EXPECT_THAT(listing_of(lowered), HasSubstr("\"2\""));
}

TEST_F(Frontend, LowersAHeaderOnceAndLosesNothingThatOnlyALaterUnitSees) {
  tree.write("common.hpp", R"(template <class T> T same(T value) { return value; }
    inline long common() { return same(1L); }
    #ifdef IMPLEMENTATION
    int implemented() { return 2; }
    #endif
    )");
  tree.write("a.cpp", "#include \"common.hpp\"\n");
  tree.write("b.cpp", "#include \"common.hpp\"\nchar b() { return same('b') + common(); }\n");
  tree.write("c.cpp", "#define IMPLEMENTATION\n#include \"common.hpp\"\n");
  const auto names = [&] {
    std::vector<std::string> all;
    for (const ir::Unit& unit : lower().units) {
      for (const ir::Function& function : unit.functions) all.push_back(ir::text_of(function.name).str());
    }
    return all;
  };
  const auto every_function = testing::UnorderedElementsAre("common", "same", "same", "b", "implemented");
  EXPECT_THAT(names(), every_function);
  EXPECT_EQ(lower().from_cache, 3);
  tree.write("a.cpp", "#include \"common.hpp\"\n#pragma clang __debug crash\n");
  EXPECT_THAT(names(), every_function);
}

TEST_F(Frontend, DefinesAVirtualDestructorInTheUnitThatHoldsItsClass) {
  tree.write("tool.hpp",
             "struct Tool { virtual ~Tool() = default; virtual int id() { return 1; } virtual void run(); };");
  tree.write("a.cpp", "#include \"tool.hpp\"\n");
  tree.write("b.cpp", "#include \"tool.hpp\"\nvoid Tool::run() {}\n");
  EXPECT_THAT(listing_of(lower()), HasSubstr("Tool::~Tool at"));
}

TEST_F(Frontend, NeverStandsInForAMacroThatChoosesCode) {
  tree.write("a.cpp", R"(#include <no_such_header.h>
    #ifdef _WIN32
    void on_windows() {}
    #else
    void on_linux() {}
    #endif
    #if 0
    SOME_EXPORT void inactive();
    #endif
    LIB_EXPORT void exported(Unknown) {}
    )");
  const Lowered lowered = lower();
  EXPECT_THAT(listing_of(lowered), testing::AllOf(HasSubstr("on_linux at"), HasSubstr("exported at")));
  EXPECT_THAT(lowered.units.at(0).stand_ins,
              testing::UnorderedElementsAre(ir::intern("Unknown"), ir::intern("LIB_EXPORT")));
}

TEST_F(Frontend, TakesUnixForANameUnlessItIsTested) {
  tree.write("a.cpp", "struct Address { int unix; };\n");
  EXPECT_EQ(lower().units.at(0).error_count, 0);
  tree.write("a.cpp", "#if unix\nvoid on_unix() {}\n#endif\n");
  EXPECT_THAT(listing_of(lower()), HasSubstr("on_unix at"));
}

TEST_F(Frontend, GivesUpTheSharedHeaderForANameThatItsOrderHides) {
  const test::ScratchDir system;
  system.write("first.h", "#define FIRST_H\n");
  system.write("second.h", "#pragma once\n#ifdef FIRST_H\nint with_first();\n#endif\n");
  tree.write("a.cpp", "#include <second.h>\n#include <first.h>\n");
  tree.write("b.cpp", "#include <first.h>\n#include <second.h>\nint b() { return with_first(); }\n");
  const cli::CheckRequest request{.project = {.paths = {tree.path()}, .flags = {"-isystem", system.path()}}};
  EXPECT_THAT(cli::lower(cli::discover(request), request).units.at(1).stand_ins, testing::IsEmpty());
}

TEST_F(Frontend, NoticesAHeaderOutsideTheTreeAppearAndChange) {
  const test::ScratchDir system;
  tree.write("a.c", "#include <late.h>\nconst char *name(void) { return NAME; }\n");
  const cli::CheckRequest request{.project = {.paths = {tree.path()}, .flags = {"-isystem", system.path()}},
                                  .cache_folder = cache.path()};
  const auto listing = [&] { return listing_of(cli::lower(cli::discover(request), request)); };
  listing();
  system.write("late.h", "#define NAME \"first\"\n");
  EXPECT_THAT(listing(), HasSubstr("first"));
  system.write("late.h", "#define NAME \"second\"\n");
  EXPECT_THAT(listing(), HasSubstr("second"));
}

TEST_F(Frontend, KeepsItsCacheWhenTheTreeMoves) {
  write_program();
  lower();
  const test::ScratchDir moved;
  fs::copy(tree.path(), moved.path());
  EXPECT_EQ(lower_at(moved.path(), {}, /*cached=*/true).from_cache, 2);
}

TEST_F(Frontend, TakesADamagedEntryForAMiss) {
  write_program();
  const std::string before = listing_of(lower());
  for (const fs::directory_entry& entry : fs::directory_iterator(cache.path())) {
    std::fstream(entry.path()).seekp(entry.file_size() / 2).write("damage", 6);
  }
  const Lowered lowered = lower();
  EXPECT_EQ(lowered.from_cache, 0);
  EXPECT_EQ(listing_of(lowered), before);
}

TEST_F(Frontend, PrunesItsCacheToTheLimit) {
  const ir::Cache entries(cache.path());
  for (const char* key : {"a", "b", "c", "d"}) entries.write(key, std::string(10000, 'x'));
  entries.prune(25000);
  EXPECT_EQ(!!entries.read("a") + !!entries.read("b") + !!entries.read("c") + !!entries.read("d"), 2);
}

TEST_F(Frontend, LosesOneFileToACrashOrAHang) {
  tree.write("crashes.c", "#pragma clang __debug crash\n");
  tree.write("spins.c", "#define A(x) x x x x x x x x\n#define B(x) A(A(A(A(x))))\n#define C(x) B(B(B(x)))\nC(;)\n");
  tree.write("sound.c", "void sound(void) {}\n");
  const Lowered lowered = lower({.jobs = 2, .cpu_seconds = 1, .memory_bytes = 1U << 30U});
  EXPECT_THAT(listing_of(lowered), HasSubstr("sound at"));
  ASSERT_EQ(lowered.skipped.size(), 2);
  EXPECT_THAT(lowered.skipped[0].reason, HasSubstr("crashed"));
}

TEST_F(Frontend, LosesOneFileToATemplateExplosionAndTriesItOnceInASession) {
  tree.write("explodes.cpp", R"(template <int n, class T> struct Tree : Tree<n - 1, T*>, Tree<n - 1, T(*)()> {};
    template <class T> struct Tree<0, T> {};
    Tree<60, int> tree;)");
  tree.write("sound.cpp", "void sound() {}\n");
  std::size_t parsed = 0;
  const Options options{.cpu_seconds = 1, .session = "one", .on_progress = [&](const auto&...) { ++parsed; }};
  for (int run = 0; run < 2; ++run) {
    const Lowered lowered = lower(options);
    EXPECT_THAT(listing_of(lowered), HasSubstr("sound at"));
    EXPECT_EQ(lowered.skipped.at(0).reason, "parsing took more than 1 seconds");
    EXPECT_EQ(parsed, 2);
  }
}

TEST_F(Frontend, ReadsPastAnIncludeOfAFifoADeviceAHugeFileOrItself) {
  ASSERT_EQ(mkfifo((tree.path() / "pipe.h").c_str(), 0600), 0);
  tree.write("loop.h", "#include \"loop.h\"\n#include \"loop.h\"\n");
  fs::resize_file(tree.write("huge.h", ""), project::max_file_bytes + 1);
  tree.write(
      "a.c",
      "#include \"pipe.h\"\n#include \"/dev/zero\"\n#include \"huge.h\"\n#include \"loop.h\"\nvoid after(void) {}\n");
  const Lowered lowered = lower();
  EXPECT_THAT(listing_of(lowered), HasSubstr("after at"));
  EXPECT_EQ(lowered.units.at(0).missing_headers,
            (std::vector{ir::intern("pipe.h"), ir::intern("/dev/zero"), ir::intern("huge.h")}));
}

}  // namespace
}  // namespace weir::frontend
