// Each limit has its own outcome, and a twin that stays just inside it. Every task stops by itself if no limit does.
#include "tests/runtime-guard/sandbox/support.hpp"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
constexpr std::uint64_t mib = 1 << 20;

class Limits : public EveryTier {
 protected:
  SandboxOutcome outcome_of(const Words& command) const {
    const SandboxResult result = run({command});
    if (result.outcome == SandboxOutcome::exited) {
      EXPECT_EQ(result.status, 0) << result.err;
    }
    return result.outcome;
  }

  SandboxLimits& limits = policy.limits;
};
WEIR_IN_EVERY_TIER(Limits);

TEST_P(Limits, WallTimeEndsEveryProcess) {
  limits.wall_time = 100ms;
  limits.cpu_time = 60s;
  const SandboxResult result = run({bash("trap '' TERM; setsid sleep 300 & sleep 300")});
  EXPECT_EQ(result.outcome, SandboxOutcome::wall_time_limit);
  EXPECT_EQ(result.status, 124);
}

TEST_P(Limits, ABackgroundProcessEndsWithTheTask) {
  EXPECT_EQ(output_of(run({bash("(setsid sleep 300 &); echo done")})), "done\n");
}

TEST_P(Limits, CpuTimeIsSummedOverProcesses) {
  limits.cpu_time = 300ms;
  const auto burn = [](const std::string& children, const std::string& prelude = "") {
    return python(prelude + "\nfor _ in range(" + children + R"():
    if os.fork() == 0:
        while time.process_time() < 0.1: pass
        os._exit(0)
    try: os.wait()
    except OSError: pass
)");
  };
  EXPECT_EQ(outcome_of(burn("1")), SandboxOutcome::exited);
  EXPECT_EQ(outcome_of(burn("100")), SandboxOutcome::cpu_limit);
  EXPECT_EQ(outcome_of(burn("100", "import signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN)")),
            SandboxOutcome::cpu_limit);
}

TEST_P(Limits, MemoryIsSummedOverProcesses) {
  limits.memory_bytes = 64 * mib;
  const auto hold = [](const std::string& children, const std::string& seconds) {
    return python("for _ in range(" + children +
                  "):\n    if os.fork() == 0:\n        data = b'x' * (20 << 20); time.sleep(" + seconds +
                  "); os._exit(0)\nos.wait()");
  };
  EXPECT_EQ(outcome_of(hold("2", "0.1")), SandboxOutcome::exited);
  EXPECT_EQ(outcome_of(hold("5", "20")), SandboxOutcome::memory_limit);
}

