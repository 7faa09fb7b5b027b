#include <weir/json.hpp>
#include <weir/template.hpp>

weir::Result<std::string> greet(const nlohmann::json& request) {
  static const weir::Template page(weir::Template::html, "<p>Hello, {{name}}. You have {{count}} notes.</p>");
  return page.render({weir::untrusted(request["params"]["arguments"]["name"]), 3});
}
