#include <fcntl.h>
#include <gmock/gmock.h>

#include "tests/runtime-guard/scan/samples.hpp"
#include "tests/support/scratch_dir.hpp"
#include "weir/descriptor.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Export : public testing::Test {
 protected:
  Result<ScanReport> run(const ScanOptions& options = {}, const ScannerRunner& runner = run_unconfined) {
    const Descriptor folder(open(source.path().c_str(), O_PATH | O_CLOEXEC));
    return export_scanned(folder.get(), target.path(), runner, options);
  }

  std::vector<std::string> exported() const {
    std::vector<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(target.path()))
      names.push_back(entry.path().lexically_relative(target.path()));
    std::sort(names.begin(), names.end());
    return names;
  }

  ScratchDir source, target, outside;
};

TEST_F(Export, CopiesOnlyWhatPassed) {
  source.write("d/good.csv", "a\n-1\n");
  source.write("d/bad.csv", "a\n=1+1\n");
  source.write("only-bad/a.html", "<script></script>");
  fs::create_directory(source.path() / "empty");
  fs::create_symlink(outside.write("canary", "secret"), source.path() / "link");
  fs::create_directory_symlink(outside.path(), source.path() / "folder-link");
  fs::create_hard_link(outside.path() / "canary", source.path() / "hard");
  ASSERT_EQ(mkfifo((source.path() / "pipe").c_str(), 0600), 0);
  const ScanReport report = run().value();
  EXPECT_THAT(report.passed, ElementsAre("d/good.csv"));
  EXPECT_EQ(report.findings.size(), 6U);
  EXPECT_EQ(hazards_in(report.findings), "device formula link script");
  EXPECT_THAT(exported(), ElementsAre("d", "d/good.csv", "empty"));
  EXPECT_EQ(read_file(target.path() / "d/good.csv"), "a\n-1\n");
}

TEST_F(Export, WritesTheBytesThatWereJudged) {
  source.write("a.csv", "a\n1\n");
  const auto swap_afterwards = [&](const ScannerJob& job) {
    source.write("a.csv", "=1+1");
    return run_unconfined(job);
  };
  EXPECT_TRUE(run({}, swap_afterwards)->clean());
  EXPECT_EQ(read_file(target.path() / "a.csv"), "a\n1\n");
}

TEST_F(Export, FollowsNoLinkAtTheDestination) {
  source.write("a.txt", "new");
  source.write("d/canary", "new");
  fs::create_symlink(outside.write("canary", "old"), target.path() / "a.txt");
  fs::create_directory_symlink(outside.path(), target.path() / "d");
  const ScanReport report = run().value();
  EXPECT_THAT(report.passed, ElementsAre("a.txt"));
  EXPECT_EQ(hazards_in(report.findings), "link");
  EXPECT_EQ(read_file(outside.path() / "canary"), "old");
  EXPECT_EQ(read_file(target.path() / "a.txt"), "new");
}

TEST_F(Export, AllowsByHazardAndDropsModes) {
  fs::permissions(source.write("tool", "#!/bin/sh\n"), fs::perms(0755));
  fs::permissions(source.write("a.txt", "a"), fs::perms(0755));
  source.write("sum.csv", "=1+1");
  source.write("dde.csv", "=1+1\n=cmd|a!A0");
  const auto is_executable = [&](const char* name) { return access((target.path() / name).c_str(), X_OK) == 0; };
  EXPECT_THAT(run()->passed, ElementsAre("a.txt"));
  EXPECT_FALSE(is_executable("a.txt"));
  EXPECT_THAT(run({.allow = {Hazard::executable, Hazard::formula}})->passed, ElementsAre("a.txt", "sum.csv", "tool"));
  EXPECT_TRUE(is_executable("tool"));
}

TEST_F(Export, HoldsBackWhatIsTooLarge) {
  source.write("a.txt", "123456");
  source.write("b.txt", "123456");
  fs::resize_file(source.write("sparse.txt", ""), 1ULL << 36U);
  const ScanReport report = run({.max_total_bytes = 10}).value();
  EXPECT_THAT(report.passed, ElementsAre("a.txt"));
  EXPECT_EQ(hazards_in(report.findings), "uninspectable");
}

TEST_F(Export, ACrashCostsOnlyItsOwnFile) {
  for (const char* name : {"a.txt", "crash.txt", "z.txt"}) source.write(name, "text");
  const auto dies_on_one = [](ScannerJob job) {
    job.input = job.input.substr(0, job.input.find("crash.txt"));
    return run_unconfined(job);
  };
  const ScanReport report = run({}, dies_on_one).value();
  EXPECT_THAT(exported(), ElementsAre("a.txt", "z.txt"));
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_THAT(to_string(report.findings[0]), HasSubstr("crash.txt: uninspectable"));
}

TEST_F(Export, NothingLeavesWithoutAVerdict) {
  source.write("a.txt", "text");
  const auto replying = [](const Result<std::string>& reply) { return [reply](const ScannerJob&) { return reply; }; };
  EXPECT_THAT(run({}, replying(Refusal{"", "", "no namespaces"})).refusal().reason, HasSubstr("no namespaces"));
  EXPECT_FALSE(run({}, replying(std::string())).ok());
  EXPECT_EQ(hazards_in(run({}, replying(std::string("weir-scanner 1\nnonsense\ndone\n")))->findings), "uninspectable");
  EXPECT_THAT(exported(), IsEmpty());
}

TEST_F(Export, AnEmptyFolderStartsNoScanner) {
  EXPECT_TRUE(run({}, [](const ScannerJob&) { return Refusal{}; }).value().clean());
}

TEST_F(Export, FindingsAreSafeToPrint) {
  source.write("a\x1b]0;x\a\xff", "");
  source.write(github_token(), "");
  source.write("a.csv", "=\"" + std::string(30, ' ') + github_token() + "\"&1");
  const ScanReport report = run().value();
  EXPECT_EQ(report.findings.size(), 4U);
  for (const ScanFinding& finding : report.findings) {
    EXPECT_EQ(to_string(finding).find_first_of("\x1b\a\xff"), std::string::npos);
    EXPECT_THAT(to_string(finding), testing::Not(HasSubstr(github_token().substr(0, 8))));
  }
}

}  // namespace
}  // namespace weir::test
