#include <weir/command.hpp>
#include <weir/json.hpp>

weir::Result<weir::Output> search(const nlohmann::json& request) {
  static const weir::Command grep(weir::Root("."), {"grep", "-r", "--", weir::slot::text("pattern"), "."});
  return grep.run({weir::untrusted(request["params"]["arguments"]["pattern"])});
}
