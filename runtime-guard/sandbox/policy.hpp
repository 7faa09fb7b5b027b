// What a policy means: the helper's settings, and what its tier goes without.
#pragma once

#include "runtime-guard/sandbox/wire.hpp"
#include "weir/sandbox.hpp"

namespace weir::sandbox {

/// Throws Refused for a policy that makes no sense.
Settings settings_for(const SandboxPolicy& policy);

std::vector<std::string> lacked_by(SandboxTier tier, int landlock_abi);

}  // namespace weir::sandbox
