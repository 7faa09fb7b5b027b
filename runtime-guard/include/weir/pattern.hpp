// Text that wholly matches an RE2 pattern. RE2 runs in linear time, whatever the model sends.
#pragma once

#include <string>

#include "weir/slot.hpp"

namespace weir {

class Pattern {
 public:
  /// Throws Refused unless RE2 accepts it.
  explicit Pattern(const std::string& expression);
  Result<std::string> match(const Untrusted& value) const;

 private:
  Slot slot_;
};

namespace slot {
Slot matching(std::string name, const std::string& expression);
}

}  // namespace weir
