#include "rules/policy.hpp"
#include "rules/yaml_reader.hpp"

namespace weir::rules {

std::span<const std::pair<std::string_view, std::string_view>> builtin_packs() {
  static constexpr std::pair<std::string_view, std::string_view> packs[] = {
#include "packs.inc"
  };
  return packs;
}

Policy builtin_policy() {
  Policy policy{.programs = builtin_programs()};
  for (const auto& [name, text] : builtin_packs()) read_pack(YamlValue::parse(text, std::string(name)), true, policy);
  return policy;
}

}  // namespace weir::rules
