// JSON from outside.
#pragma once

#include <nlohmann/json.hpp>

#include "runtime-guard/serve/quote.hpp"

namespace weir::serve {

using Json = nlohmann::json;

/// Refuses nesting past `levels` as soon as it is met, and a repeated key, which a proxy might read the other way.
Result<Json> parse_json(std::string_view text, std::size_t levels);

std::string dump(const Json& value);

/// Null unless `object` is one and has the key.
const Json& member(const Json& object, std::string_view key);
/// Empty unless the member is text.
std::string text_of(const Json& object, std::string_view key);

}  // namespace weir::serve
