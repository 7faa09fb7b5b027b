// Any Command runs in a Sandbox.
#include "weir/command.hpp"

#include "tests/runtime-guard/sandbox/support.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class Commands : public EveryTier {
 protected:
  Command shell(const CommandOptions& options = {}) const {
    return {Sandbox(policy), {"sh", "-c", slot::text("script")}, options};
  }

  ScratchDir folder;
};
WEIR_IN_EVERY_TIER(Commands);

TEST_P(Commands, MayHandASlotToAnInterpreter) {
  EXPECT_THROW(Command({"sh", "-c", slot::text("script")}), Refused);
  const Output output = shell({.environment = {"A=b"}}).run({"echo $A; echo c >&2; exit 3"}).value();
  EXPECT_EQ(output.out, "b\n");
  EXPECT_EQ(output.err, "c\n");
  EXPECT_EQ(output.status, 3);
  EXPECT_EQ((shell() | Command(Sandbox(policy), {"tr", "a", "b"})).run({"echo aa"})->out, "bb\n");
}

TEST_P(Commands, SeeTheirRootAndCannotChangeIt) {
  folder.write("root/a.txt", "inside");
  const std::string outside = folder.write("outside.txt", "outside");
  EXPECT_EQ(shell({.root = Root(folder.path() / "root")}).run({"cat a.txt " + outside + "; echo x >a.txt"})->out,
            "inside");
  EXPECT_EQ(read_file(folder.path() / "root/a.txt"), "inside");
}

TEST_P(Commands, WriteBackWhatChangedAndPassesTheScan) {
  for (const char* name : {"changed.txt", "removed.txt", "deep/same.txt", "locked/a.txt"}) folder.write(name, "old\n");
  folder.write("untouched.csv", "a\n=SUM(A1)\n");
  fs::create_symlink("changed.txt", folder.path() / "link");
  const auto written = fs::last_write_time(folder.path() / "deep/same.txt");
  const Root root(folder.path(), {.protected_names = {"locked"}});
  const Output output = shell({.root = root, .writes = true})
                            .run({R"(echo new >changed.txt; rm removed.txt
mkdir made; cat deep/same.txt >made/copy.txt; echo new >locked/a.txt; cp untouched.csv sum.csv)"})
                            .value();
  EXPECT_TRUE(output.succeeded()) << output.err;
  EXPECT_EQ(read_file(folder.path() / "changed.txt"), "new\n");
  EXPECT_EQ(read_file(folder.path() / "made/copy.txt"), "old\n");
  EXPECT_EQ(read_file(folder.path() / "locked/a.txt"), "old\n");
  EXPECT_EQ(read_file(folder.path() / "removed.txt"), "old\n");
  EXPECT_EQ(fs::last_write_time(folder.path() / "deep/same.txt"), written);
  EXPECT_FALSE(fs::exists(folder.path() / "sum.csv"));
  EXPECT_THAT(output.err,
              testing::AllOf(HasSubstr("removed.txt: not removed"), HasSubstr("locked/a.txt: held back"),
                             HasSubstr("held back sum.csv"), Not(HasSubstr("untouched")), Not(HasSubstr("link"))));
}

TEST_P(Commands, KeepTheirOwnLimitsAndTheSandboxs) {
  EXPECT_EQ(shell({.timeout = 20ms}).run({"sleep 20"}).refusal().rule, "time-limit");
  EXPECT_EQ(shell({.max_output_bytes = 5, .keep_partial_output = true}).run({"echo 123456789"})->out, "12345");
  policy.limits.processes = 1;
  EXPECT_EQ(shell().run({"sleep 20; :"}).refusal().rule, "process-limit");
}

}  // namespace
}  // namespace weir::test
