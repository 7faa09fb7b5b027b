// Slots as the tools file spells them.
#pragma once

#include <vector>

#include "runtime-guard/serve/config.hpp"
#include "weir/command.hpp"

namespace weir::serve {

/// Runs a mapper's declaration, and turns its refusal into an error at this place in the file.
template <class Declare>
auto declared_at(const YamlValue& place, Declare declare) {
  try {
    return declare();
  } catch (const Refused& refused) {
    const Refusal& refusal = refused.refusal();
    place.fail((refusal.argument.empty() ? "" : "'" + refusal.argument + "' ") + refusal.reason + " (" + refusal.rule +
               ")");
  }
}

/// Those under the tool's `slots`.
std::vector<Slot> read_slots(const YamlValue& tool);

/// Words such as `[git, log, "--author={who}", "{revision}"]`.
Shape read_shape(const YamlValue& words, const std::vector<Slot>& slots);

const Slot& slot_named(const YamlValue& place, const std::string& name, const std::vector<Slot>& slots);

/// A slot's pattern as JSON Schema takes it, in ECMAScript's syntax. Empty if it uses more than that and RE2 share.
std::string json_schema_pattern(const Slot& slot);

}  // namespace weir::serve
