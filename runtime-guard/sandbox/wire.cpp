#include "runtime-guard/sandbox/wire.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <array>
#include <cstdio>

namespace weir::sandbox {
namespace {

constexpr std::size_t most_fds = 3;
using Length = std::uint64_t;

struct alignas(cmsghdr) ControlBuffer {
  std::array<char, CMSG_SPACE(most_fds * sizeof(int))> bytes{};
};

bool receive_all(int socket, char* data, std::size_t size) {
  while (size > 0) {
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, data, size, 0));
    if (count <= 0) return false;
    data += count;
    size -= count;
  }
  return true;
}

}  // namespace

std::pair<Descriptor, Descriptor> socket_pair() {
  std::array<int, 2> ends{};
  must(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "make a socket pair");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

int run_helper(int count, char** arguments, void (*serve)()) {
  if (count != 2 || std::string_view(arguments[1]) != wire_version) {
    std::fputs("This program is started by the Weir library of its own version. Use `weir-guard sandbox`.\n", stderr);
    return 2;
  }
  try {
    must(syscall(SYS_close_range, 3, ~0U, 0), "close inherited descriptors");
    serve();
    return 0;
  } catch (const std::exception&) {
    // The library sees its socket close.
    return 1;
  }
}

Descriptor open_parent() { return Descriptor(static_cast<int>(syscall(SYS_pidfd_open, getppid(), 0))); }

bool await_message(int socket, int lifeline, short ending) {
  std::array<pollfd, 2> waits{{{socket, POLLIN, 0}, {lifeline, ending, 0}}};
  must(TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), -1)), "wait for a message");
  return waits[1].revents == 0;
}

bool send_bytes(int socket, std::string bytes, std::span<const int> fds) {
  const Length length = bytes.size();
  bytes.insert(0, reinterpret_cast<const char*>(&length), sizeof length);

  ControlBuffer control;
  msghdr header{};
  if (!fds.empty()) {
    header.msg_control = control.bytes.data();
    header.msg_controllen = CMSG_SPACE(fds.size_bytes());
    cmsghdr* rights = CMSG_FIRSTHDR(&header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(fds.size_bytes());
    std::memcpy(CMSG_DATA(rights), fds.data(), fds.size_bytes());
  }
  for (std::size_t sent = 0; sent < bytes.size();) {
    iovec rest{bytes.data() + sent, bytes.size() - sent};
    header.msg_iov = &rest;
    header.msg_iovlen = 1;
    const ssize_t count = TEMP_FAILURE_RETRY(sendmsg(socket, &header, MSG_NOSIGNAL));
    if (count < 0 && (errno == EPIPE || errno == ECONNRESET)) return false;
    sent += must(count, "send a message to the sandbox");
    header = {};
  }
  return true;
}

std::optional<std::string> receive_bytes(int socket, std::vector<Descriptor>& fds) {
  Length length = 0;
  iovec first{&length, sizeof length};
  ControlBuffer control;
  msghdr header{};
  header.msg_iov = &first;
  header.msg_iovlen = 1;
  header.msg_control = control.bytes.data();
  header.msg_controllen = control.bytes.size();
  if (TEMP_FAILURE_RETRY(recvmsg(socket, &header, MSG_CMSG_CLOEXEC)) != sizeof length) return std::nullopt;

  fds.clear();
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header)) {
    for (std::size_t at = 0; CMSG_LEN(at) < rights->cmsg_len; at += sizeof(int)) {
      int fd = -1;
      std::memcpy(&fd, CMSG_DATA(rights) + at, sizeof fd);
      fds.emplace_back(fd);
    }
  }
  std::string bytes(length, '\0');
  if (!receive_all(socket, bytes.data(), bytes.size())) return std::nullopt;
  if (header.msg_flags & MSG_CTRUNC) throw Failure("cannot receive a descriptor: too many files are open");
  return bytes;
}

}  // namespace weir::sandbox
