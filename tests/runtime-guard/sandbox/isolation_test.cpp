// What a task cannot reach. Each target is one that the test makes, and each attempt has a twin that succeeds.
#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <csignal>

#include "tests/runtime-guard/sandbox/support.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;

class Isolation : public EveryTier {
 protected:
  // Open to all, so that it is never the file's mode that stops the task.
  Isolation() { fs::permissions(host.path(), fs::perms::all); }

  fs::path canary() const {
    fs::path file = host.write("canary", "bird");
    chmod(file.c_str(), 0666);
    return file;
  }

  ScratchDir host;
  ScratchDir input;
};
WEIR_IN_EVERY_TIER(Isolation);

TEST_P(Isolation, ReadsNoHostFileUnlessShown) {
  const std::string file = canary();
  fs::create_symlink(file, input.path() / "link");
  const SandboxTask task{.command = bash("for f in " + file + " $IN/link $IN/../../../.." + file + " /proc/self/root" +
                                         file + "; do cat $f || printf -; done"),
                         .in = input.path()};
  EXPECT_EQ(run(task).out, "----");
  policy.read_only = {host.path()};
  EXPECT_EQ(run(task).out, "birdbirdbirdbird");
}

TEST_P(Isolation, ChangesNothingThatItIsShown) {
  const std::string file = canary();
  input.write("data", "kept");
  policy.read_only = {host.path()};
  const std::string attempts = R"(
for path in (os.environ.get("WEIR_IN", "/in") + "/data", sys.stdin.read(), "own"):
    if path == "own": open(path, "w").close()
    done = 0
    for change in (lambda: open(path, "a").write("x"), lambda: os.open(path, os.O_RDWR | os.O_TRUNC),
                   lambda: os.mkdir(path + ".d"), lambda: os.rename(path, path + "2") or os.rename(path + "2", path),
                   lambda: os.truncate(path, 0), lambda: os.open(path, os.O_RDONLY | os.O_TRUNC), lambda: os.unlink(path)):
        try: change(); done += 1
        except OSError: pass
    print(done)
)";
  EXPECT_EQ(output_of(run({.command = python(attempts), .input = file, .in = input.path()})),
            has_namespaces() ? "0\n0\n7\n" : "0\n0\n5\n");
  EXPECT_EQ(read_file(input.path() / "data"), "kept");
  EXPECT_EQ(read_file(file), "bird");
}

TEST_P(Isolation, ReadsAnInputThatOnlyItsOwnerMay) {
  chmod(input.write("deep/private", "mine").c_str(), 0600);
  EXPECT_EQ(output_of(run({.command = bash("cat $IN/deep/private"), .in = input.path()})), "mine");
}

TEST_P(Isolation, InheritsNoEnvironmentOrDescriptor) {
  setenv("WEIR_TEST_CANARY", "bird", 1);
  const Descriptor leaked(fcntl(Descriptor(open(canary().c_str(), O_RDONLY)).get(), F_DUPFD, 100));
  const Words look = python(R"(
print(os.environ.get("WEIR_TEST_CANARY"))
def is_open(fd):
    try: return bool(os.fstat(fd))
    except OSError: return False
print([fd for fd in range(3, 1024) if is_open(fd)])
)");
  EXPECT_EQ(output_of(run({look})), "None\n[]\n");
  EXPECT_THAT(Process(look).finish().out, testing::ContainsRegex("bird\n.*100"));
  EXPECT_EQ(output_of(run({.command = look, .environment = {"WEIR_TEST_CANARY=given"}})), "given\n[]\n");
  unsetenv("WEIR_TEST_CANARY");
}

TEST_P(Isolation, CannotUndoTheLimitThatKeepsDumpsFromTheHost) {
  const Words lower = python(R"(
import resource
before = resource.getrlimit(resource.RLIMIT_CORE)
for limit in (resource.RLIMIT_CORE, resource.RLIMIT_MSGQUEUE): resource.setrlimit(limit, (0, 0))
try: resource.prlimit(0, resource.RLIMIT_CORE, (0, 0))
except PermissionError: pass
print(resource.getrlimit(resource.RLIMIT_CORE) == before, resource.getrlimit(resource.RLIMIT_MSGQUEUE))
)");
  EXPECT_EQ(output_of(run({lower})), "True (0, 0)\n");
}

