#include <weir/command.hpp>
#include <weir/json.hpp>
#include <weir/sandbox.hpp>

weir::Result<weir::Output> run_notebook(const nlohmann::json& request) {
  static const weir::Command jupyter(weir::Sandbox(), {"jupyter", "execute", weir::slot::path("notebook")},
                                     {.root = weir::Root("workspace"), .writes = true});
  return jupyter.run({weir::untrusted(request["params"]["arguments"]["notebook"])});
}
