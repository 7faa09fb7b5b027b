// JSON from outside.
#pragma once

#include <nlohmann/json.hpp>

#include "runtime-guard/messages/quote.hpp"

namespace weir {

using Json = nlohmann::json;

/// Refuses nesting past `levels` and more than `values` as soon as they are met, and a repeated key, which another
/// reader might take the other way.
Result<Json> parse_json(std::string_view text, std::size_t levels, std::size_t values = SIZE_MAX);

std::string dump(const Json& value);

/// Null unless `object` is one and has the key.
const Json& member(const Json& object, std::string_view key);
/// Empty unless the member is text.
std::string text_of(const Json& object, std::string_view key);

}  // namespace weir
