#include "weir/command.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "tests/runtime-guard/mappers/support.hpp"

namespace weir::test {
namespace {

using namespace std::literals;
using testing::ElementsAre;

struct CommandTest : testing::Test {
  ScratchDir scratch;
  std::string secret = scratch.write("secret", "secret");
  Root root{scratch.write("root/-n", "b\na\n").parent_path()};
  Slot value = slot::text("v");
};

TEST_F(CommandTest, AnyBytesArriveAsOneArgumentOrAreRefused) {
  const Command print({"printf", "%s\\0", "first", value, value.after("--k="), "last"});
  for (const std::string& text : awkward_texts(400)) {
    const Result<Output> output = print.run({text});
    ASSERT_EQ(output.ok(), text.find('\0') == text.npos && text.find_first_of("-+@") != 0) << text;
    if (!output) continue;
    ASSERT_EQ(output->out, ("first\0"s + text).append("\0--k="s).append(text).append("\0last\0"s));
  }
}

TEST_F(CommandTest, FillsTypedSlotsByNameOrOrder) {
  const Command list(root, {"ls", slot::flag("all", "-a"), slot::integer("width", -1, 99).or_else(80),
                            slot::mapped("sort", {{"size", "-S"}}).optional(), slot::path("paths").list(2)});
  const std::vector<std::string> paths = {"-n", root.directory() + "/h:x"};
  EXPECT_THAT(list.fill(Untrusted::record({{"paths", paths}, {"all", true}, {"sort", "size"}}))->at(0).arguments,
              ElementsAre("ls", "-a", "80", "-S", "./-n", "./h:x"));
  EXPECT_THAT(list.fill({false, 5, nullptr, "x"})->at(0).arguments, ElementsAre("ls", "5", "x"));
  EXPECT_EQ(rule_of(list.run({false, -1, nullptr, "x"})), "option");
  EXPECT_EQ(list.run({false, 5, nullptr, "../secret"}).refusal().argument, "paths");
  EXPECT_EQ(rule_of(list.run()), "missing");
  EXPECT_EQ(rule_of(list.run({Untrusted::record({{"paths", "x"}})})), "type");
}

TEST_F(CommandTest, RefusesShapesThatRunCode) {
  std::filesystem::create_symlink("/bin/sh", scratch.path() / "plain");
  const std::vector<Shape> shapes = {{"sh", "-c", value},
                                     {"perl", value},
                                     {"env", value},
                                     {(scratch.path() / "plain").string(), "-c", value},
                                     {"git", "-c", value, "log"},
                                     {"git", "fetch", value.after("--upload=")},
                                     {"git", "-C", "x", value},
                                     {"git", "config", "k", value},
                                     {"git", "-c", slot::flag("f", "x=y"), value},
                                     {"tar", "-cI", value},
                                     {"find", ".", "-exec", "echo", value, ";"},
                                     {"sort", slot::one_of("o", {"-r", "--compress-program"}), value}};
  for (std::size_t i = 0; i < shapes.size(); ++i) EXPECT_EQ(rule_on_declaring<Command>(shapes[i]), "runs-code") << i;
  EXPECT_EQ(rule_on_declaring<Command>(Shape{"sh"}, CommandOptions{.input = value}), "runs-code");
  EXPECT_EQ(rule_on_declaring<Command>(root, Shape{"sh", "build.sh"}), "runs-code");
  EXPECT_THROW(Command({"echo", value}) | Command({"sh"}), Refused);
  for (const char* prefix : {"-", "--", "--fo", "-l", "@"}) {
    EXPECT_EQ(rule_on_declaring<Command>(Shape{"ls", value.after(prefix)}), "option") << prefix;
  }
  EXPECT_NO_THROW(Command({"git", "-c", "color.ui=never", "log", value}));
  EXPECT_NO_THROW(Command(root, {"git", "-C", slot::path("p"), "log", value}));
  EXPECT_NO_THROW(Command({"find", ".", "-name", value}));
  EXPECT_NO_THROW(Command({"sh", "-c", slot::one_of("c", {"true", "false"})}));
}

TEST_F(CommandTest, TheProgramSeesOnlyItsRoot) {
  std::filesystem::create_symlink(secret, root.directory() + "/link");
  EXPECT_EQ(Command(root, {"cat", slot::path("p")}).run({"-n"})->out, "b\na\n");
  EXPECT_EQ(Command(root, {"grep", "-R", "secret", "."}).run()->out, "");
  EXPECT_EQ(Command({"cat", value}).run({secret})->out, "");
  EXPECT_EQ(Command({"cat", value}, {.readable = {secret}}).run({secret})->out, "secret");
  EXPECT_FALSE(Command(root, {"touch", slot::path("p")}).run({"new"})->succeeded());
  const Command touch(root, {"touch", slot::path("p")}, {.writes = true});
  EXPECT_TRUE(touch.run({"new"})->succeeded());
  EXPECT_EQ(rule_of(touch.run({".envrc"})), "protected");
  EXPECT_EQ(rule_of(Command(root, {"touch", value}, {.writes = true}).run({".envrc"})), "protected");
}

TEST_F(CommandTest, InheritsNothing) {
  const Descriptor leak(open(secret.c_str(), O_RDONLY));
  EXPECT_EQ(Command({"env"}, {.environment = {"A=1"}}).run()->out, "A=1\n");
  EXPECT_EQ(Command({"ls", "/proc/self/fd"}).run()->out, "0\n1\n2\n3\n");
  EXPECT_EQ(Command({"grep", "-cE", "^Sig(Blk|Ign):.0+$", "/proc/self/status"}).run()->out, "2\n");
}

TEST_F(CommandTest, ReportsHowItEnded) {
  const Output failed = *Command({"sh", "-c", "echo out; echo err >&2; exit 3"}).run();
  EXPECT_EQ(std::tie(failed.status, failed.out, failed.err), std::make_tuple(3, "out\n", "err\n"));
  EXPECT_EQ(Command({"sh", "-c", "kill -9 $$"}).run()->ending, Output::Ending::signalled);
  EXPECT_EQ(rule_of(Command({"sleep", "60"}, {.timeout = 20ms}).run()), "time-limit");
  EXPECT_EQ(rule_of(Command({"yes"}).run()), "output-limit");
  EXPECT_EQ(Command({"yes"}, {.max_output_bytes = 4, .keep_partial_output = true}).run()->out, "y\ny\n");
  EXPECT_EQ(rule_on_declaring<Command>(Shape{"weir-no-such-program"}), "not-found");
}

TEST_F(CommandTest, EndsDescendantsThatLeftTheSession) {
  const std::string detach = "echo $(setsid -f sh -c 'echo $$; exec sleep 60 >&-'); ";
  // The output limit ends a run just as the time limit does, and cannot come before the process id.
  for (const char* rest : {"true", "yes"}) {
    const Output output =
        *Command({"sh", "-c", detach + rest}, {.max_output_bytes = 99, .keep_partial_output = true}).run();
    EXPECT_FALSE(std::filesystem::exists("/proc/" + std::to_string(std::stoi(output.out))));
  }
}

TEST_F(CommandTest, EndsTheTreeWhenTheHostIsKilled) {
  const std::string fifo = scratch.path() / "fifo";
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  const Command hold({"sh", "-c", "setsid sleep 300 >" + fifo + " & wait"}, {.timeout = 300s});
  const pid_t host = fork();
  ASSERT_GE(host, 0);
  if (host == 0) _exit(hold.run().ok() ? 0 : 1);
  const Descriptor held(open(fifo.c_str(), O_RDONLY));
  kill(host, SIGKILL);
  waitpid(host, nullptr, 0);
  pollfd hang_up{held.get(), POLLIN, 0};
  EXPECT_EQ(poll(&hang_up, 1, 120'000), 1);
}

TEST_F(CommandTest, FeedsStdinAndPipelinesFromManyThreads) {
  const Command first = Command({"sort"}, {.input = value}) | Command({"head", "-n", slot::integer("n", 1, 9)});
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 10; ++i) EXPECT_EQ(first.run({"c\n-a\nb\n", 2})->out, "-a\nb\n");
    });
  }
  EXPECT_TRUE((Command({"yes"}) | Command({"head", "-n1"})).run()->succeeded());
  EXPECT_EQ((Command({"false"}) | Command({"cat"})).run()->status, 1);
  EXPECT_EQ(Command({"wc", "-c"}, {.input = value}).run({std::string(1'000'000, 'x')})->out, "1000000\n");
}

}  // namespace
}  // namespace weir::test
