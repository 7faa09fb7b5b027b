// Messages between the service and a worker, over a socket pair.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "weir/descriptor.hpp"

namespace weir::serve {

/// | From | head | body |
/// | the service, once | "first" or "", a space, the tools file's name | its text |
/// | the worker, once | "ready" or "error" | the catalogue, or the message |
/// | the service | a tool's index | the arguments |
/// | the worker | the outcome | the members of MCP's result, without braces |
struct Message {
  std::string head;
  std::string body;
};

/// The number of a worker's end.
constexpr int worker_socket = 3;

/// False when the other end is gone.
bool send_message(int socket, std::string_view head, std::string_view body);
/// Nothing when the other end is gone. The two ends take turns, so no more than one message is ever waiting.
std::optional<Message> receive_message(int socket);

/// A flag that poll() can wait for. It stays set.
class Event {
 public:
  Event();
  void set() const;
  int descriptor() const { return counter_.get(); }

 private:
  Descriptor counter_;
};

}  // namespace weir::serve
