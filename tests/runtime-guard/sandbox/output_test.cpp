// Nothing leaves a sandbox unscanned. What the scan finds has its own tests.
#include "tests/runtime-guard/sandbox/support.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::Field;
using testing::UnorderedElementsAre;

auto held(const std::string& path, Hazard hazard) {
  return testing::AllOf(Field(&ScanFinding::path, path), Field(&ScanFinding::hazard, hazard));
}

class Export : public EveryTier {
 protected:
  SandboxResult produce(const std::string& script) const { return run({.command = bash(script), .out = out}); }

  ScratchDir host;
  fs::path out = host.path() / "made/for/it";
};
WEIR_IN_EVERY_TIER(Export);

TEST_P(Export, PassesOrdinaryFilesAndHoldsBackTheRest) {
  const SandboxResult result =
      produce(R"(mkdir deep; printf 'a,b\n1,-2\n' >deep/plain.csv; printf 'a,b\n1,=SUM(A1)\n' >sum.csv
ln -s /etc/passwd link; mkfifo fifo; echo kept >$HOME/not-output; exit 3)");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.exported, ElementsAre("deep/plain.csv"));
  EXPECT_THAT(result.held_back, UnorderedElementsAre(held("sum.csv", Hazard::formula), held("link", Hazard::link),
                                                     held("fifo", Hazard::device)));
  EXPECT_EQ(read_file(out / "deep/plain.csv"), "a,b\n1,-2\n");
  EXPECT_EQ(std::distance(fs::directory_iterator(out), {}), 1);
}

TEST_P(Export, ReadsWhatTheTaskMadeUnreadable) {
  EXPECT_THAT(produce("mkdir closed; echo text >closed/a.txt; chmod 0 closed/a.txt closed .").exported,
              ElementsAre("closed/a.txt"));
}

TEST_P(Export, KeepsTheWorkOfATaskThatBrokeALimit) {
  policy.limits.output_bytes = 10;
  const SandboxResult result = produce("echo text >partial.txt; yes | head -c 1M; sleep 20");
  EXPECT_EQ(result.outcome, SandboxOutcome::output_limit);
  EXPECT_THAT(result.exported, ElementsAre("partial.txt"));
}

TEST_P(Export, WritesNoMoreThanTheDiskLimit) {
  policy.limits.disk_bytes = 1 << 20;
  const SandboxResult result = produce("truncate -s 200M holes.txt");
  EXPECT_THAT(result.held_back, ElementsAre(held("holes.txt", Hazard::uninspectable)));
  EXPECT_TRUE(fs::is_empty(out));
}

TEST_P(Export, LetsThroughAHazardThatIsNamed) {
  EXPECT_THAT(produce("cp /bin/true tool").held_back, testing::Contains(held("tool", Hazard::executable)));
  policy.scan.allow = {Hazard::executable};
  EXPECT_THAT(produce("cp /bin/true tool").exported, ElementsAre("tool"));
}

TEST_P(Export, FiltersBothStreams) {
  const SandboxResult result = produce(R"(printf 'a\033]0;title\007b'; printf 'c\033]0;title\007d' >&2)");
  EXPECT_EQ(result.out, "a[held back: terminal-escape]b");
  EXPECT_EQ(result.err, "c[held back: terminal-escape]d");
  EXPECT_THAT(result.held_back,
              ElementsAre(held("stdout", Hazard::terminal_escape), held("stderr", Hazard::terminal_escape)));
}

TEST_P(Export, SaysWhenFilesHadNowhereToGo) {
  EXPECT_TRUE(run({{"touch", "file"}}).files_discarded);
  EXPECT_FALSE(run({{"true"}}).files_discarded);
}

TEST(Destination, IsCheckedBeforeTheTaskRuns) {
  const ScratchDir host;
  EXPECT_EQ(Sandbox().run({.command = {"true"}, .out = host.write("file", "")}).refusal().argument, "out");
}

}  // namespace
}  // namespace weir::test
