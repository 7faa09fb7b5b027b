// What a name and a mode alone give away, on disk or in an archive.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string_view>

#include "weir/scan.hpp"

namespace weir::scan {

struct Objection {
  Hazard hazard;
  std::string_view reason;
};

std::optional<Objection> check_mode(mode_t mode);
/// For one component of a path.
std::optional<Objection> check_name(std::string_view name);

}  // namespace weir::scan
