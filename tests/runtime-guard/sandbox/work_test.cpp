// Real programs run, and their streams and statuses arrive whole.
#include <fcntl.h>

#include <csignal>
#include <thread>

#include "tests/runtime-guard/sandbox/support.hpp"

namespace weir::test {
namespace {

class Work : public EveryTier {};
WEIR_IN_EVERY_TIER(Work);

TEST_P(Work, PassesOnStatusAndStreams) {
  const SandboxResult result =
      run({.command = bash("cat /dev/stdin >/dev/stdout; echo b >/dev/stderr; exit 7"), .input = "a"});
  EXPECT_EQ(result.outcome, SandboxOutcome::exited);
  EXPECT_EQ(result.status, 7);
  EXPECT_EQ(result.out, "a");
  EXPECT_EQ(result.err, "b\n");

  const SandboxResult killed = run({bash("kill -SEGV $$")});
  EXPECT_EQ(killed.outcome, SandboxOutcome::signalled);
  EXPECT_EQ(killed.status, 128 + SIGSEGV);
  EXPECT_EQ(run({{"no-such-program"}}).outcome, SandboxOutcome::not_found);
  EXPECT_EQ(run({{"/etc/passwd"}}).outcome, SandboxOutcome::not_executable);
}

TEST_P(Work, CarriesLargeInputWhetherReadOrNot) {
  std::string text;
  while (text.size() < 3'000'000) text += std::to_string(text.size()) + "\n";
  EXPECT_TRUE(output_of(run({.command = {"cat"}, .input = text})) == text);
  EXPECT_EQ(output_of(run({.command = {"head", "-n1"}, .input = text})), "0\n");
  Words many(10, std::string(100'000, 'x'));
  many.insert(many.begin(), {"/bin/sh", "-c", "echo $# ${#9}", "name"});
  EXPECT_EQ(output_of(run({many})), "10 100000\n");
}

TEST_P(Work, RunsPythonWithThreadsAndSubprocesses) {
  EXPECT_EQ(output_of(run({{"/usr/bin/python3", "-c", R"(
import asyncio, concurrent.futures, sqlite3, subprocess, tempfile
with concurrent.futures.ThreadPoolExecutor(8) as pool:
    print(sum(pool.map(lambda n: int(subprocess.check_output(["expr", str(n), "+", "1"])), range(16))))
with tempfile.TemporaryDirectory() as folder:
    print(sqlite3.connect(folder + "/db").execute("create table t as select 1").connection.execute("select * from t").fetchone())
try: subprocess.run(["sleep", "20"], timeout=0.01)
except subprocess.TimeoutExpired: print(asyncio.run(asyncio.sleep(0, "ended")))
)"}})),
            "136\n(1,)\nended\n");
}

TEST_P(Work, RunsNode) {
  EXPECT_EQ(output_of(run({{"node", "-e", R"js(
const {Worker} = require("worker_threads");
require("fs").promises.writeFile("file", "from node").then(() => {
  console.log(require("child_process").execSync("cat file").toString());
  new Worker("require('worker_threads').parentPort.postMessage('worker')", {eval: true}).on("message", console.log);
});
)js"}})),
            "from node\nworker\n");
}

TEST_P(Work, RunsGitMakeAndACompiler) {
  const ScratchDir input;
  input.write("main.cpp",
              "#include <cstdio>\nint main() { try { throw 42; } catch (int n) { std::printf(\"%d\\n\", n); } }");
  input.write("Makefile", "main: main.cpp\n\t@g++ $< -o $@\n");
  EXPECT_EQ(output_of(run({.command = bash(R"(set -e; cd; cp $IN/* .
git init -q -b main; git add .; git -c user.name=a -c user.email=a@example.org commit -qm first
git clone -q . copy; cd copy; git log --format=%s; make -sj2; ./main)"),
                           .in = input.path()})),
            "first\n42\n");
}

TEST_P(Work, RunsAProgramOfTheHostWithoutShowingItsFolder) {
  const ScratchDir folder;
  const std::string beside = folder.write("beside", "hidden");
  std::filesystem::copy_file("/bin/cat", folder.path() / "tool");
  const SandboxResult result =
      run({.command = {"tool", "-", beside}, .input = "ran", .host_program = folder.path() / "tool"});
  EXPECT_EQ(result.out, "ran");
  EXPECT_EQ(result.status, 1);
}

TEST_P(Work, GivesEachOfManyCallersItsOwnInputOrItsOwnRefusal) {
  policy.pool = 3;
  const Sandbox sandbox(policy);
  std::vector<std::jthread> callers(6);
  for (std::size_t caller = 0; caller < callers.size(); ++caller) {
    callers[caller] = std::jthread([&, name = std::to_string(caller)] {
      const ScratchDir input;
      input.write("name", name);
      for (int round = 0; round < 10; ++round) {
        const SandboxTask task{.command = bash("cat $IN/name || printf none"), .in = round % 2 ? input.path() : ""};
        EXPECT_EQ(sandbox.run(task)->out, round % 2 ? name : "none");
      }
      if (!has_namespaces()) return;
      const Descriptor gone(open(input.write("gone/file", "").parent_path().c_str(), O_PATH | O_CLOEXEC));
      std::filesystem::remove_all(input.path() / "gone");
      const auto result = sandbox.run({.command = {"true"}, .in = "/proc/self/fd/" + std::to_string(gone.get())});
      ASSERT_FALSE(result);
      EXPECT_THAT(result.refusal().reason, HasSubstr("share a folder"));
    });
  }
}

TEST(DefaultTier, HasALoopbackAndSocketsOfItsOwn) {
  EXPECT_EQ(output_of(Sandbox()
                          .run({{"/usr/bin/python3", "-c", R"(
import multiprocessing, socket
with multiprocessing.Pool(2) as pool, multiprocessing.Manager() as manager:
    print(manager.list(pool.map(abs, [-1, -2])))
server = socket.create_server(("localhost", 0))
socket.create_connection(server.getsockname()).send(b"hello")
print(server.accept()[0].recv(5), socket.if_nameindex())
)"}})
                          .value()),
            "[1, 2]\nb'hello' [(1, 'lo')]\n");
}

TEST(DefaultTier, ServesManyThreadsOfALargeHostAtOnce) {
  const std::vector<char> ballast(256 << 20, 'x');
  const Sandbox sandbox({.pool = 4});
  std::vector<std::jthread> threads(32);
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    threads[thread] = std::jthread([&, thread] {
      const ScratchDir input;
      for (int task = 0; task < 8; ++task) {
        const std::string mark = std::to_string(thread) + "." + std::to_string(task);
        input.write("mark", mark);
        EXPECT_EQ(
            output_of(sandbox.run({.command = {"cat", "/in/mark", "-"}, .input = mark, .in = input.path()}).value()),
            mark + mark);
      }
    });
  }
}

TEST(DefaultTier, RefusesATaskThatCannotBeStarted) {
  const Sandbox sandbox;
  EXPECT_EQ(sandbox.run({}).refusal().argument, "command");
  EXPECT_EQ(sandbox.run({{"echo", std::string("a\0b", 3)}}).refusal().reason, "holds a NUL byte");
  EXPECT_THAT(sandbox.run({{"echo", std::string(1 << 20, 'x')}}).refusal().reason, HasSubstr("stdin"));
  EXPECT_EQ(sandbox.run({.command = {"true"}, .environment = {"NAME"}}).refusal().argument, "environment");
  EXPECT_EQ(sandbox.run({.command = {"true"}, .in = "/no/such/folder"}).refusal().message(),
            "argument 'in' refused (bad-task): cannot be opened: No such file or directory");
}

}  // namespace
}  // namespace weir::test
