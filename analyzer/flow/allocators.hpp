// A project's own allocator is taken at its word. Followed inside, it would make all that it hands out one object.
#pragma once

#include "analyzer/ir/ir.hpp"

namespace weir::flow {

enum class Allocation : std::uint8_t { none, makes, resizes, frees };

Allocation allocation_by(const ir::Function& function);

}  // namespace weir::flow
