// Reads MCP's messages as they pass between a client and a server.
#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "runtime-guard/enforce/session.hpp"

namespace weir::enforcement {

/// One thread may use each of the two functions.
class Relay {
 public:
  explicit Relay(Session& session) : session_(session) {}

  /// Learns a line's untrusted strings. Returns an answer for the client if the server must not see the line.
  std::optional<std::string> from_client(std::string_view line);
  /// Returns what the client gets instead, when the line answers a call that was refused.
  std::optional<std::string> from_server(std::string_view line);

 private:
  using Json = nlohmann::json;
  struct Pending {
    std::shared_ptr<Call> call;
    bool is_tool;
  };

  void read_request(const Json& message);
  void learn(const Json& value, const Origin& origin, int depth);
  std::optional<Pending> take(const Json& id);
  bool amend(Json& message);

  Session& session_;
  std::mutex mutex_;
  /// By the request's id. The mutex guards it.
  std::multimap<Json, Pending> pending_;
};

}  // namespace weir::enforcement
