// Reads Untrusted from nlohmann-json: `weir::untrusted(call["arguments"])`, or `json.get<weir::Untrusted>()`.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "weir/untrusted.hpp"

namespace weir {

/// Throws Refused when the value nests more than `levels` deep.
template <class Json, std::enable_if_t<nlohmann::detail::is_basic_json<Json>::value, int> = 0>
Untrusted untrusted(const Json& json, int levels = 64) {
  if (json.is_string()) return json.template get<std::string>();
  if (json.is_boolean()) return json.template get<bool>();
  if (json.is_number_unsigned()) return json.template get<std::uint64_t>();
  if (json.is_number_integer()) return json.template get<std::int64_t>();
  if (json.is_number()) return json.template get<double>();
  if (!json.is_structured()) return nullptr;
  if (levels == 0) throw Refused({"", "too-large", "the arguments nest too deeply"});
  if (json.is_array()) {
    std::vector<Untrusted> items;
    items.reserve(json.size());
    for (const Json& item : json) items.push_back(untrusted(item, levels - 1));
    return Untrusted::list(std::move(items));
  }
  std::vector<std::pair<std::string, Untrusted>> members;
  members.reserve(json.size());
  for (const auto& member : json.items()) members.emplace_back(member.key(), untrusted(member.value(), levels - 1));
  return Untrusted::record(std::move(members));
}

template <class Json, std::enable_if_t<nlohmann::detail::is_basic_json<Json>::value, int> = 0>
void from_json(const Json& json, Untrusted& value) {
  value = untrusted(json);
}

}  // namespace weir
