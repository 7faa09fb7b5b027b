#include <weir/json.hpp>
#include <weir/url.hpp>

weir::Result<weir::Response> fetch(const nlohmann::json& request) {
  static const weir::Url docs = weir::Url::within({"https://docs.example.com"});
  return docs.fetch({weir::untrusted(request["params"]["arguments"]["url"])});
}
