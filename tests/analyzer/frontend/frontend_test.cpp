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

TEST_F(Frontend, ReadsPastAnIncludeOfAFifoOrOfItself) {
  ASSERT_EQ(mkfifo((tree.path() / "pipe.h").c_str(), 0600), 0);
  tree.write("loop.h", "#include \"loop.h\"\n");
  tree.write("a.c", "#include \"pipe.h\"\n#include \"loop.h\"\nvoid after(void) {}\n");
  const Lowered lowered = lower();
  EXPECT_THAT(listing_of(lowered), HasSubstr("after at"));
  EXPECT_EQ(lowered.units.at(0).missing_headers, std::vector{ir::intern("pipe.h")});
}

}  // namespace
}  // namespace weir::frontend
