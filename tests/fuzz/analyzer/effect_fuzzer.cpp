// Any text is a model's effects, or an error for the user.
#include <stdexcept>

#include "rules/effect.hpp"
#include "tests/fuzz/analyzer/fuzz_target.hpp"

void weir::fuzz::run(std::string_view input) {
  try {
    for (const rules::Effect& effect : rules::parse_effects(input)) require(effect.uses(effect.verb));
  } catch (const std::invalid_argument& error) {
    require(*error.what() != '\0');
  }
}
