// Which argument shapes may be declared, and which values may fill them.
#pragma once

#include "weir/command.hpp"

namespace weir {

/// Throws Refused when a value could become an option's name, or the shape is malformed.
void check_shape(const Shape& shape, const CommandOptions& options);

/// Throws Refused when `program` would run model text as code. `fed` is whether such text can reach its stdin.
void check_runs_no_code(const std::string& program, const Shape& shape, const CommandOptions& options, bool fed);

/// Adds the arguments for one checked value.
Result<void> add_arguments(const Slot& slot, const Untrusted& value, const CommandOptions& options,
                           std::vector<std::string>& arguments);

}  // namespace weir
