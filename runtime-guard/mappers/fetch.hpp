// libcurl both checks and fetches a URL, so the two cannot read it differently.
#pragma once

#include "weir/address.hpp"
#include "weir/url.hpp"

namespace weir {

/// The URL as libcurl spells it, if its origin is allowed.
Result<std::string> checked_url(const std::string& url, const NetworkPolicy& policy);
Result<Response> fetch_url(std::string url, const NetworkPolicy& policy, const UrlOptions& options);

}  // namespace weir
