#include "runtime-guard/serve/channel.hpp"

#include <sys/eventfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "runtime-guard/mappers/writing.hpp"
#include "runtime-guard/sandbox/failure.hpp"

namespace weir::serve {

using Sizes = std::array<std::uint64_t, 2>;
constexpr std::size_t block_bytes = 16U << 10U;

bool send_message(int socket, std::string_view head, std::string_view body) {
  const Sizes sizes{head.size(), body.size()};
  // A small message wakes the reader once, and a large one is not copied.
  const std::size_t at_once = std::min(body.size(), block_bytes);
  std::string start(reinterpret_cast<const char*>(&sizes), sizeof sizes);
  return write_all(socket, start.append(head).append(body, 0, at_once)) == 0 &&
         write_all(socket, body.substr(at_once)) == 0;
}

std::optional<Message> receive_message(int socket) {
  std::array<char, block_bytes> block;
  std::string start;
  Sizes sizes{};
  while (start.size() < sizeof sizes + sizes[0]) {
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, block.data(), block.size(), 0));
    if (count <= 0) return std::nullopt;
    start.append(block.data(), count);
    if (start.size() >= sizeof sizes) std::memcpy(&sizes, start.data(), sizeof sizes);
  }
  Message message{start.substr(sizeof sizes, sizes[0])};
  // With room for JSON-RPC's envelope.
  message.body.reserve(sizes[1] + 512);
  message.body.append(start, sizeof sizes + sizes[0]);
  std::size_t received = message.body.size();
  message.body.resize(sizes[1]);
  while (received < sizes[1]) {
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, &message.body[received], sizes[1] - received, MSG_WAITALL));
    if (count <= 0) return std::nullopt;
    received += count;
  }
  return message;
}

Event::Event() : counter_(sandbox::must(eventfd(0, EFD_CLOEXEC), "make an event")) {}

void Event::set() const { eventfd_write(counter_.get(), 1); }

}  // namespace weir::serve
