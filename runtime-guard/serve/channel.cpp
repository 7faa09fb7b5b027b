#include "runtime-guard/serve/channel.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <cstdint>
#include <cstring>

#include "runtime-guard/sandbox/failure.hpp"

namespace weir::serve {

using Sizes = std::array<std::uint64_t, 2>;

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (pollfd room{descriptor, POLLOUT, 0}; errno != EAGAIN || poll(&room, 1, -1) < 0) {
      return false;
    }
  }
  return true;
}

bool send_message(int socket, std::string_view head, std::string_view body) {
  const Sizes sizes{head.size(), body.size()};
  return write_all(socket, std::string(reinterpret_cast<const char*>(&sizes), sizeof sizes).append(head).append(body));
}

std::optional<Message> receive_message(int socket) {
  std::array<char, 16 << 10> block;
  std::string bytes;
  Sizes sizes{};
  while (bytes.size() < sizeof sizes + sizes[0] + sizes[1]) {
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, block.data(), block.size(), 0));
    if (count <= 0) return std::nullopt;
    bytes.append(block.data(), count);
    if (bytes.size() >= sizeof sizes) std::memcpy(&sizes, bytes.data(), sizeof sizes);
  }
  std::string head = bytes.substr(sizeof sizes, sizes[0]);
  bytes.erase(0, sizeof sizes + sizes[0]);
  return Message{std::move(head), std::move(bytes)};
}

Event::Event() : counter_(sandbox::must(eventfd(0, EFD_CLOEXEC), "make an event")) {}

void Event::set() const { eventfd_write(counter_.get(), 1); }

}  // namespace weir::serve
