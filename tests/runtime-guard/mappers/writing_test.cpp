// A limit on the size of files stands in for a full disk, and its signal for an interrupt in the middle of a write.
#include <sys/resource.h>

#include <csignal>

#include "tests/runtime-guard/mappers/support.hpp"
#include "weir/root.hpp"

namespace weir::test {
namespace {

struct WritingDeathTest : testing::Test {
  ScratchDir scratch;
  std::filesystem::path file = scratch.write("file", "old");
  Root root{scratch.path()};
  std::string large = std::string(10'000, 'x');

  static void limit_files(void (*on_signal)(int)) {
    std::signal(SIGXFSZ, on_signal);
    const rlimit limit{4096, 4096};
    setrlimit(RLIMIT_FSIZE, &limit);
  }

  void TearDown() override {
    EXPECT_EQ(read_file(file), "old");
    EXPECT_EQ(root.list(".")->size(), 1);
  }
};

TEST_F(WritingDeathTest, AFullDiskLeavesTheOldFile) {
  const auto write = [&] {
    limit_files(SIG_IGN);
    _exit(root.write("file", large) || root.write("new", large) || root.append("file", large) ? 1 : 0);
  };
  EXPECT_EXIT(write(), testing::ExitedWithCode(0), "");
}

TEST_F(WritingDeathTest, BeingKilledLeavesNoDraft) {
  const auto write = [&] {
    limit_files([](int) { raise(SIGKILL); });
    std::ignore = root.write("file", large);
  };
  EXPECT_EXIT(write(), testing::KilledBySignal(SIGKILL), "");
}

}  // namespace
}  // namespace weir::test
