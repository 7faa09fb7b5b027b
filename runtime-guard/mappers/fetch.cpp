#include "runtime-guard/mappers/fetch.hpp"

#include <curl/curl.h>

#include <algorithm>

namespace weir {
namespace {

template <auto release>
struct Releaser {
  void operator()(auto* pointer) const { release(pointer); }
};

struct Target {
  std::unique_ptr<CURLU, Releaser<curl_url_cleanup>> parsed{curl_url()};
  std::uint16_t port = 0;

  std::string part(CURLUPart which, unsigned flags = 0) const {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, flags);
    const std::unique_ptr<char, Releaser<curl_free>> owned(text);
    return text ? text : "";
  }
  std::string origin() const {
    return part(CURLUPART_SCHEME) + " " + part(CURLUPART_HOST) + " " + std::to_string(port);
  }
};

Result<Target> target_of(const std::string& url, const NetworkPolicy& policy) {
  Target target;
  if (url.find('\0') != std::string::npos || curl_url_set(target.parsed.get(), CURLUPART_URL, url.c_str(), 0) != 0) {
    return Refusal{"", "url", "is not a whole, well-formed URL"};
  }
  if (!target.part(CURLUPART_USER).empty() || !target.part(CURLUPART_PASSWORD).empty()) {
    return Refusal{"", "url", "may not hold a user name or password"};
  }
  target.port = std::stoi("0" + target.part(CURLUPART_PORT, CURLU_DEFAULT_PORT));
  const Result<void> allowed =
      policy.check_origin(target.part(CURLUPART_SCHEME), target.part(CURLUPART_HOST), target.port);
  if (!allowed) return allowed.refusal();
  return target;
}

/// libcurl encodes the spaces and accents of a Location only when it follows one itself.
std::string redirected(const Target& from, const char* location) {
  Target to;
  to.parsed.reset(curl_url_dup(from.parsed.get()));
  const CURLUcode code = curl_url_set(to.parsed.get(), CURLUPART_URL, location, CURLU_URLENCODE | CURLU_ALLOW_SPACE);
  return code == CURLUE_OK ? to.part(CURLUPART_URL) : location;
}

struct Transfer {
  const NetworkPolicy& policy;
  std::uint16_t port;
  std::size_t max_bytes;
  Response response;
  Result<void> verdict;
};

curl_socket_t open_socket(void* context, curlsocktype, curl_sockaddr* peer) {
  auto& transfer = *static_cast<Transfer*>(context);
  transfer.verdict = transfer.policy.check_address(Address::of(peer->addr).value_or(Address()), transfer.port);
  return transfer.verdict ? socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol) : CURL_SOCKET_BAD;
}

std::size_t take_bytes(char* bytes, std::size_t, std::size_t size, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  if (size > transfer.max_bytes - transfer.response.body.size()) return 0;
  transfer.response.body.append(bytes, size);
  return size;
}

Refusal refusal_for(CURLcode code, const Transfer& transfer) {
  if (code == CURLE_OPERATION_TIMEDOUT) return {"", "time-limit", "the fetch ran out of time"};
  if (code == CURLE_WRITE_ERROR) {
    return {"", "too-large", "the response is longer than " + std::to_string(transfer.max_bytes) + " bytes"};
  }
  return transfer.verdict ? Refusal{"", "network", curl_easy_strerror(code)} : transfer.verdict.refusal();
}

}  // namespace

Result<std::string> checked_url(const std::string& url, const NetworkPolicy& policy) {
  const Result<Target> target = target_of(url, policy);
  if (!target) return target.refusal();
  return target->part(CURLUPART_URL);
}

Result<Response> fetch_url(std::string url, const NetworkPolicy& policy, const UrlOptions& options) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  const auto start = std::chrono::steady_clock::now();
  std::unique_ptr<curl_slist, Releaser<curl_slist_free_all>> headers;
  for (const std::string& header : options.headers) headers.reset(curl_slist_append(headers.release(), header.c_str()));
  std::string first_origin;
  for (unsigned hop = 0; hop <= options.max_redirects; ++hop) {
    const Result<Target> target = target_of(url, policy);
    if (!target) return target.refusal();
    if (hop == 0) first_origin = target->origin();
    if (target->origin() != first_origin) headers.reset();

    Transfer transfer{policy, target->port, options.max_bytes};
    const std::unique_ptr<CURL, Releaser<curl_easy_cleanup>> curl(curl_easy_init());
    CURLcode code = started;
    const auto set = [&](CURLoption option, auto value) {
      if (code == CURLE_OK) code = curl_easy_setopt(curl.get(), option, value);
    };
    const auto spent = std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    set(CURLOPT_CURLU, target->parsed.get());
    set(CURLOPT_PROXY, "");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_TIMEOUT_MS, std::max<long>((options.timeout - spent).count(), 1));
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    // Or else it waits past the time limit for its thread that looks up the name. That thread cleans up after itself.
    set(CURLOPT_QUICK_EXIT, 1L);
#endif
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_USERAGENT, "weir");
    set(CURLOPT_HTTPHEADER, headers.get());
    set(CURLOPT_OPENSOCKETFUNCTION, open_socket);
    set(CURLOPT_OPENSOCKETDATA, &transfer);
    set(CURLOPT_WRITEFUNCTION, take_bytes);
    set(CURLOPT_WRITEDATA, &transfer);
    if (!options.ca_file.empty()) {
      set(CURLOPT_CAINFO, options.ca_file.c_str());
      set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
    if (code == CURLE_OK) code = curl_easy_perform(curl.get());
    if (code != CURLE_OK) return refusal_for(code, transfer);

    const char* text = nullptr;
    if (curl_easy_getinfo(curl.get(), CURLINFO_REDIRECT_URL, &text) == CURLE_OK && text) {
      url = redirected(*target, text);
      continue;
    }
    long status = 0;
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl.get(), CURLINFO_CONTENT_TYPE, &text);
    return Response{static_cast<int>(status), text ? text : "", std::move(transfer.response.body), url};
  }
  return Refusal{"", "redirects", "leads through more than " + std::to_string(options.max_redirects) + " redirects"};
}

}  // namespace weir
