// Where the kernel says no, nothing runs, and the message has the cause and the cure.
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <fstream>

#include "tests/runtime-guard/sandbox/support.hpp"

namespace weir::test {
namespace {

SandboxResult run_on_host_where(const std::function<void()>& change, const std::string& tier = "full") {
  return Process(guard({"sandbox", "--tier", tier, "--", "echo", "ran"}), "", change).finish();
}

void expect_refusal(const SandboxResult& result, const Words& phrases) {
  EXPECT_EQ(result.status, 125);
  EXPECT_EQ(result.out, "");
  for (const std::string& phrase : phrases) EXPECT_THAT(result.err, HasSubstr(phrase));
}

TEST(KernelRefusal, OfNamespacesAsInDocker) {
  const auto docker = [] { refuse_calls({SYS_unshare, SYS_setns, SYS_mount, SYS_keyctl}, EPERM); };
  expect_refusal(run_on_host_where(docker), {"Docker", "seccomp=unconfined", "weaker-without-namespaces"});
  const SandboxResult weaker = run_on_host_where(docker, "weaker-without-namespaces");
  EXPECT_EQ(weaker.out, "ran\n");
  EXPECT_THAT(weaker.err, HasSubstr("lacks: namespaces"));
}

TEST(KernelRefusal, OfRootsOwnMountsIsNoObstacle) {
  const ScratchDir out;
  const SandboxResult result =
      Process(guard({"sandbox", "--out", out.path(), "--", "sh", "-c", "cat /proc/self/uid_map >map.txt"}), "", [] {
        prctl(PR_CAPBSET_DROP, CAP_SYS_ADMIN);
      }).finish();
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(read_file(out.path() / "map.txt"), HasSubstr(geteuid() == 0 ? "65534" : std::to_string(geteuid())));
}

TEST(KernelRefusal, OfNamespacesByTheirLimit) {
  expect_refusal(run_on_host_where([] { refuse_calls({SYS_unshare}, ENOSPC); }), {"user.max_user_namespaces"});
}

TEST(KernelRefusal, OfLandlock) {
  const auto turned_off = [] { refuse_calls({SYS_landlock_create_ruleset}, EOPNOTSUPP); };
  expect_refusal(run_on_host_where(turned_off), {"lsm=", "weaker-without-landlock"});
  expect_refusal(run_on_host_where(turned_off, "weaker-without-namespaces"), {"Landlock"});
  const SandboxResult weaker = run_on_host_where(turned_off, "weaker-without-landlock");
  EXPECT_EQ(weaker.out, "ran\n");
  EXPECT_THAT(weaker.err, HasSubstr("lacks: landlock"));
}

TEST(KernelRefusal, OfAnyLaterStep) {
  for (const unsigned call : {SYS_seccomp, SYS_landlock_restrict_self, SYS_landlock_add_rule, SYS_mount_setattr,
                              SYS_pivot_root, SYS_capset, SYS_close_range, SYS_setsid}) {
    SCOPED_TRACE(call);
    expect_refusal(run_on_host_where([&] { refuse_calls({call}, ENOSYS); }), {"refused (no-sandbox)"});
  }
}

TEST(KernelRefusal, OfAMaskedProc) {
  const auto mask = [] {
    const std::string user = std::to_string(geteuid());
    const std::string group = std::to_string(getegid());
    // In a mount namespace of this child's own.
    if (unshare(geteuid() == 0 ? CLONE_NEWNS : CLONE_NEWNS | CLONE_NEWUSER) < 0) _exit(1);
    if (user != "0") {
      std::ofstream("/proc/self/setgroups") << "deny";
      std::ofstream("/proc/self/uid_map") << user + " " + user + " 1";
      std::ofstream("/proc/self/gid_map") << group + " " + group + " 1";
    }
    if (mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) < 0) _exit(1);
    mount("/dev/null", "/proc/version", nullptr, MS_BIND, nullptr);
  };
  expect_refusal(run_on_host_where(mask), {"masked", "systempaths=unconfined"});
}

TEST(KernelRefusal, OfANamedCgroup) {
  const ScratchDir not_a_cgroup;
  const Sandbox sandbox({.pool = 1, .cgroup = not_a_cgroup.path()});
  EXPECT_THAT(sandbox.prepare().refusal().reason, HasSubstr("memory controller"));
  EXPECT_EQ(sandbox.run({{"true"}}).refusal().rule, "no-sandbox");
}

}  // namespace
}  // namespace weir::test
