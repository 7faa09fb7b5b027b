#include <weir/command.hpp>
#include <weir/json.hpp>
#include <weir/sandbox.hpp>

weir::Result<weir::Output> build(const nlohmann::json& request) {
  static const weir::Command make(weir::Sandbox(), {"make", weir::slot::identifier("target")},
                                  {.root = weir::Root("workspace"), .writes = true});
  return make.run({weir::untrusted(request["params"]["arguments"]["target"])});
}
