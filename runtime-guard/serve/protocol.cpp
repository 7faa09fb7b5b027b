#include "runtime-guard/serve/protocol.hpp"

#include <algorithm>
#include <array>

#include "runtime-guard/mappers/filling.hpp"
#include "runtime-guard/messages/json.hpp"
#include "runtime-guard/serve/log.hpp"
#include "runtime-guard/serve/signature.hpp"

namespace weir::serve {
namespace {

constexpr std::string_view current_version = "2026-07-28";
constexpr std::array<std::string_view, 4> handshake_versions = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
constexpr std::string_view version_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";
constexpr std::string_view capabilities = R"("capabilities":{"tools":{}})";

bool has_handshake(std::string_view version) { return std::ranges::count(handshake_versions, version) > 0; }

bool is_supported(std::string_view version) { return version == current_version || has_handshake(version); }

std::string supported_versions() {
  std::string list = quote(current_version);
  for (const std::string_view version : handshake_versions) list.append(",").append(quote(version));
  return "[" + list + "]";
}

/// As JSON, or empty.
std::string id_of(const Json& message) {
  const Json& id = member(message, "id");
  return id.is_string() || id.is_number() ? dump(id) : "";
}

std::string id_of(const Outline& message) { return id_of(parse_json(message.text(), 1).value_or(Json())); }

Reply unsupported(const std::string& version, const std::string& id) {
  return error_reply(400, ErrorCode::unsupported_version, "unsupported protocol version", id,
                     R"({"supported":)" + supported_versions() + R"(,"requested":)" + quote(version) + "}");
}

std::string decoded_header(const std::string& value) {
  constexpr std::string_view start = "=?base64?";
  if (!value.starts_with(start) || !value.ends_with("?=") || value.size() < start.size() + 2) return value;
  return decode_base64(value.substr(start.size(), value.size() - start.size() - 2)).value_or("");
}

/// Pomerium's policy reads the method and the tool's name with Go's JSON reader, which ignores the case of keys and
/// takes a long s for an s. A request that it cannot read passes as one that names no tool.
bool may_be_read_two_ways(const Json& message) {
  constexpr std::array<std::string_view, 6> known = {"jsonrpc", "id", "method", "params", "result", "error"};
  for (const auto& item : message.items()) {
    if (std::ranges::count(known, item.key()) == 0) return true;
  }
  for (const auto& item : member(message, "params").items()) {
    if (item.key() == "name" || item.key() == "arguments") continue;
    for (const std::string_view read_as : {"name", "arguments", "argument\u017F"}) {
      if (equal_ignoring_case(item.key(), read_as)) return true;
    }
  }
  return false;
}

/// Ids are unique only to one client, so over HTTP a caller with no session has no key.
std::string cancellation_key(const HttpContext* http, const std::string& id) {
  if (!http) return id;
  return http->session.empty() ? "" : quote(http->identity.subject) + quote(http->session) + id;
}

void log_call(const HttpContext* http, std::string_view tool, std::string_view outcome, double milliseconds = -1) {
  static const Identity nobody;
  const Identity& who = http ? http->identity : nobody;
  log_event("call", {{"tool", tool}, {"outcome", outcome}, {"user", who.subject}, {"email", who.email}}, milliseconds);
}

}  // namespace

struct Protocol::Request {
  const HttpContext* http;
  std::string id;
  std::string method;
  const Json& params;
  bool is_current;

  /// Older clients take any status but 200 for a failure of the transport.
  Reply error(int status, ErrorCode code, const std::string& message) const {
    return error_reply(is_current ? status : 200, code, message, id);
  }

  std::optional<Reply> check_version() const {
    if (!is_current) {
      if (http && !http->version.empty() && !is_supported(http->version)) return unsupported(http->version, id);
      return std::nullopt;
    }
    const Json& meta = member(params, "_meta");
    const std::string version = text_of(meta, version_key);
    if (http && !version.empty() && http->version != version) return mismatch("MCP-Protocol-Version");
    // Before the other fields, which a later revision may lack.
    if (!version.empty() && !is_supported(version)) return unsupported(version, id);
    if (!version.empty() && member(meta, capabilities_key).is_object()) return std::nullopt;
    return error(400, ErrorCode::invalid_params,
                 "_meta needs " + std::string(version_key) + " and " + std::string(capabilities_key));
  }