TEST_P(Limits, MemoryThatIsSharedOrOnlyReservedCountsOnce) {
  limits.memory_bytes = 64 * mib;
  EXPECT_EQ(outcome_of(python(R"(
import mmap, subprocess
reserved = mmap.mmap(-1, 2 << 30, flags=mmap.MAP_PRIVATE)
data = b"x" * (36 << 20)
for _ in range(30): subprocess.run(["true"])
for _ in range(100): mmap.mmap(-1, 4 << 20).close(); time.sleep(0.001)
for _ in range(3):
    if os.fork() == 0: time.sleep(0.1); os._exit(0)
os.wait()
)")),
            SandboxOutcome::exited);
}

TEST_P(Limits, MemoryCannotHideFromTheLimit) {
  limits.memory_bytes = 64 * mib;
  // Pages of a shared mapping that are no longer resident in any process.
  EXPECT_EQ(outcome_of(python(R"(
import mmap
kept = []
for _ in range(16):
    kept.append(mmap.mmap(-1, 8 << 20)); kept[-1].write(b"x" * (8 << 20)); kept[-1].madvise(mmap.MADV_DONTNEED)
time.sleep(20)
)")),
            SandboxOutcome::memory_limit);
  // A process whose first thread has ended shows no memory of its own.
  EXPECT_EQ(outcome_of(python(R"(
import ctypes, _thread
def hold(): time.sleep(0.05); data = b"x" * (128 << 20); time.sleep(20); os._exit(0)
_thread.start_new_thread(hold, ())
ctypes.CDLL(None).pthread_exit(0)
)")),
            SandboxOutcome::memory_limit);
  if (!has_namespaces()) return;
  EXPECT_EQ(outcome_of(bash("head -c 128M /dev/zero >/dev/shm/file; sleep 20")), SandboxOutcome::memory_limit);
  EXPECT_EQ(outcome_of(python(R"(
pairs = [socket.socketpair() for _ in range(1000)]
for sender, _ in pairs: sender.send(b"x" * 150000, socket.MSG_DONTWAIT)
time.sleep(20)
)")),
            SandboxOutcome::memory_limit);
}

TEST_P(Limits, TcpBuffersCountAsMemory) {
  if (!has_namespaces()) return SUCCEED() << "this tier makes no sockets";
  limits.memory_bytes = 64 << 20;
  const auto filling = [](const std::string& connections, const std::string& seconds) {
    return python(R"(
import socket
listener, ends, held = socket.create_server(("127.0.0.1", 0)), [], 0
for _ in range()" +
                  connections + R"():
    ends += socket.create_connection(listener.getsockname()), listener.accept()[0]
    for end in ends[-2:]:
        try:
            while True: held += end.send(bytes(65536), socket.MSG_DONTWAIT)
        except BlockingIOError: pass
print(held // len(ends) <= 300_000)
time.sleep()" + seconds +
                  ")");
  };
  EXPECT_EQ(output_of(run({filling("20", "0.1")})), "True\n");
  EXPECT_EQ(outcome_of(filling("200", "20")), SandboxOutcome::memory_limit);
}

TEST_P(Limits, ProcessesAndThreadsAreCounted) {
  limits.processes = 10;
  const auto forks = [](const std::string& count, const std::string& seconds) {
    return python("for made in range(" + count + R"():
    try:
        if os.fork() == 0: time.sleep(20); os._exit(0)
    except OSError: break
    print(made + 1)
time.sleep()" + seconds +
                  ")");
  };
  EXPECT_EQ(outcome_of(forks("9", "0.05")), SandboxOutcome::exited);
  EXPECT_EQ(outcome_of(forks("10", "0")), SandboxOutcome::process_limit);
  const std::string leave_together =
      "r, w = os.pipe()\nfor _ in range(10):\n    if os.fork() == 0: os.close(w); os.read(r, 1); break\nos._exit(0)";
  EXPECT_EQ(outcome_of(python(leave_together)), SandboxOutcome::process_limit);
  const SandboxResult storm = run({forks("60", "20")});
  EXPECT_EQ(storm.outcome, SandboxOutcome::process_limit);
  if (has_namespaces()) {
    EXPECT_THAT(storm.out, Not(HasSubstr("11\n")));
  }
  EXPECT_EQ(
      outcome_of(python("import _thread\ntry:\n    for _ in range(60): _thread.start_new_thread(time.sleep, (20,))\n"
                        "finally: time.sleep(20)")),
      SandboxOutcome::process_limit);
  EXPECT_EQ(outcome_of(bash("for i in {1..60}; do /bin/true; done")), SandboxOutcome::exited);
}

TEST_P(Limits, FileSize) {
  limits.file_bytes = mib;
  EXPECT_EQ(outcome_of(bash("head -c 1M /dev/zero >file")), SandboxOutcome::exited);
  EXPECT_EQ(outcome_of(bash("head -c 2M /dev/zero >$HOME/file; true")), SandboxOutcome::file_size_limit);
  EXPECT_EQ(outcome_of(python("attempt(lambda: open('file', 'wb').write(bytes(2 << 20)))")),
            SandboxOutcome::file_size_limit);
  EXPECT_EQ(outcome_of({"truncate", "-s", "1G", "sparse"}), SandboxOutcome::file_size_limit);
}

TEST_P(Limits, FileCount) {
  limits.files = 20;
  const ScratchDir shown;
  policy.read_only = {shown.write("deep/file", "")};
  EXPECT_EQ(outcome_of(bash("touch {1..10} $HOME/{1..10}")), SandboxOutcome::exited);
  EXPECT_EQ(outcome_of(bash("touch {1..10} $HOME/{1..11}")), SandboxOutcome::file_count_limit);
  EXPECT_EQ(outcome_of(bash("mkdir {1..500}")), SandboxOutcome::file_count_limit);
}

TEST_P(Limits, Disk) {
  limits.disk_bytes = 4 * mib;
  EXPECT_EQ(outcome_of(bash("head -c 2M /dev/zero | tee a >$HOME/b")), SandboxOutcome::exited);
  EXPECT_EQ(outcome_of(bash("head -c 3M /dev/zero | tee a >$HOME/b")), SandboxOutcome::disk_limit);
}

TEST_P(Limits, Output) {
  limits.output_bytes = 100'000;
  EXPECT_EQ(output_of(run({bash("yes | head -c 100000")})).size(), 100'000);
  const SandboxResult result = run({bash("yes | head -c 60000 >&2; yes | head -c 100M; sleep 20")});
  EXPECT_EQ(result.outcome, SandboxOutcome::output_limit);
  EXPECT_EQ(result.out.size() + result.err.size(), 100'000);
}

TEST(Policy, RefusesWhatMakesNoSense) {
  EXPECT_THROW(Sandbox({.limits = {.wall_time = 0s}}), Refused);
  EXPECT_THROW(Sandbox({.limits = {.wall_time = -1s}}), Refused);
  EXPECT_THROW(Sandbox({.limits = {.memory_bytes = 512}}), Refused);
  EXPECT_THROW(Sandbox({.limits = {.processes = 0}}), Refused);
  EXPECT_THROW(Sandbox({.limits = {.disk_bytes = ~0ULL}}), Refused);
  for (const char* path : {"/", "/proc/self", "/tmp/", "/usr/../dev", "/no/such/folder"}) {
    EXPECT_THROW(Sandbox({.read_only = {path}}), Refused) << path;
  }
}

}  // namespace
}  // namespace weir::test
