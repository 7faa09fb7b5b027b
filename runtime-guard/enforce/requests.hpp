// Where a client's messages carry text that a model or a tool may have written, in any revision of MCP.
#pragma once

#include <functional>

#include "runtime-guard/messages/json.hpp"

namespace weir::enforcement {

inline constexpr int deepest_message = 200;

/// `argument` is the name that the log gives the text.
using TextVisitor = std::function<void(const std::string& argument, const std::string& text)>;

/// It goes by where the text stands and not by the method, so that new methods with the same members are covered.
void visit_untrusted_text(const Json& message, const TextVisitor& visit);

}  // namespace weir::enforcement
