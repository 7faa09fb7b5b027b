#include "tests/runtime-guard/sandbox/support.hpp"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "runtime-guard/sandbox/wire.hpp"

namespace weir {

void PrintTo(SandboxOutcome outcome, std::ostream* stream) { *stream << name_of(outcome); }

namespace test {

using sandbox::must;

std::string test_name(SandboxTier tier) {
  std::string name(name_of(tier));
  std::ranges::replace(name, '-', '_');
  return name;
}

Words bash(const std::string& script) { return {"/bin/bash", "-c", "IN=${WEIR_IN-/in}\n" + script}; }

Words python(const std::string& code) {
  return {"/usr/bin/python3", "-Suc", R"(
import os, sys, errno, time, _socket as socket
def attempt(action):
    try: action(); print("ok")
    except OSError as error: print(errno.errorcode[error.errno])
)" + code};
}

std::string output_of(const SandboxResult& result) {
  EXPECT_TRUE(result.succeeded()) << name_of(result.outcome) << ", status " << result.status << "\n" << result.err;
  return result.out;
}

Process::Process(Words words, std::string_view input, const std::function<void()>& prepare) {
  const std::array files = {streams_.write("in", input), streams_.write("out", ""), streams_.write("err", "")};
  const std::vector<char*> arguments = sandbox::pointers_to(words);
  pid_ = static_cast<pid_t>(must(fork(), "fork"));
  if (pid_ != 0) return;
  for (int stream = 0; stream < 3; ++stream) dup2(open(files[stream].c_str(), O_RDWR | O_CLOEXEC), stream);
  if (prepare) prepare();
  execv(arguments[0], arguments.data());
  _exit(127);
}

SandboxResult Process::finish() {
  int status = 0;
  must(waitpid(pid_, &status, 0), "wait");
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = read_file(streams_.path() / "out"),
          .err = read_file(streams_.path() / "err")};
}

Words guard(Words arguments) {
  const auto copy = std::filesystem::read_symlink("/proc/self/exe").replace_filename("weir-guard");
  arguments.insert(arguments.begin(), std::filesystem::exists(copy) ? copy.string() : WEIR_GUARD_PROGRAM);
  return arguments;
}

void refuse_calls(const std::vector<unsigned>& calls, int error) {
  std::vector<sock_filter> code = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const unsigned call : calls) {
    code.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    code.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | static_cast<unsigned>(error)));
  }
  code.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog program{static_cast<unsigned short>(code.size()), code.data()};
  must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up privileges");
  must(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), "load a filter");
}

Descriptor listen_on_loopback(int& port) {
  Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof address;
  must(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size), "bind");
  must(listen(listener.get(), 64), "listen");
  getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
  port = ntohs(address.sin_port);
  return listener;
}

Descriptor listen_on_path(const std::string& path) {
  Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{AF_UNIX, {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  if (path[0] == '@') address.sun_path[0] = '\0';
  must(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), offsetof(sockaddr_un, sun_path) + path.size()),
       "bind");
  must(listen(listener.get(), 64), "listen");
  if (path[0] != '@') chmod(path.c_str(), 0777);
  return listener;
}

}  // namespace test
}  // namespace weir
