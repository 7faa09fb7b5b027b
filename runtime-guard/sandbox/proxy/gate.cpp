#include "runtime-guard/sandbox/proxy/gate.hpp"

#include <netdb.h>
#include <netinet/tcp.h>

#include <charconv>
#include <memory>

#include "runtime-guard/sandbox/failure.hpp"

namespace weir::sandbox {
namespace {

/// Returns none, with errno set, so that the next address gets its turn.
Descriptor connect_to(const addrinfo& address) {
  Descriptor server(socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  const int retries = 2;
  setsockopt(server.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(server.get(), IPPROTO_TCP, TCP_SYNCNT, &retries, sizeof retries);
  if (connect(server.get(), address.ai_addr, address.ai_addrlen) < 0) server.reset();
  return server;
}

}  // namespace

Result<Descriptor> connect_if_allowed(const NetworkPolicy& policy, std::string_view authority, bool tunnel) {
  std::string_view host = authority;
  std::uint16_t port = tunnel ? 443 : 80;
  if (const std::size_t colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    const auto [end, error] = std::from_chars(host.begin() + colon + 1, host.end(), port);
    if (error != std::errc() || end != host.end()) return Refusal{"", "origin", "has no valid port"};
    host = host.substr(0, colon);
  }
  if (!tunnel || !policy.check_origin("https", host, port)) {
    if (const Result<void> allowed = policy.check_origin("http", host, port); !allowed) return allowed.refusal();
  }

  const std::string name(host.starts_with('[') ? host.substr(1, host.size() - 2) : host);
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(name.c_str(), std::to_string(port).c_str(), &wanted, &first); error != 0) {
    return Refusal{"", unreachable, gai_strerror(error)};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(first, freeaddrinfo);
  Refusal refusal{"", unreachable, "has no address"};
  for (const addrinfo* entry = first; entry; entry = entry->ai_next) {
    const std::optional<Address> address = Address::of(*entry->ai_addr);
    if (!address) continue;
    if (const Result<void> allowed = policy.check_address(*address, port); !allowed) {
      refusal = allowed.refusal();
    } else if (Descriptor server = connect_to(*entry)) {
      return server;
    } else {
      refusal = {"", unreachable, cannot("connect")};
    }
  }
  return refusal;
}

}  // namespace weir::sandbox