TEST_P(Isolation, ReachesNoHostSocket) {
  int port = 0;
  const std::string abstract = "weir-test-" + std::to_string(getpid());
  const std::array listeners = {listen_on_loopback(port), listen_on_path("@" + abstract),
                                listen_on_path(host.path() / "socket"), listen_on_path(input.path() / "socket")};
  const Words connect = python(R"(
port, abstract, path, inner = sys.stdin.read().split()
attempt(lambda: socket.socket().connect(("127.0.0.1", int(port))))
for name in ("\0" + abstract, path, os.environ.get("WEIR_IN", inner) + "/socket"):
    attempt(lambda: socket.socket(socket.AF_UNIX).connect(name))
)");
  const std::string targets = std::to_string(port) + " " + abstract + " " + (host.path() / "socket").string() + " ";
  EXPECT_EQ(Process(connect, targets + input.path().string()).finish().out, "ok\nok\nok\nok\n");
  policy.read_only = {host.path()};
  for (const int abi : {1, 5, 8, 9}) {
    policy.newest_landlock_abi = abi;
    EXPECT_THAT(output_of(run({.command = connect, .input = targets + "/in", .in = input.path()})),
                testing::MatchesRegex("(E[A-Z]+\n){4}"))
        << "Landlock ABI " << abi;
  }
}

TEST_P(Isolation, HasNoTerminal) {
  EXPECT_EQ(output_of(run({python("print(os.isatty(0), os.isatty(1), os.getsid(0) == os.getpid())\n"
                                  "try: open('/dev/tty')\nexcept OSError: print('none')")})),
            "False False True\nnone\n");
}

TEST_P(Isolation, CannotSignalAHostProcess) {
  Process bystander({"/bin/sleep", "600"});
  const Words signal = python("attempt(lambda: os.kill(" + std::to_string(bystander.pid()) + ", 0))");
  EXPECT_EQ(Process(signal).finish().out, "ok\n");
  const SandboxResult result = run({signal});
  if (std::ranges::count(result.lacked, "signal-isolation") == 0) {
    EXPECT_THAT(result.out, testing::StartsWith("E"));
  }
  kill(bystander.pid(), SIGKILL);
  bystander.finish();
}

TEST(WithoutNamespaces, RefusesThePlainestSignalsOnAnOlderKernel) {
  const Sandbox sandbox({.tier = SandboxTier::weaker_without_namespaces, .newest_landlock_abi = 5});
  const SandboxResult result =
      sandbox.run({python("for pid in (-1, os.getppid(), os.getpid()): attempt(lambda: os.kill(pid, 0))")}).value();
  EXPECT_EQ(result.out, "EPERM\nEPERM\nok\n");
  EXPECT_THAT(result.lacked, testing::Contains("signal-isolation"));
}

TEST_P(Isolation, SeesNothingOfAnEarlierTask) {
  policy.pool = 2;
  const Sandbox sandbox(policy);
  for (int task = 0; task < 4; ++task) {
    EXPECT_EQ(output_of(sandbox.run({bash("ls -A . $HOME | wc -w; touch left $HOME/left")}).value()), "2\n");
  }
}

TEST_P(Isolation, RefusesCallsOutsideTheAllowList) {
  // With these arguments the kernel itself would succeed, or answer EINVAL, EFAULT or EBADF.
  const std::vector<std::vector<long>> calls = {{SYS_unshare, 0},
                                                {SYS_setns, -1, 0},
                                                {SYS_clone, CLONE_NEWUSER | CLONE_FS},
                                                {SYS_clone3, 0, 0},
                                                {SYS_ptrace, -1, -1},
                                                {SYS_process_vm_readv, 0, 0, 0, 0, 0, 1},
                                                {SYS_pidfd_getfd, -1, 0, 0},
                                                {SYS_keyctl, -1},
                                                {SYS_add_key, 0, 0},
                                                {SYS_memfd_create, 0, 0},
                                                {SYS_mount, 0, 0, 0, 0, 0},
                                                {SYS_umount2, 0, -1},
                                                {SYS_chroot, 0},
                                                {SYS_open_tree, -1, 0, -1},
                                                {SYS_openat2, -1, 0, 0, 0},
                                                {SYS_vmsplice, -1, 0, 0, 0}};
  std::string code = "import ctypes\nlibc = ctypes.CDLL(None, use_errno=True)\n";
  for (const std::vector<long>& call : calls) {
    code += "r = libc.syscall(";
    for (const long number : call) code += "ctypes.c_long(" + std::to_string(number) + "), ";
    code += "); print(int(r < 0 and ctypes.get_errno() in (errno.EPERM, errno.ENOSYS)), end='')\n";
  }
  EXPECT_EQ(output_of(run({python(code)})), std::string(calls.size(), '1'));
  EXPECT_EQ(Process(python(code)).finish().out, std::string(calls.size(), '0'));
}

