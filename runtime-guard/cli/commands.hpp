// weir-guard's built-in subcommands. Each gets its own name as its first argument, and returns the exit status.
#pragma once

#include <span>

#include "runtime-guard/cli/options.hpp"

namespace weir::cli {

int sandbox_command(std::span<char*> arguments);
int scan_command(std::span<char*> arguments);

}  // namespace weir::cli
