// Reads MCP's messages as they pass between a client and a server.
#pragma once

#include <functional>
#include <map>

#include "runtime-guard/enforce/session.hpp"
#include "runtime-guard/messages/json.hpp"
#include "runtime-guard/messages/outline.hpp"

namespace weir::enforcement {

inline constexpr std::size_t most_line_bytes = 256U << 20U;

/// One thread may use the functions for each direction.
class Relay {
 public:
  explicit Relay(Session& session) : session_(session) {}

  /// Learns a line's untrusted strings. Returns an answer for the client if the server must not see the line.
  std::optional<std::string> from_client(std::string_view line);
  /// Returns what the client gets instead, when the line answers a call that was refused.
  std::optional<std::string> from_server(std::string_view line);

  /// What the client gets for a line that is too long to pass. Empty when nobody waits for it.
  static std::string long_line_from_client(const Outline& line);
  std::string long_line_from_server(const Outline& line);

 private:
  struct Pending {
    std::shared_ptr<Call> call;
    bool is_tool;
  };

  /// These two throw Refused past the limit on untrusted text.
  void read_request(const Json& message);
  void learn(const Json& value, const Origin& origin, int depth);
  std::optional<Pending> take(const Json& id);
  /// `has_failed` is asked only if the answer matters.
  bool amend(Json& message, const std::function<bool()>& has_failed);

  Session& session_;
  std::mutex mutex_;
  /// By the request's id. The mutex guards it.
  std::multimap<Json, Pending> pending_;
};

}  // namespace weir::enforcement
