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
#if __has_include("flat_packs.inc")
  static constexpr std::pair<std::string_view, std::string_view> flat_packs[] = {
#include "flat_packs.inc"
  };
  for (const auto& [name, flat] : flat_packs) read_pack(YamlValue::from_flat(flat, std::string(name)), true, policy);
#else
  for (const auto& [name, text] : builtin_packs()) read_pack(YamlValue::parse(text, std::string(name)), true, policy);
#endif
  return policy;
}

}  // namespace weir::rules
