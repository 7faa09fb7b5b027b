// One line of JSON on stderr for each event. No token, argument or result is ever written there.
#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

namespace weir::serve {

/// Empty fields are left out, and so is a negative duration.
void log_event(std::string_view event, std::initializer_list<std::pair<const char*, std::string_view>> fields = {},
               double milliseconds = -1);

}  // namespace weir::serve
