// Any text is a model's effects, or an error for the user.
#include <stdexcept>

#include "rules/effect.hpp"
#include "tests/fuzz/target.hpp"

void weir::test::fuzz(std::string_view input) {
  try {
    for (const rules::Effect& effect : rules::parse_effects(input))
      require(effect.uses(effect.verb), "an effect uses its own verb");
  } catch (const std::invalid_argument& error) {
    require(*error.what() != '\0', "an error has a message");
  }
}