#ifdef __x86_64__
TEST_P(Isolation, EndsATaskThatCallsAsAnotherArchitecture) {
  // getpid through the 32-bit entry.
  const SandboxResult result = run({python(R"(
import ctypes, mmap
page = mmap.mmap(-1, 4096, flags=mmap.MAP_PRIVATE, prot=7)
page.write(bytes.fromhex("b814000000cd80c3"))
ctypes.CFUNCTYPE(ctypes.c_int)(ctypes.addressof(ctypes.c_char.from_buffer(page)))()
)")});
  // A kernel without that entry raises SIGSEGV instead.
  if (result.status != 128 + SIGSEGV) {
    EXPECT_EQ(result.outcome, SandboxOutcome::violation);
  }
}
#endif

TEST_P(Isolation, NamesWhatItsTierLacks) {
  const SandboxResult result = run({{"true"}});
  EXPECT_EQ(result.lacked.empty(), GetParam() == SandboxTier::full);
  EXPECT_EQ(std::ranges::count(result.lacked, "namespaces"), has_namespaces() ? 0 : 1);
  EXPECT_EQ(std::ranges::count(result.lacked, "landlock"), result.landlock_abi == 0 ? 1 : 0);
}

TEST(FullTier, HasNoPrivilege) {
  const std::string status = output_of(Sandbox().run({{"cat", "/proc/self/status"}}).value());
  for (const std::string set : {"Inh", "Prm", "Eff", "Bnd", "Amb"}) {
    EXPECT_THAT(status, HasSubstr("Cap" + set + ":\t0000000000000000"));
  }
  EXPECT_THAT(status, HasSubstr("NoNewPrivs:\t1\nSeccomp:\t2"));
  EXPECT_THAT(status, HasSubstr("SigBlk:\t0000000000000000"));
  const std::string user = geteuid() == 0 ? "65534" : std::to_string(geteuid());
  EXPECT_THAT(output_of(Sandbox().run({{"cat", "/proc/self/uid_map"}}).value()),
              testing::MatchesRegex(" +1000 +" + user + " +1\n"));
}

TEST(FullTier, HasEveryNamespaceOfItsOwn) {
  for (const std::string kind : {"user", "mnt", "pid", "net", "ipc", "uts", "cgroup"}) {
    const std::string link = "/proc/self/ns/" + kind;
    EXPECT_NE(output_of(Sandbox().run({{"readlink", "-n", link}}).value()), fs::read_symlink(link));
  }
}

TEST(FullTier, ShowsOnlyTheBase) {
  const Sandbox sandbox;
  EXPECT_THAT(output_of(sandbox.run({bash("echo $(ls / | grep -v lib)")}).value()),
              "bin dev etc in out proc sbin tmp usr var\n");
  EXPECT_EQ(output_of(sandbox.run({bash("echo $(ls /dev)")}).value()),
            "fd full null random shm stderr stdin stdout urandom zero\n");
  EXPECT_EQ(
      output_of(
          sandbox.run({bash("find /in /usr/src /usr/local/etc -mindepth 1; cat /proc/cmdline; echo /proc/[0-9]*")})
              .value()),
      "/proc/1 /proc/2\n");
  EXPECT_THAT(output_of(sandbox.run({{"ls", "/etc", "/etc/ssl"}}).value()),
              Not(testing::ContainsRegex("shadow|ssh|private|machine-id|resolv|npmrc|pip")));
}

TEST(FullTier, CannotTouchItsWatchdog) {
  EXPECT_THAT(output_of(Sandbox()
                            .run({python(R"(
import resource
attempt(lambda: open("/proc/1/environ").read())
attempt(lambda: os.readlink("/proc/1/fd/3"))
attempt(lambda: os.kill(1, 19))
attempt(lambda: os.setpriority(os.PRIO_PROCESS, 1, 19))
attempt(lambda: resource.prlimit(1, resource.RLIMIT_NOFILE, (0, 0)))
attempt(lambda: open("/proc/self/oom_score_adj", "w"))
)")})
                            .value()),
              testing::MatchesRegex("E[A-Z]+\nE[A-Z]+\n(ok|EPERM)\n(E[A-Z]+\n){3}"));
}

TEST(FullTier, CannotWriteToAFifoInItsInput) {
  const ScratchDir input;
  ASSERT_EQ(mkfifo((input.path() / "fifo").c_str(), 0666), 0);
  const SandboxTask task{.command = python("attempt(lambda: os.open('/in/fifo', os.O_RDWR))"), .in = input.path()};
  EXPECT_EQ(Sandbox().run(task)->out, "EACCES\n");
  const SandboxResult weaker = Sandbox({.tier = SandboxTier::weaker_without_landlock}).run(task).value();
  EXPECT_EQ(weaker.out, "ok\n");
  EXPECT_THAT(weaker.lacked, testing::Contains("fifo-isolation"));
}

}  // namespace
}  // namespace weir::test
