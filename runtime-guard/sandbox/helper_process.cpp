#include "runtime-guard/sandbox/helper_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>

#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/wire.hpp"

extern "C" [[gnu::weak]] const char weir_helper_dir[];

namespace weir::sandbox {

std::string find_helper(const std::string& name) {
  std::string own = link_target(AT_FDCWD, "/proc/self/exe");
  own.resize(own.empty() ? 0 : own.rfind('/'));
  struct stat self{};
  stat("/proc/self/exe", &self);

  for (std::string path : {own, own + "/" WEIR_HELPERS_FROM_BIN, own + "/../libexec/weir",
                           std::string(weir_helper_dir ? weir_helper_dir : ""), std::string(WEIR_HELPERS_INSTALLED),
                           std::string("/usr/libexec/weir")}) {
    struct stat found{};
    if (path.empty() || stat(path.append("/").append(name).c_str(), &found) < 0 || !S_ISREG(found.st_mode)) continue;
    // Anyone could make a build folder in /tmp again. Trust only those who could replace this program anyway.
    if (found.st_uid == 0 || found.st_uid == self.st_uid || found.st_uid == geteuid()) return path;
  }
  throw Failure("Weir's program " + name + " is missing. Install Weir, or put the program beside this one");
}

HelperProcess::HelperProcess(const std::string& name) : parent_(getpid()) {
  const std::string program = find_helper(name);
  std::vector<std::string> arguments = {name, wire_version};
  auto [outer, inner] = socket_pair();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, inner.get(), STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  char* no_environment = nullptr;
  const int error =
      posix_spawn(&pid_, program.c_str(), &actions, &attributes, pointers_to(arguments).data(), &no_environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) throw Failure(cannot("start " + name));
  socket_ = std::move(outer);
}

HelperProcess::~HelperProcess() {
  if (getpid() != parent_) return;
  shutdown(socket_.get(), SHUT_RDWR);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

bool HelperProcess::is_usable() const {
  pollfd hang_up{socket_.get(), 0, 0};
  return getpid() == parent_ && poll(&hang_up, 1, 0) <= 0;
}

}  // namespace weir::sandbox
