#include <weir/command.hpp>
#include <weir/json.hpp>
#include <weir/sandbox.hpp>

weir::Result<weir::Output> run_python(const nlohmann::json& request) {
  static const weir::Command python(weir::Sandbox(), {"python3", "-c", weir::slot::text("code")});
  return python.run({weir::untrusted(request["params"]["arguments"]["code"])});
}
