#include <weir/command.hpp>
#include <weir/json.hpp>

weir::Result<weir::Output> show_log(const nlohmann::json& request) {
  static const weir::Command log(weir::Root("."), {"git", "log", weir::slot::text("branch"), "--"});
  return log.run({weir::untrusted(request["params"]["arguments"]["branch"])});
}
