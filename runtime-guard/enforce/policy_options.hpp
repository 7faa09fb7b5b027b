// The options that `weir-guard run` and `weir-guard judge` share.
#pragma once

#include "runtime-guard/cli/options.hpp"
#include "weir/enforce.hpp"

namespace weir::enforcement {

inline auto adding_to(std::vector<std::string>& values) {
  return [&values](const std::string& value) { values.push_back(value); };
}

inline std::vector<cli::Option> policy_options(EnforceOptions& options) {
  return {{"root", "DIR", "Where untrusted paths may lead (the working directory)", adding_to(options.roots)},
          {"origin", "URL", "An origin that untrusted text may choose (none)", adding_to(options.origins)},
          {"config", "FILE", "The policy (the nearest weir.yaml)",
           [&](const std::string& file) { options.config = file; }}};
}

}  // namespace weir::enforcement
