#include "weir/address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "runtime-guard/mappers/filling.hpp"

namespace weir {
namespace {

Address from_ipv4(const void* four_bytes) {
  Address address{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF}};
  std::memcpy(&address.bytes[12], four_bytes, 4);
  return address;
}

bool within(const Address& address, const Address& first, unsigned bits) {
  if (std::memcmp(address.bytes.data(), first.bytes.data(), bits / 8) != 0) return false;
  return bits % 8 == 0 || (address.bytes[bits / 8] ^ first.bytes[bits / 8]) >> (8 - bits % 8) == 0;
}

std::optional<unsigned> number_up_to(std::string_view text, unsigned most) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number > most) return std::nullopt;
  return number;
}

std::pair<Address, unsigned> parse_range(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<Address> first = Address::parse(text.substr(0, slash));
  const unsigned width = text.find(':') == std::string_view::npos ? 32 : 128;
  const std::optional<unsigned> bits = slash == text.npos ? width : number_up_to(text.substr(slash + 1), width);
  if (!first || !bits) refuse_declaration("", "declaration", "'" + std::string(text) + "' is not an address or range");
  return {*first, *bits + 128 - width};
}

bool is_host_name(std::string_view host) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._";
  return !host.empty() && host[0] != '.' && host.find_first_not_of(letters) == std::string_view::npos;
}

bool host_matches(std::string_view allowed, std::string_view host) {
  if (const std::optional<Address> address = Address::parse(host)) {
    const std::optional<Address> named = Address::parse(allowed);
    return allowed == "*" || (named && named->bytes == address->bytes);
  }
  if (host.ends_with('.')) host.remove_suffix(1);
  if (!is_host_name(host)) return false;
  if (!allowed.starts_with('*')) return equal_ignoring_case(allowed, host);
  allowed.remove_prefix(1);
  return host.size() > allowed.size() && equal_ignoring_case(allowed, host.substr(host.size() - allowed.size()));
}

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  if (in_addr four{}; inet_pton(AF_INET, std::string(text).c_str(), &four) == 1) return from_ipv4(&four);
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  if (Address six; inet_pton(AF_INET6, std::string(text).c_str(), six.bytes.data()) == 1) return six;
  return std::nullopt;
}

std::optional<Address> Address::of(const sockaddr& address) {
  if (address.sa_family == AF_INET) return from_ipv4(&reinterpret_cast<const sockaddr_in&>(address).sin_addr);
  if (address.sa_family != AF_INET6) return std::nullopt;
  Address six;
  std::memcpy(six.bytes.data(), &reinterpret_cast<const sockaddr_in6&>(address).sin6_addr, six.bytes.size());
  return six;
}

AddressClass classify(const Address& address) {
  using enum AddressClass;
  struct Row {
    Row(const char* text, AddressClass kind) : range(parse_range(text)), kind(kind) {}
    bool holds(const Address& other) const { return within(other, range.first, range.second); }
    std::pair<Address, unsigned> range;
    AddressClass kind;
  };
  static const Row nat64("64:ff9b::/96", reserved);
  static const Row six_to_four("2002::/16", reserved);
  if (nat64.holds(address)) return classify(from_ipv4(&address.bytes[12]));
  if (six_to_four.holds(address)) return classify(from_ipv4(&address.bytes[2]));
  // IANA's special-purpose ranges, and the public address at which Azure serves each machine. The first match wins.
  static const Row table[] = {{"127.0.0.0/8", loopback},
                              {"::1", loopback},
                              {"10.0.0.0/8", private_use},
                              {"172.16.0.0/12", private_use},
                              {"192.168.0.0/16", private_use},
                              {"100.64.0.0/10", private_use},
                              {"fc00::/7", private_use},
                              {"169.254.0.0/16", link_local},
                              {"168.63.129.16", link_local},
                              {"fe80::/10", link_local},
                              {"224.0.0.0/4", multicast},
                              {"ff00::/8", multicast},
                              {"0.0.0.0/8", reserved},
                              {"192.0.0.0/24", reserved},
                              {"192.0.2.0/24", reserved},
                              {"192.88.99.0/24", reserved},
                              {"198.18.0.0/15", reserved},
                              {"198.51.100.0/24", reserved},
                              {"203.0.113.0/24", reserved},
                              {"240.0.0.0/4", reserved},
                              {"2001::/23", reserved},
                              {"2001:db8::/32", reserved},
                              {"3fff::/20", reserved},
                              {"0.0.0.0/0", global},
                              {"2000::/3", global}};
  for (const Row& row : table) {
    if (row.holds(address)) return row.kind;
  }
  return reserved;
}

NetworkPolicy::NetworkPolicy(const std::vector<std::string>& origins, const std::vector<std::string>& addresses) {
  for (const std::string& text : origins) {
    const bool secure = text.starts_with("https://");
    std::string_view host = secure || text.starts_with("http://") ? std::string_view(text).substr(secure ? 8 : 7) : "";
    if (host.ends_with('/')) host.remove_suffix(1);
    unsigned port = secure ? 443 : 80;
    if (const std::size_t colon = host.rfind(':'); colon != host.npos && !host.ends_with(']')) {
      port = number_up_to(host.substr(colon + 1), 65535).value_or(0);
      host = host.substr(0, colon);
    }
    const std::optional<Address> address = Address::parse(host);
    if (port == 0 || !(address || host == "*" || is_host_name(host.substr(host.starts_with("*.") ? 2 : 0)))) {
      refuse_declaration("", "declaration", "'" + text + "' is not an origin such as https://example.com:8443");
    }
    origins_.push_back({secure ? "https" : "http", std::string(host), static_cast<std::uint16_t>(port)});
    if (address) named_.push_back({*address, 128, origins_.back().port});
    if (!equal_ignoring_case(host, "localhost")) continue;
    for (const char* local : {"127.0.0.1", "::1"})
      named_.push_back({*Address::parse(local), 128, origins_.back().port});
  }
  for (const std::string& text : addresses) {
    const auto [first, bits] = parse_range(text);
    named_.push_back({first, bits, 0});
  }
}

Result<void> NetworkPolicy::check_origin(std::string_view scheme, std::string_view host, std::uint16_t port) const {
  for (const Origin& origin : origins_) {
    if (equal_ignoring_case(origin.scheme, scheme) && origin.port == port && host_matches(origin.host, host)) return {};
  }
  return Refusal{"", "origin", "leads to an origin that is not allowed"};
}

Result<void> NetworkPolicy::check_address(const Address& address, std::uint16_t port) const {
  const auto names = [&](const Range& range) {
    return (range.port == 0 || range.port == port) && within(address, range.first, range.bits);
  };
  if (classify(address) == AddressClass::global || std::ranges::any_of(named_, names)) return {};
  return Refusal{"", "address", "leads to a private, local or reserved address"};
}

}  // namespace weir
