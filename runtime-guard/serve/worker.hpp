// A process that holds the mappers and runs one call at a time. It is sent a tool's arguments and nothing else.
#pragma once

#include <string>

#include "runtime-guard/serve/channel.hpp"
#include "weir/result.hpp"

namespace weir::serve {

/// Serves `worker_socket`, and exits the moment that it closes.
int run_worker();

/// A refusal in the form of a worker's answer.
Message refusal_message(const Refusal& refusal);

}  // namespace weir::serve
