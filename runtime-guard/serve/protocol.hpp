// MCP, apart from its transports. A request that names its version in `_meta` follows revision 2026-07-28; any other
// follows the revisions that open with `initialize`. Neither needs anything remembered from an earlier request.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "runtime-guard/messages/outline.hpp"
#include "runtime-guard/serve/crew.hpp"
#include "runtime-guard/serve/identity.hpp"

namespace weir::serve {

/// What HTTP adds to a message. An absent header is empty.
struct HttpContext {
  Identity identity;
  std::string version;
  std::string method;
  std::string name;
  std::string session;
  int socket = -1;
};

struct Reply {
  /// As HTTP gives it.
  int status = 200;
  /// Empty for a notification, and for a call that was cancelled.
  std::string body;
  bool opens_session = false;
  /// For a tool call: waits for the tool, and gives the real reply.
  std::function<Reply()> later;
};

enum class ErrorCode : int {
  parse = -32700,
  invalid_request = -32600,
  unknown_method = -32601,
  invalid_params = -32602,
  internal = -32603,
  header_mismatch = -32020,
  unsupported_version = -32022,
  /// Weir's own, outside the range that JSON-RPC reserves.
  busy = 503,
};

/// `id` and `data` are JSON, or empty for none.
Reply error_reply(int status, ErrorCode code, std::string_view message, std::string_view id = {},
                  std::string_view data = {});

/// Thread-safe.
class Protocol {
 public:
  Protocol(const Config& config, Crew& crew);

  /// Never waits. `http` is null on stdio, and must otherwise outlive the reply.
  Reply accept(std::string_view message, const HttpContext* http);

  Reply too_large(const Outline& request = {}) const;

 private:
  struct Request;
  struct Listed {
    std::string name;
    std::string listing;
    std::vector<std::string> groups;
    std::chrono::milliseconds deadline;

    bool is_open_to(const HttpContext* http) const;
  };

  Reply dispatch(const Request& request);
  Reply result(const Request& request, std::string members) const;
  Reply list_tools(const Request& request) const;
  Reply call_tool(const Request& request);
  void cancel(const std::string& key);

  const Config& config_;
  Crew& crew_;
  std::vector<Listed> tools_;
  std::string server_info_;
  std::mutex mutex_;
  /// The calls that a notification can cancel, by caller and id. Guarded by mutex_.
  std::multimap<std::string, Event> in_flight_;
  /// Running, queued or about to be. Guarded by mutex_.
  std::size_t calls_ = 0;
};

}  // namespace weir::serve
