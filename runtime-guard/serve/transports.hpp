// Each serves until `signals` is readable, lets the calls under way finish within the drain time, and returns.
#pragma once

#include "runtime-guard/serve/protocol.hpp"

namespace weir::serve {

/// After the drain, for a client to read why its calls were ended.
inline constexpr std::chrono::seconds last_answers_time{5};

/// Also returns when stdin ends and its calls are answered, and at once when stdout's reader is gone.
void serve_stdio(const Config& config, Protocol& protocol, const Crew& crew, int signals);

/// Requires `config.http`.
void serve_http(const Config& config, Protocol& protocol, const Crew& crew, int signals, const std::string& address);

}  // namespace weir::serve
