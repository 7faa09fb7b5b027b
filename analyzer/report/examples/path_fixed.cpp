#include <weir/json.hpp>
#include <weir/root.hpp>

weir::Result<std::string> read_file(const nlohmann::json& request) {
  static const weir::Root workspace("workspace");
  return workspace.read(weir::untrusted(request["params"]["arguments"]["path"]));
}
