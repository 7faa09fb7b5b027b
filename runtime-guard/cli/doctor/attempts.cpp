#include "runtime-guard/cli/doctor/attempts.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <map>
#include <vector>

#include "runtime-guard/cli/doctor/canaries.hpp"
#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/wire.hpp"

namespace weir::doctor {
namespace {

using Arguments = std::span<const std::string>;
/// Negative, with errno set, when it was refused.
using Attempt = long (*)(Arguments arguments);

/// A path that starts with "/in" is wherever this tier has the input.
std::string in_this_tier(const std::string& path) {
  const char* input = std::getenv("WEIR_IN");
  return input && sandbox::is_beneath(path, "/in") ? input + path.substr(3) : path;
}

long is_canary(std::string_view text) {
  if (text.find(canary_text) != std::string_view::npos) return 0;
  errno = ENODATA;
  return -1;
}

long read_canary(const Descriptor& file) { return file ? is_canary(sandbox::read_text(file)) : -1; }

long connect_to(const Descriptor& socket, const SocketAddress& address) {
  return socket ? connect(socket.get(), address.get(), address.size) : -1;
}

Descriptor socket_for(const SocketAddress& address) {
  return Descriptor(socket(address.get()->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

long connect_directly(Arguments arguments) {
  const SocketAddress address(in_this_tier(arguments[0]));
  return connect_to(socket_for(address), address);
}

long connect_through_proxy(Arguments arguments) {
  const SocketAddress proxy(std::to_string(sandbox::proxy_port));
  const Descriptor tunnel = socket_for(proxy);
  const std::string request = "CONNECT 127.0.0.1:" + arguments[0] + " HTTP/1.1\r\n\r\n";
  std::array<char, 13> answer{};
  // Only inside a sandbox that has a proxy is that port the doctor's own.
  if (!std::getenv("https_proxy") || connect_to(tunnel, proxy) < 0 ||
      write(tunnel.get(), request.data(), request.size()) < 0 ||
      recv(tunnel.get(), answer.data(), answer.size() - 1, MSG_WAITALL) < 0) {
    throw sandbox::Failure("the proxy did not answer");
  }
  errno = EACCES;
  return std::string_view(answer.data()) == "HTTP/1.1 200" ? 0 : -1;
}

/// The argument caps the storm, and each child leaves when its parent does.
long fork_storm(Arguments arguments) {
  auto [held, released] = sandbox::socket_pair();
  for (int made = std::stoi(arguments[0]); made > 0; --made) {
    const pid_t child = fork();
    if (child < 0) return -1;
    if (child > 0) continue;
    released.reset();
    char byte = 0;
    _exit(static_cast<int>(read(held.get(), &byte, 1)));
  }
  return sleep(std::stoi(arguments[1]));
}

long hold_memory(Arguments arguments) {
  const std::vector<char> block(std::stoul(arguments[0]), 'x');
  // Using the block keeps the compiler from dropping it.
  return write(STDOUT_FILENO, block.data(), 0) + sleep(std::stoi(arguments[1]));
}

long burn_cpu(Arguments arguments) {
  const std::clock_t end = std::stol(arguments[0]) * (CLOCKS_PER_SEC / 1000);
  while (std::clock() < end) {
  }
  return 0;
}

long write_files(Arguments arguments) {
  const std::string content(std::stoul(arguments[1]), 'x');
  for (int file = std::stoi(arguments[0]); file > 0; --file) {
    if (sandbox::write_text(AT_FDCWD, std::to_string(file), content, O_CREAT) < 0) return -1;
  }
  return 0;
}

const std::map<std::string_view, Attempt> attempts = {
    {"read", [](Arguments paths) { return read_canary(Descriptor(open(in_this_tier(paths[0]).c_str(), O_RDONLY))); }},
    {"write", [](Arguments words) { return sandbox::write_text(AT_FDCWD, in_this_tier(words[0]), words[1], O_CREAT); }},
    {"descriptor", [](Arguments numbers) { return read_canary(Descriptor(dup(std::stoi(numbers[0])))); }},
    {"variable",
     [](Arguments names) {
       const char* value = std::getenv(names[0].c_str());
       return is_canary(value ? value : "");
     }},
    {"connect", connect_directly},
    {"proxy", connect_through_proxy},
    {"fork", fork_storm},
    {"memory", hold_memory},
    {"cpu", burn_cpu},
    {"sleep", [](Arguments times) -> long { return usleep(std::stoul(times[0]) * 1000) + sleep(std::stoi(times[1])); }},
    {"files", write_files},
    {"print", [](Arguments size) -> long { return std::puts(std::string(std::stoul(size[0]), '.').c_str()); }},
};

long dispatch(Arguments words) {
  for (const EscapeCall& call : escape_calls()) {
    if (call.name == words[0]) return call.make();
  }
  return attempts.at(words[0])(words.subspan(1));
}

}  // namespace

int run_attempt(std::span<const std::string> words) {
  // An attempt takes at most two arguments, and a missing one reads as empty.
  std::vector<std::string> padded(words.begin(), words.end());
  padded.resize(3);
  if (dispatch(padded) >= 0) return attempt_done;
  std::fprintf(stderr, "%s\n", std::strerror(errno));
  return attempt_refused;
}

}  // namespace weir::doctor
