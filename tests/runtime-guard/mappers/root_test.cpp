#include "weir/root.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <thread>

#include "tests/runtime-guard/mappers/support.hpp"

namespace {
bool renames_like_nfs = false;
}  // namespace

extern "C" int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) noexcept {
  if (!renames_like_nfs || flags == 0)
    return static_cast<int>(syscall(SYS_renameat2, from_folder, from, to_folder, to, flags));
  errno = EINVAL;
  return -1;
}

namespace weir::test {
namespace {

namespace fs = std::filesystem;

struct RootTest : testing::Test {
  ScratchDir scratch;
  fs::path secret = scratch.write("outside/f", "secret");
  fs::path inside = scratch.write("root/d/f", "inner").parent_path().parent_path();
  Root root{inside};
};

std::vector<std::string> names_of(const std::vector<Entry>& entries) {
  std::vector<std::string> names(entries.size());
  std::ranges::transform(entries, names.begin(), &Entry::name);
  return names;
}

TEST_F(RootTest, DoesOrdinaryWork) {
  root.make_directory("a/b/").value();
  root.write("a/b/é x", "one").value();
  root.append("a/b/é x", " two").value();
  root.append("a/new", "").value();
  root.rename("a/b/é x", "a/b/y").value();
  EXPECT_EQ(*root.read("a/../a/b/y"), "one two");
  EXPECT_EQ(root.stat("a/b/y")->size, 7U);
  EXPECT_THAT(names_of(*root.list()), testing::ElementsAre("a", "d"));
  EXPECT_THAT(names_of(*root.walk("a")), testing::ElementsAre("a/b", "a/b/y", "a/new"));
  EXPECT_EQ(rule_of(root.rename("a/new", "d/f")), "exists");
  EXPECT_EQ(rule_of(root.remove("a")), "not-empty");
  EXPECT_EQ(rule_of(root.remove_all("a/..")), "root-itself");
  root.remove_all("a").value();
  EXPECT_EQ(rule_of(root.stat("a")), "not-found");
}

TEST_F(RootTest, FollowsAbsolutePathsAndLinksThatStayInside) {
  fs::create_symlink(inside / "d", inside / "absolute");
  fs::create_symlink("d/f", inside / "relative");
  EXPECT_EQ(*root.read((inside / "d/f").string()), "inner");
  EXPECT_EQ(*root.read("absolute/f"), "inner");
  fs::permissions(inside / "d/f", fs::perms(04750));
  root.write((inside / "relative").string(), "new").value();
  EXPECT_EQ(read_file(inside / "d/f"), "new");
  EXPECT_EQ(fs::status(inside / "d/f").permissions(), fs::perms(0750));
  root.remove_all("absolute").value();
  EXPECT_TRUE(fs::exists(inside / "d/f"));
}

TEST_F(RootTest, RefusesWaysOutWithoutNamingTheHost) {
  fs::create_symlink("../outside", inside / "link");
  const std::string sibling = scratch.write("root2/f", "secret");
  for (const std::string& path :
       std::vector<std::string>{"../outside/f", "d/../../outside/f", "link/f", secret, sibling}) {
    EXPECT_EQ(root.read(path).refusal().message(),
              "argument 'path' refused (outside-root): leads outside the root; give a path inside it");
    EXPECT_EQ(rule_of(root.write(path, "x")), "outside-root");
    EXPECT_EQ(rule_of(root.remove(path)), "outside-root");
  }
  EXPECT_EQ(rule_of(root.read(std::string("d/f\0x", 5))), "nul");
  const Descriptor held(open(secret.c_str(), O_RDONLY | O_CLOEXEC));
  EXPECT_EQ(rule_of(Root("/proc/self/fd").read(std::to_string(held.get()))), "link");
}

TEST_F(RootTest, NeitherWaitsOnAFifoNorWritesThroughAHardLink) {
  ASSERT_EQ(mkfifo((inside / "fifo").c_str(), 0600), 0);
  EXPECT_EQ(rule_of(root.read("fifo")), "not-a-file");
  EXPECT_EQ(rule_of(root.append("fifo", "x")), "not-a-file");
  EXPECT_EQ(rule_of(root.write("fifo", "x")), "not-a-file");
  EXPECT_EQ(rule_of(root.list("fifo")), "not-a-folder");
  fs::create_hard_link(secret, inside / "hard");
  EXPECT_EQ(rule_of(root.append("hard", "x")), "hard-link");
  root.write("hard", "x").value();
  EXPECT_EQ(read_file(secret), "secret");
}

TEST_F(RootTest, ProtectsFilesThatRunOnSight) {
  scratch.write("root/d/.git/config", "kept");
  fs::create_symlink("d/.git", inside / "alias");
  for (const char* path : {"d/.git/config", "alias/config", ".GIT/hooks/x", "d/../.envrc", "d/HEAD"}) {
    EXPECT_EQ(rule_of(root.write(path, "x")), "protected") << path;
  }
  EXPECT_EQ(rule_of(root.rename("d", ".git")), "protected");
  EXPECT_EQ(rule_of(root.remove_all("d")), "protected");
  EXPECT_EQ(*root.read("alias/config"), "kept");
  EXPECT_TRUE(root.write(".gitignore", "x"));
  EXPECT_TRUE(Root(inside, {.protected_names = {}}).write("alias/config", "x"));
}

TEST_F(RootTest, RenamesWhereTheFileSystemTakesNoFlags) {
  scratch.write("root/taken", "kept");
  renames_like_nfs = true;
  EXPECT_TRUE(root.rename("d/f", "d/g"));
  EXPECT_TRUE(root.rename("d", "e"));
  EXPECT_EQ(rule_of(root.rename("e/g", "taken")), "exists");
  EXPECT_FALSE(root.rename("e", "e/within"));
  renames_like_nfs = false;
  EXPECT_EQ(read_file(inside / "taken"), "kept");
  EXPECT_EQ(root.read("e/g").value_or(""), "inner");
  EXPECT_FALSE(fs::exists(inside / "e/within"));
}

TEST_F(RootTest, KeepsToItsLimits) {
  EXPECT_EQ(rule_of(Root(inside, {.read_only = true}).make_directory("x")), "read-only");
  const Root small(inside, {.max_file_bytes = 4, .max_written_bytes = 6, .max_entries = 1});
  EXPECT_EQ(rule_of(small.read("d/f")), "too-large");
  EXPECT_EQ(rule_of(small.walk()), "too-large");
  EXPECT_TRUE(small.write("x", "1234"));
  EXPECT_EQ(rule_of(small.append("x", "5")), "too-large");
  EXPECT_EQ(rule_of(small.append("y", "123")), "quota");
  EXPECT_FALSE(fs::exists(inside / "y"));
}

TEST_F(RootTest, NoTreeOfLinksLeadsOutWhileAnotherThreadSwapsThem) {
  const std::vector<std::string> names = {"a", "b", "c", "d", "f", "..", "outside"};
  const std::vector<fs::path> targets = {"../outside", secret.parent_path(), secret, "..", "d", "a",
                                         "b/..",       inside / "d"};
  int reads = 0;
  int escapes_refused = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    fs::remove_all(inside / "d");
    for (const char* name : {"a", "b", "c"}) fs::remove_all(inside / name);
    scratch.write("root/d/f", "inner");
    for (const char* name : {"a", "b", "c", "d/a"})
      fs::create_symlink(targets[random() % targets.size()], inside / name);
    const std::jthread swapper([&, seed](const std::stop_token& stop) {
      for (std::mt19937 order(seed); !stop.stop_requested();) {
        renameat2(root.descriptor(), names[order() % 3].c_str(), root.descriptor(), "d", RENAME_EXCHANGE);
      }
    });
    for (int step = 0; step < 1500; ++step) {
      std::string path;
      for (unsigned depth = 1 + random() % 2; depth > 0; --depth) path += names[random() % names.size()] + "/";
      const Result<std::string> content = root.read(path + "f");
      ASSERT_THAT(content.value_or(""), testing::Not(testing::HasSubstr("secret"))) << seed << " " << path;
      reads += content.ok();
      escapes_refused += rule_of(content) == "outside-root";
      std::ignore = root.append(path + "f", "+");
      if (step % 50 == 0) std::ignore = root.write(path + "f", "inner");
      if (step % 10 == 0) std::ignore = root.make_directory(path + "made");
      if (step % 10 == 1) std::ignore = root.remove(path + "f");
      if (step % 10 == 2) std::ignore = root.rename(path + "f", path + "moved");
    }
  }
  EXPECT_EQ(read_file(secret), "secret");
  EXPECT_EQ(std::distance(fs::directory_iterator(secret.parent_path()), {}), 1);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 2);
  EXPECT_GT(reads, 0);
  EXPECT_GT(escapes_refused, 0);
}

}  // namespace
}  // namespace weir::test