  /// A gateway may have decided on these headers alone, so even an older client's must agree with the body.
  std::optional<Reply> check_headers() const {
    if (!http) return std::nullopt;
    if ((is_current || !http->method.empty()) && http->method != method) return mismatch("Mcp-Method");
    if (method != "tools/call" || (!is_current && http->name.empty())) return std::nullopt;
    if (decoded_header(http->name) != text_of(params, "name")) return mismatch("Mcp-Name");
    return std::nullopt;
  }

  Reply mismatch(const std::string& header) const {
    return error_reply(400, ErrorCode::header_mismatch, "the header " + header + " is missing or differs from the body",
                       id);
  }
};

Reply error_reply(int status, ErrorCode code, std::string_view message, std::string_view id, std::string_view data) {
  std::string body = R"({"jsonrpc":"2.0",)";
  if (!id.empty()) body.append(R"("id":)").append(id).append(",");
  body += R"("error":{"code":)" + std::to_string(static_cast<int>(code)) + R"(,"message":)" + quote(message);
  if (!data.empty()) body.append(R"(,"data":)").append(data);
  return {status, body + "}}"};
}

bool Protocol::Listed::is_open_to(const HttpContext* http) const {
  return !http || groups.empty() || std::ranges::find_first_of(groups, http->identity.groups) != groups.end();
}

Protocol::Protocol(const Config& config, Crew& crew)
    : config_(config),
      crew_(crew),
      server_info_(R"({"name":)" + quote(config.name) + R"(,"version":")" WEIR_VERSION R"("})") {
  const Json catalogue = parse_json(crew.catalogue(), SIZE_MAX).value();
  for (const Json& entry : catalogue) {
    tools_.push_back({text_of(entry["listing"], "name"), dump(entry["listing"]),
                      entry["groups"].get<std::vector<std::string>>(),
                      std::chrono::milliseconds(entry["deadline"].get<std::int64_t>())});
  }
}

Reply Protocol::too_large(const Outline& request) const {
  return error_reply(413, ErrorCode::invalid_request,
                     "the request is longer than " + std::to_string(config_.limits.request_bytes) + " bytes",
                     id_of(request));
}

Reply Protocol::accept(std::string_view text, const HttpContext* http) {
  if (http && text.starts_with("\xEF\xBB\xBF")) {
    return error_reply(400, ErrorCode::parse, "the request starts with a byte-order mark, which Pomerium cannot read");
  }
  const Result<Json> message = parse_json(text, config_.limits.nesting);
  if (!message) {
    const ErrorCode code = message.refusal().rule == "parse" ? ErrorCode::parse : ErrorCode::invalid_request;
    return error_reply(400, code, "the request " + message.refusal().reason, id_of(Outline().add(text)));
  }
  const Json& params = member(*message, "params");
  Request request{http, id_of(*message), text_of(*message, "method"), params, false};
  const bool is_notification = !request.method.empty() && !message->contains("id");
  const auto invalid = [&](const char* why) {
    // Only HTTP can refuse a notification without answering it.
    return is_notification && !http ? Reply{400} : error_reply(400, ErrorCode::invalid_request, why, request.id);
  };
  if (text_of(*message, "jsonrpc") != "2.0") return invalid("expected one JSON-RPC 2.0 object, and no batch");
  if (!params.is_null() && !params.is_object()) return invalid("params must be an object");
  if (may_be_read_two_ways(*message)) return invalid("the request has a key that JSON-RPC or MCP spells otherwise");
  const bool is_response = message->contains("result") || message->contains("error");
  if (request.method.empty()) return is_response ? Reply{202} : invalid("the method is missing");
  if (is_response) return invalid("a request has no result or error");
  if (is_notification) {
    if (std::optional<Reply> refusal = request.check_version()) return *refusal;
    if (request.method == "notifications/cancelled") cancel(cancellation_key(http, dump(member(params, "requestId"))));
    return {202};
  }
  if (request.id.empty()) return invalid("an id is text or a number");

  request.is_current = member(params, "_meta").contains(version_key) || request.method == "server/discover" ||
                       (http && http->version == current_version && request.method != "initialize");
  if (std::optional<Reply> refusal = request.check_version()) return *refusal;
  if (std::optional<Reply> refusal = request.check_headers()) return *refusal;
  return dispatch(request);
}

Reply Protocol::dispatch(const Request& request) {
  if (request.method == "tools/call") return call_tool(request);
  if (request.method == "tools/list") return list_tools(request);
  std::string about(capabilities);
  if (!config_.instructions.empty()) about += R"(,"instructions":)" + quote(config_.instructions);
  if (request.method == "server/discover") {
    return result(request,
                  about + R"(,"ttlMs":60000,"cacheScope":"private","supportedVersions":)" + supported_versions());
  }
  if (request.method == "initialize" && !request.is_current) {
    const std::string wanted = text_of(request.params, "protocolVersion");
    Reply reply = result(request, about + R"(,"serverInfo":)" + server_info_ + R"(,"protocolVersion":)" +
                                      quote(has_handshake(wanted) ? wanted : handshake_versions[0]));
    reply.opens_session = true;
    return reply;
  }
  if (request.method == "ping" && !request.is_current) return result(request, "");
  return request.error(404, ErrorCode::unknown_method, "there is no method '" + request.method.substr(0, 100) + "'");
}

Reply Protocol::result(const Request& request, std::string members) const {
  members.insert(0, R"({"jsonrpc":"2.0","id":)" + request.id + R"(,"result":{)");
  if (request.is_current) {
    members += R"(,"resultType":"complete","_meta":{"io.modelcontextprotocol/serverInfo":)" + server_info_ + "}";
  }
  return {200, std::move(members) + "}}"};
}

Reply Protocol::list_tools(const Request& request) const {
  if (!member(request.params, "cursor").is_null()) {
    return request.error(400, ErrorCode::invalid_params, "the list has one page, so there is no cursor");
  }
  std::string list;
  for (const Listed& tool : tools_) {
    if (tool.is_open_to(request.http)) list += (list.empty() ? "" : ",") + tool.listing;
  }
  return result(request,
                R"("tools":[)" + list + (request.is_current ? R"(],"ttlMs":60000,"cacheScope":"private")" : "]"));
}

Reply Protocol::call_tool(const Request& request) {
  const std::string name = text_of(request.params, "name");
  const auto tool = std::ranges::find(tools_, name, &Listed::name);
  if (tool == tools_.end() || !tool->is_open_to(request.http)) {
    log_call(request.http, name, tool == tools_.end() ? "unknown-tool" : "not-in-group");
    return request.error(200, ErrorCode::invalid_params,
                         "there is no tool '" + name.substr(0, 128) + "' for this caller");
  }
  const Json& arguments = member(request.params, "arguments");
  if (!arguments.is_null() && !arguments.is_object()) {
    return request.error(200, ErrorCode::invalid_params, "arguments must be an object");
  }

  // Both are done before the next message is read, so that a flood starts no threads and a cancellation finds its call.
  const std::string key = cancellation_key(request.http, request.id);
  std::unique_lock lock(mutex_);
  if (calls_ >= config_.limits.concurrency + config_.limits.queue) {
    lock.unlock();
    log_call(request.http, name, "busy");
    return error_reply(503, ErrorCode::busy, "busy: every worker is in use and the queue is full; try again shortly",
                       request.id);
  }
  const auto entry = key.empty() ? in_flight_.end() : in_flight_.emplace(key, Event());
  ++calls_;
  lock.unlock();
  std::shared_ptr<void> place(nullptr, [this, entry](void*) {
    const std::scoped_lock leaving(mutex_);
    --calls_;
    if (entry != in_flight_.end()) in_flight_.erase(entry);
  });

  static const Json unused;
  const Interruptions interruptions{key.empty() ? -1 : entry->second.descriptor(),
                                    request.http ? request.http->socket : -1, tool->deadline};
  return {.later = [this, tool, interruptions, place = std::move(place),
                    values = arguments.is_null() ? "{}" : dump(arguments),
                    call = Request{request.http, request.id, "", unused, request.is_current}]() mutable {
    const auto start = std::chrono::steady_clock::now();
    Message answer = crew_.call(tool - tools_.begin(), values, interruptions);
    place.reset();
    const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
    log_call(call.http, tool->name, answer.head, spent.count());
    return answer.body.empty() ? Reply{200} : result(call, std::move(answer.body));
  }};
}

void Protocol::cancel(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  for (auto [call, end] = in_flight_.equal_range(key); call != end; ++call) call->second.set();
}

}  // namespace weir::serve
