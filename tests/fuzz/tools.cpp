// tools.yaml, up to where a declaration would open a file, connect or start a sandbox. Input: the file.
#include "runtime-guard/mappers/shape.hpp"
#include "runtime-guard/serve/slots.hpp"
#include "tests/fuzz/target.hpp"

namespace weir::test {

void fuzz(std::string_view input) {
  using namespace serve;
  try {
    const Config config("tools.yaml", std::string(input));
    for (const auto& [name, tool] : named_under(config.document, "tools")) {
      const std::vector<Slot> slots = read_slots(tool);
      if (!tool.find("command")) continue;
      const Shape shape = read_shape(tool.at("command"), slots);
      declared_at(tool, [&] { check_runs_no_code(std::get<std::string>(shape[0]), shape, {}, false); });
    }
  } catch (const rules::ConfigError& error) {
    require(std::string_view(error.what()).starts_with("tools.yaml:"), "an error names its place");
  }
}

}  // namespace weir::test
