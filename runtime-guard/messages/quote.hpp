// Writing JSON, for files that need not pay for nlohmann-json's header.
#pragma once

#include <string>
#include <string_view>

#include "weir/untrusted.hpp"

namespace weir {

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string quote(std::string_view text);
void append_quoted(std::string& json, std::string_view text);

/// For a scalar, or a list of them.
std::string to_json(const Untrusted& value);

}  // namespace weir
