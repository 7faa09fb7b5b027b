#include <weir/command.hpp>
#include <weir/json.hpp>
#include <weir/sandbox.hpp>

weir::Result<weir::Output> install(const nlohmann::json& request) {
  static const weir::Command pip(
      weir::Sandbox(),
      {"pip", "install", "--no-index", "--find-links=wheels", "--target=packages", weir::slot::text("package")},
      {.root = weir::Root("workspace"), .writes = true});
  return pip.run({weir::untrusted(request["params"]["arguments"]["package"])});
}
