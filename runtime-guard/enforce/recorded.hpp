// The input of `weir-guard judge`.
#pragma once

#include <nlohmann/json.hpp>

#include "runtime-guard/enforce/judge/judge.hpp"

namespace weir::enforcement {

/// Decides one record as a session would, with nothing remembered from any other. Throws std::exception for a bad one.
std::optional<Objection> decide_record(const nlohmann::json& record, Settings settings);

}  // namespace weir::enforcement
