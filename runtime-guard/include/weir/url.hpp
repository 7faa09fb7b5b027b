// A URL whose origin the program chose, and a fetch that checks each address as it connects.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "weir/slot.hpp"

namespace weir {

struct UrlOptions {
  /// More origins that a redirect may lead to. See NetworkPolicy for the forms of these two.
  std::vector<std::string> origins;
  /// Private addresses and ranges that may be connected to.
  std::vector<std::string> addresses;
  /// "Name: value". They go to the first origin, which under within() the model picks, and not on to another.
  std::vector<std::string> headers;
  /// For the whole fetch, redirects included.
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
  /// After decompression.
  std::size_t max_bytes = std::size_t{8} << 20U;
  unsigned max_redirects = 5;
  /// Certificates to trust in place of the system's.
  std::string ca_file;
};

struct Response {
  int status = 0;
  std::string content_type;
  std::string body;
  /// After redirects.
  std::string url;
};

/// The constructor and within() declare, and throw Refused. Thread-safe, and cheap to copy.
class Url {
 public:
  /// Text such as "https://example.com/users/{name}?q={query}". A hole not in `slots` is a scalar.
  explicit Url(std::string_view text, const std::vector<Slot>& slots = {}, UrlOptions options = {});
  /// Has one slot, "url", that takes a whole URL at any of these origins.
  static Url within(const std::vector<std::string>& origins, UrlOptions options = {});

  /// A GET. It uses no proxy, since a proxy would hide the address.
  Result<Response> fetch(Values values = {}) const;
  /// The URL as text. Only its origin has been checked: addresses and redirects are fetch()'s work.
  Result<std::string> fill(Values values) const;
  const std::vector<Slot>& slots() const;

 private:
  struct State;
  explicit Url(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

}  // namespace weir
