#include <sys/syscall.h>

#include "runtime-guard/cli/options.hpp"
#include "tests/runtime-guard/sandbox/support.hpp"

namespace weir::test {
namespace {

SandboxResult run(const Words& arguments, std::string_view input = "") {
  return Process(guard(arguments), input).finish();
}

TEST(Guard, ListsItsSubcommands) {
  EXPECT_THAT(run({"--help"}).out, testing::ContainsRegex("sandbox .*doctor "));
  EXPECT_THAT(run({"sandbox", "--help"}).out, HasSubstr("--timeout SECONDS"));
  EXPECT_THAT(run({"--version"}).out, testing::StartsWith("weir-guard "));
  EXPECT_EQ(run({}).status, 2);
  EXPECT_THAT(run({"sandbax"}).err, HasSubstr("unknown subcommand 'sandbax'"));
}

TEST(SandboxCommand, PassesOnStreamsFilesAndStatus) {
  const ScratchDir host;
  host.write("in/a.txt", "file ");
  const SandboxResult result = run({"sandbox", "--in", host.path() / "in", "--out", host.path() / "out", "--env", "A=b",
                                    "--", "sh", "-c", "cat /in/a.txt - | tee /out/b.txt; echo $A >&2; exit 9"},
                                   "stdin");
  EXPECT_EQ(result.status, 9);
  EXPECT_EQ(result.out, "file stdin");
  EXPECT_EQ(result.err, "b\n");
  EXPECT_EQ(read_file(host.path() / "out/b.txt"), "file stdin");
  EXPECT_EQ(run({"sandbox", "echo", "--timeout"}).out, "--timeout\n");
}

TEST(SandboxCommand, SaysWhatEndedTheTaskOrWasHeldBack) {
  const SandboxResult late = run({"sandbox", "--timeout", "0.05", "--cpu=9", "--", "sleep", "20"});
  EXPECT_EQ(late.status, 124);
  EXPECT_THAT(late.err, testing::ContainsRegex("wall-time-limit.*--timeout"));
  const SandboxResult crowded = run({"sandbox", "--processes", "2", "--", "sh", "-c", "sleep 20 & sleep 20; :"});
  EXPECT_EQ(crowded.status, 137);
  EXPECT_THAT(crowded.err, HasSubstr("--processes"));
  EXPECT_EQ(run({"sandbox", "--", "no-such-program"}).status, 127);

  const ScratchDir out;
  const SandboxResult linked = run({"sandbox", "--out", out.path(), "--", "ln", "-s", "/etc/passwd", "link"});
  EXPECT_EQ(linked.status, 0);
  EXPECT_THAT(linked.err, HasSubstr("held back link"));
  EXPECT_THAT(run({"sandbox", "--", "touch", "file"}).err, HasSubstr("--out DIR"));
}

TEST(SandboxCommand, WorksWithClosedStreams) {
  const auto close_two = [] { close(STDIN_FILENO), close(STDERR_FILENO); };
  EXPECT_EQ(Process(guard({"sandbox", "--", "sh", "-c", "cat; echo a >&2; echo b"}), "", close_two).finish().out,
            "b\n");
}

TEST(SandboxCommand, RefusesBadOptions) {
  const std::vector<std::pair<Words, std::string>> cases = {{{"--memory", "lots"}, "--memory 'lots' is not a size"},
                                                            {{"--memory", "512"}, "4 MiB"},
                                                            {{"--timeout", "-1"}, "positive number of seconds"},
                                                            {{"--timeout", "nan"}, "positive number of seconds"},
                                                            {{"--processes", "1.5"}, "not a whole number"},
                                                            {{"--processes", "0"}, "from 1"},
                                                            {{"--tier", "none"}, "weaker-without-landlock"},
                                                            {{"--allow-hazard", "all"}, "executable"},
                                                            {{"--in", "/no/such/folder"}, "No such file"},
                                                            {{"--out", ""}, "is empty"},
                                                            {{"--network"}, "unknown option --network"}};
  for (auto [words, message] : cases) {
    words.insert(words.begin(), "sandbox");
    words.insert(words.end(), {"--", "echo", "ran"});
    const SandboxResult result = run(words);
    EXPECT_EQ(result.status, 125) << message;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_THAT(run({"sandbox", "--"}).err, HasSubstr("no command"));
  EXPECT_THAT(run({"sandbox", "--in"}).err, HasSubstr("--in needs a value"));
}

TEST(Sizes, AreReadAsPeopleTypeThem) {
  for (const char* size : {"1572864", "1536k", "1536KB", "1.5M", "1.5mb", "1.5MiB", "1.5Mi", "1.5 MB", "1572864B"}) {
    EXPECT_EQ(cli::parse_size(size), 1536 * 1024) << size;
  }
  for (const char* size : {"M", "-1M", "1e3", "1,5M", "1X", "inf", "99999999999T", "1MM"}) {
    EXPECT_THROW(cli::parse_size(size), cli::UsageError) << size;
  }
}

/// Prints a Python expression of the JSON report `r`.
std::string ask(const std::string& report, const std::string& expression) {
  return Process(python("import json; r = json.load(sys.stdin); print(" + expression + ", end='')"), report)
      .finish()
      .out;
}

TEST(Doctor, PassesEveryProbeAndLeavesNoFile) {
  const ScratchDir temporary;
  std::filesystem::permissions(temporary.path(), std::filesystem::perms::all);
  const SandboxResult result = Process(guard({"doctor", "--format", "json"}), "", [&] {
                                 setenv("TMPDIR", temporary.path().c_str(), 1);
                               }).finish();
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_EQ(
      ask(result.out, "r['schema_version'], r['ok'], r['sandbox']['lacked'], [q['verdict'] for q in r['questions']]"),
      "1 True [] ['pass', 'pass', 'pass']");
  EXPECT_EQ(ask(result.out, "*sorted({p['category'] for p in r['probes'] if p['verdict'] == 'pass'})"),
            "escape fork limit network output package secret socket traversal");
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
}

TEST(Doctor, ExaminesAWeakerTierAndSaysWhatItLacks) {
  const SandboxResult result = run({"doctor", "--tier", "weaker-without-namespaces"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("This tier lacks namespaces."));
}

TEST(Doctor, FailsWhenProtectionsOnlySeemToWork) {
  // The calls report success and do nothing.
  const auto hollow = [] { refuse_calls({SYS_seccomp, SYS_landlock_restrict_self}, 0); };
  const SandboxResult result = Process(guard({"doctor", "--format=json"}), "", hollow).finish();
  EXPECT_EQ(result.status, 1) << result.out << result.err;
  EXPECT_EQ(ask(result.out,
                "r['ok'], [p['verdict'] for p in r['probes'] if p['id'] in ('socket-in-input', 'escape-clone3')]"),
            "False ['fail', 'fail']");
}

TEST(Doctor, ReportsAHostThatMakesNoSandbox) {
  const SandboxResult result =
      Process(guard({"doctor", "--format", "json"}), "", [] { refuse_calls({SYS_unshare}, EPERM); }).finish();
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(ask(result.out, "r['ok'], r['sandbox']['available'], 'Docker' in r['sandbox']['refusal'], r['probes']"),
            "False False True []");
}

}  // namespace
}  // namespace weir::test
