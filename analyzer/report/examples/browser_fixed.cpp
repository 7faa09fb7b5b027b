#include <weir/command.hpp>
#include <weir/json.hpp>
#include <weir/sandbox.hpp>

weir::Result<weir::Output> render(const nlohmann::json& request) {
  static const weir::Command chromium(weir::Sandbox(),
                                      {"chromium", "--headless", "--dump-dom", weir::slot::path("page")},
                                      {.root = weir::Root("workspace"), .writes = true});
  return chromium.run({weir::untrusted(request["params"]["arguments"]["page"])});
}
