#include "runtime-guard/sandbox/helper/init.hpp"

#include <net/if.h>
#include <netinet/in.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/helper/diagnosis.hpp"
#include "runtime-guard/sandbox/helper/kernel.hpp"
#include "runtime-guard/sandbox/helper/watchdog.hpp"

namespace weir::sandbox {
namespace {

/// Keeps the standard streams, which lead nowhere, and the two sockets.
void close_inherited(Sockets sockets) {
  unsigned first = 3;
  for (const unsigned kept : {std::min(sockets.caller, sockets.helper), std::max(sockets.caller, sockets.helper)}) {
    if (first < kept) must(syscall(SYS_close_range, first, kept - 1, 0), "close inherited descriptors");
    first = kept + 1;
  }
  must(syscall(SYS_close_range, first, ~0U, 0), "close inherited descriptors");
}

void enter_namespaces() {
  if (unshare(CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP) < 0) {
    const int error = errno;
    throw Failure(why_no_namespaces(open_path(AT_FDCWD, "/proc").get(), error));
  }
  constexpr std::string_view name = "sandbox";
  must(sethostname(name.data(), name.size()), "name the sandbox");
  must(setdomainname("", 0), "name the sandbox");

  const Descriptor control(must(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), "make a socket"));
  ifreq loopback{};
  std::ranges::copy("lo", loopback.ifr_name);
  loopback.ifr_flags = IFF_UP;
  must(ioctl(control.get(), SIOCSIFFLAGS, &loopback), "start the sandbox's loopback");
}

/// Left alone, one TCP socket's buffers grow to megabytes, and the watchdog counts 256 KiB for each. Returns errno.
int bound_tcp_buffers() {
  const Descriptor settings = open_path(AT_FDCWD, "/proc/sys/net/ipv4");
  for (const char* name : {"tcp_rmem", "tcp_wmem"}) {
    if (write_text(settings.get(), name, "4096 131072 131072") < 0) return errno;
  }
  return 0;
}

void mount_proc() {
  // The kernel insists on the access-time flags of the /proc beneath.
  struct statvfs beneath{};
  statvfs("/proc", &beneath);
  unsigned long flags = MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC;
  if (beneath.f_flag & ST_NODIRATIME) flags |= MS_NODIRATIME;
  if (!(beneath.f_flag & ST_RELATIME)) flags |= beneath.f_flag & ST_NOATIME ? MS_NOATIME : MS_STRICTATIME;
  if (mount("proc", "/proc", "proc", flags, nullptr) < 0) throw Failure(why_no_proc(errno));
  for (const char* secret : {"/proc/cmdline", "/proc/keys"}) {
    if (mount("/dev/null", secret, nullptr, MS_BIND, nullptr) < 0 && errno != ENOENT)
      throw Failure(cannot("mask /proc"));
  }
}

/// The socket lives in the sandbox's network, and the proxy that accepts on it lives in the host's.
void offer_proxy_socket(int caller) {
  const Descriptor listener(must(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "make the proxy's socket"));
  const sockaddr_in address{AF_INET, htons(proxy_port), {htonl(INADDR_LOOPBACK)}, {}};
  must(bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "bind the proxy's socket");
  must(listen(listener.get(), SOMAXCONN), "listen for the proxy");
  send(caller, Report{.kind = Report::listening}, {listener.get()});
}

void serve(const Host& host, Sockets sockets) {
  close_inherited(sockets);
  // The helper maps the user and makes the cgroup meanwhile.
  if (host.has_namespaces()) enter_namespaces();
  const int tcp_error = host.has_namespaces() ? bound_tcp_buffers() : 0;
  std::vector<Descriptor> cgroup;
  const std::optional<Report> go = receive<Report>(sockets.helper, cgroup);
  if (!go) return;
  if (go->kind == Report::failed) throw Failure(go->error);
  cgroup.resize(2);

  if (host.has_namespaces()) {
    must(setresgid(inner_id, inner_id, inner_id), "take the sandbox's group");
    must(setresuid(inner_id, inner_id, inner_id), "take the sandbox's user");
    mount_proc();
    // Only now, since a masked /proc is the likely cause and has the better message.
    errno = tcp_error;
    if (tcp_error != 0) throw Failure(cannot("bound the sandbox's TCP buffers"));
    if (host.settings().proxy) offer_proxy_socket(sockets.caller);
  } else {
    must(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopt the task's orphans");
  }
  must(prctl(PR_SET_DUMPABLE, 0), "hide the watchdog from the task");

  const Workspace workspace(host);
  const std::optional<Task> task = start_task(host, workspace, sockets, cgroup[0].get());
  if (!task) return;
  const Report report = watch(host, workspace, *task, sockets, cgroup[1]);
  const Descriptor output = workspace.output();
  send(sockets.caller, report, output ? std::vector{output.get()} : std::vector<int>{});

  if (host.has_namespaces()) {
    pollfd helper_gone{sockets.helper, 0, 0};
    poll(&helper_gone, 1, courtesy.count());
  } else if (output) {
    // A tmpfs lasts as long as the caller's descriptor, but a folder of the host must wait until the caller is done.
    std::array<pollfd, 2> waits{{{sockets.caller, 0, 0}, {sockets.helper, 0, 0}}};
    TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), -1));
  }
}

}  // namespace

void run_init(const Host& host, Sockets sockets) {
  try {
    try {
      serve(host, sockets);
    } catch (const std::exception& failure) {
      send(sockets.caller, Report{.error = failure.what()});
    }
  } catch (...) {
    // Unwinding further would run the helper's own clean-up in its child.
    _exit(1);
  }
  _exit(0);
}

}  // namespace weir::sandbox
