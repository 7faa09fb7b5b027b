// Streamable HTTP, with a thread for each connection. A request is admitted on its headers, before its body is read.
#include <microhttpd.h>
#include <netdb.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <random>

#include "runtime-guard/cli/options.hpp"
#include "runtime-guard/mappers/filling.hpp"
#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/serve/assertion.hpp"
#include "runtime-guard/serve/log.hpp"
#include "runtime-guard/serve/transports.hpp"

namespace weir::serve {
namespace {

using sandbox::must;

constexpr unsigned idle_seconds = 75;
/// For the headers. An assertion that lists many groups is long.
constexpr std::size_t connection_memory = 128U << 10U;

/// "HOST:PORT", or a port of 127.0.0.1.
Descriptor listen_at(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  std::string host = colon == std::string::npos || colon == 0 ? "127.0.0.1" : address.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const std::string port = address.substr(colon + 1);
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (port.empty() || port.size() > 5 || getaddrinfo(host.c_str(), port.c_str(), &hints, &found) != 0 ||
      cli::parse_count(port) > UINT16_MAX) {
    throw cli::UsageError("--listen '" + address + "' is not an address such as 127.0.0.1:8080");
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, freeaddrinfo);
  Descriptor listener(must(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "make a socket"));
  const int on = 1;
  setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  if (bind(listener.get(), found->ai_addr, found->ai_addrlen) < 0 || listen(listener.get(), SOMAXCONN) < 0) {
    throw sandbox::Failure(sandbox::cannot("listen at " + address));
  }
  return listener;
}

std::string url_of(const Descriptor& listener) {
  sockaddr_storage own{};
  socklen_t size = sizeof own;
  must(getsockname(listener.get(), reinterpret_cast<sockaddr*>(&own), &size), "read the address");
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(reinterpret_cast<sockaddr*>(&own), size, host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  const std::string name = host.data();
  return "http://" + (own.ss_family == AF_INET6 ? "[" + name + "]" : name) + ":" + port.data() + "/mcp";
}

/// Repeated lines are joined as HTTP says, so that two Hosts or two assertions never pass for one.
std::string header(MHD_Connection* connection, std::string_view name) {
  std::pair<std::string_view, std::string> search{name, ""};
  const auto collect = [](void* context, MHD_ValueKind, const char* key, const char* value) {
    auto& [wanted, values] = *static_cast<decltype(search)*>(context);
    if (value && equal_ignoring_case(key, wanted)) {
      const std::string_view text(value);
      values.append(values.empty() ? "" : ", ").append(text.substr(0, text.find_last_not_of(" \t") + 1));
    }
    return MHD_YES;
  };
  MHD_get_connection_values(connection, MHD_HEADER_KIND, collect, &search);
  return search.second;
}

bool is_among(std::string_view value, const std::vector<std::string>& allowed) {
  return std::ranges::any_of(allowed, [&](const std::string& one) { return equal_ignoring_case(one, value); });
}

/// Pomerium lets a request whose type it cannot parse past its rules on tools, so only the usual spellings pass.
bool is_json(std::string_view type) {
  const std::size_t end = type.find(';');
  if (!equal_ignoring_case(type.substr(0, end), "application/json")) return false;
  const std::string_view parameter = type.substr(std::min(type.find_first_not_of(' ', end + 1), type.size()));
  return end == std::string_view::npos || is_among(parameter, {"charset=utf-8", R"(charset="utf-8")"});
}

std::string_view without_port(std::string_view host) {
  const std::size_t last = host.find_last_not_of("0123456789");
  return last != std::string_view::npos && host[last] == ':' ? host.substr(0, last) : host;
}

/// It only tells one client's request ids from another's, so any replica accepts any.
std::string new_session() {
  std::random_device random;
  return std::to_string(random()) + "-" + std::to_string(random()) + "-" + std::to_string(random());
}

struct Exchange {
  HttpContext context;
  std::string body;
  /// Sent once the body has been skipped.
  std::optional<Reply> refusal;
  std::uint64_t received = 0;
};

class HttpServer {
 public:
  HttpServer(const Config& config, Protocol& protocol)
      : limits_(config.limits), http_(*config.http), protocol_(protocol), verifier_(http_.pomerium) {}

  static MHD_Result on_request(void* server, MHD_Connection* connection, const char* path, const char* method,
                               const char*, const char* bytes, std::size_t* size, void** exchange) {
    try {
      auto& self = *static_cast<HttpServer*>(server);
      if (!*exchange) return self.begin(connection, path, method, *exchange);
      return self.go_on(connection, *static_cast<Exchange*>(*exchange), {bytes, std::exchange(*size, 0)});
    } catch (const std::exception& error) {
      log_event("request-failed", {{"reason", error.what()}});
      return MHD_NO;
    }
  }

  static void on_end(void* server, MHD_Connection*, void** exchange, MHD_RequestTerminationCode) {
    if (!*exchange) return;
    delete static_cast<Exchange*>(std::exchange(*exchange, nullptr));
    auto& self = *static_cast<HttpServer*>(server);
    const std::scoped_lock lock(self.mutex_);
    if (--self.exchanges_ == 0) self.idle_.notify_all();
  }

  /// Turns new requests away, and waits for the others to be answered.
  void drain(std::chrono::milliseconds limit) {
    draining_ = true;
    log_event("draining");
    wait_until_idle(limit);
  }

  void wait_until_idle(std::chrono::milliseconds limit) {
    std::unique_lock lock(mutex_);
    idle_.wait_for(lock, limit, [&] { return exchanges_ == 0; });
  }

 private:
  MHD_Result begin(MHD_Connection* connection, std::string_view path, std::string_view method, void*& slot) {
    auto* exchange = new Exchange;
    slot = exchange;
    {
      const std::scoped_lock lock(mutex_);
      ++exchanges_;
    }
    exchange->refusal = admit(connection, path, method, exchange->context);
    const std::uint64_t length = std::strtoull(header(connection, "Content-Length").c_str(), nullptr, 10);
    if (!exchange->refusal && length > limits_.request_bytes) exchange->refusal = protocol_.too_large();
    // Closing on a client that is still sending would lose the answer, so a body of bearable size is skipped first.
    const bool answer_now = exchange->refusal && (length > most_skipped() || !header(connection, "Expect").empty());
    return answer_now ? respond(connection, *exchange->refusal) : MHD_YES;
  }

  MHD_Result go_on(MHD_Connection* connection, Exchange& exchange, std::string_view bytes) {
    if (!bytes.empty()) {
      exchange.received += bytes.size();
      if (!exchange.refusal && exchange.received > limits_.request_bytes) exchange.refusal = protocol_.too_large();
      if (!exchange.refusal) exchange.body += bytes;
      return exchange.received > most_skipped() ? MHD_NO : MHD_YES;
    }
    if (exchange.refusal) return respond(connection, *exchange.refusal);
    Reply reply = protocol_.accept(std::exchange(exchange.body, {}), &exchange.context);
    if (!reply.later) return respond(connection, std::move(reply));
    // The wait for the tool is not the client's idleness.
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    Reply answer = reply.later();
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, idle_seconds);
    return respond(connection, std::move(answer));
  }

  std::uint64_t most_skipped() const { return limits_.request_bytes + (16U << 20U); }

  Reply health() {
    if (draining_) return {503, R"({"status":"draining"})"};
    return verifier_.has_keys() ? Reply{200, R"({"status":"ok"})"} : Reply{503, R"({"status":"no-keys"})"};
  }

  /// The whole answer, unless the request may go on to MCP.
  std::optional<Reply> admit(MHD_Connection* connection, std::string_view path, std::string_view method,
                             HttpContext& context) {
    const auto refuse = [](int status, const std::string& why) {
      return error_reply(status, ErrorCode::invalid_request, why);
    };
    const auto deny = [&](int status, std::string_view rule, const std::string& why, std::string_view value = {}) {
      log_event("denied", {{"rule", rule}, {"value", value}});
      return refuse(status, why);
    };
    // A balancer probes by address and has no assertion.
    if (path == "/healthz" && (method == "GET" || method == "HEAD")) return health();
    const std::string host = header(connection, "Host");
    if (!is_among(host, http_.hosts) && !is_among(without_port(host), http_.hosts)) {
      return deny(403, "host", "this Host is not among http.hosts", host);
    }
    if (const std::string origin = header(connection, "Origin"); !origin.empty() && !is_among(origin, http_.origins)) {
      return deny(403, "origin", "this Origin is not among http.origins", origin);
    }
    if (path != "/mcp" && path != "/mcp/") return refuse(404, "the endpoint is /mcp");
    if (draining_) return error_reply(503, ErrorCode::busy, "the service is stopping; try again shortly");
    Result<Identity> identity = verifier_.verify(header(connection, "X-Pomerium-Jwt-Assertion"));
    if (!identity) {
      const Refusal& why = identity.refusal();
      return deny(why.rule == "no-keys" ? 503 : 401, why.rule, why.reason);
    }
    if (method != "POST") return refuse(405, "the endpoint takes only POST");
    if (!is_json(header(connection, "Content-Type"))) {
      return refuse(415, "the Content-Type must be application/json, with no parameter but charset=utf-8");
    }
    context = {std::move(*identity),
               header(connection, "MCP-Protocol-Version"),
               header(connection, "Mcp-Method"),
               header(connection, "Mcp-Name"),
               header(connection, "Mcp-Session-Id"),
               MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd};
    return std::nullopt;
  }

  MHD_Result respond(MHD_Connection* connection, Reply reply) const {
    auto* body = new std::string(std::move(reply.body));
    const auto release = [](void* text) { delete static_cast<std::string*>(text); };
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> response(
        MHD_create_response_from_buffer_with_free_callback_cls(body->size(), body->data(), release, body),
        MHD_destroy_response);
    if (!response) {
      release(body);
      return MHD_NO;
    }
    const auto add = [&](const char* name, const char* value) { MHD_add_response_header(response.get(), name, value); };
    // A request must get JSON or a stream, so a cancelled call gets a stream with no events.
    if (!body->empty() || reply.status == 200)
      add("Content-Type", body->empty() ? "text/event-stream" : "application/json");
    if (reply.opens_session) add("Mcp-Session-Id", new_session().c_str());
    if (reply.status == 401) add("WWW-Authenticate", "Pomerium");
    if (reply.status == 405) add("Allow", "POST");
    if (reply.status == 503) add("Retry-After", "1");
    if (draining_) add("Connection", "close");
    return MHD_queue_response(connection, reply.status, response.get());
  }

  const Limits& limits_;
  const HttpConfig& http_;
  Protocol& protocol_;
  Verifier verifier_;
  std::atomic<bool> draining_ = false;
  std::mutex mutex_;
  std::condition_variable idle_;
  std::size_t exchanges_ = 0;  ///< Guarded by mutex_.
};

}  // namespace

void serve_http(const Config& config, Protocol& protocol, const Crew& crew, int signals, const std::string& address) {
  HttpServer server(config, protocol);
  Descriptor listener = listen_at(address);
  const std::string url = url_of(listener);
  const unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL | MHD_USE_ITC;
  std::array<MHD_OptionItem, 6> options{{
      {MHD_OPTION_LISTEN_SOCKET, listener.release(), nullptr},
      {MHD_OPTION_CONNECTION_LIMIT, static_cast<std::intptr_t>(config.limits.connections), nullptr},
      {MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, nullptr},
      {MHD_OPTION_CONNECTION_MEMORY_LIMIT, connection_memory, nullptr},
      {MHD_OPTION_NOTIFY_COMPLETED, reinterpret_cast<std::intptr_t>(&HttpServer::on_end), &server},
      {MHD_OPTION_END, 0, nullptr},
  }};
  const std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> daemon(
      MHD_start_daemon(flags, 0, nullptr, nullptr, HttpServer::on_request, &server, MHD_OPTION_ARRAY, options.data(),
                       MHD_OPTION_END),
      MHD_stop_daemon);
  if (!daemon) throw sandbox::Failure(sandbox::cannot("start the HTTP server"));
  log_event("listening", {{"url", url}});

  pollfd signalled{signals, POLLIN, 0};
  TEMP_FAILURE_RETRY(poll(&signalled, 1, -1));
  server.drain(config.limits.drain);
  crew.stop();
  server.wait_until_idle(std::chrono::seconds(2));
}

}  // namespace weir::serve
