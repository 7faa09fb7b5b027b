// The outer line, which holds for transformed text and static programs too.
#pragma once

#include "runtime-guard/enforce/settings.hpp"
#include "runtime-guard/sandbox/helper/landlock.hpp"

namespace weir::enforcement {

inline constexpr int landlock_abi_for_truncation = 3;

/// Writes go to the roots and to `write`; anything can be read but credentials. Throws when the kernel has no Landlock.
sandbox::Ruleset confinement_for(const Settings& settings);

}  // namespace weir::enforcement
