// Which origins and addresses may be reached. Pure functions: nothing here resolves a name or connects.
#pragma once

#include <sys/socket.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/result.hpp"

namespace weir {

/// IPv6, with IPv4 in its mapped form (::ffff:a.b.c.d).
struct Address {
  std::array<std::uint8_t, 16> bytes{};

  /// Dotted decimal, or IPv6 with or without brackets.
  static std::optional<Address> parse(std::string_view text);
  static std::optional<Address> of(const sockaddr& address);
};

enum class AddressClass : std::uint8_t { global, loopback, private_use, link_local, multicast, reserved };

/// An IPv6 address that carries an IPv4 one (NAT64, 6to4) has that one's class.
AddressClass classify(const Address& address);

/// Thread-safe. With no origins, it denies everything.
class NetworkPolicy {
 public:
  /// An origin is "https://host", with an optional port. The host may be "*.example.com" or "*".
  /// Only global addresses are allowed, and those named: in `addresses` ("10.0.0.0/8"), or as an origin's host, which
  /// includes "localhost". Throws Refused for text that it cannot read.
  explicit NetworkPolicy(const std::vector<std::string>& origins, const std::vector<std::string>& addresses = {});

  Result<void> check_origin(std::string_view scheme, std::string_view host, std::uint16_t port) const;
  /// For the address about to be connected to, once its origin has passed.
  Result<void> check_address(const Address& address, std::uint16_t port) const;

 private:
  struct Origin {
    std::string scheme;
    std::string host;
    std::uint16_t port = 0;
  };
  struct Range {
    Address first;
    unsigned bits = 128;
    /// Zero for any.
    std::uint16_t port = 0;
  };

  std::vector<Origin> origins_;
  std::vector<Range> named_;
};

}  // namespace weir
