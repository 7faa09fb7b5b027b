#pragma once

#include <string>
#include <vector>

namespace weir::serve {

/// Who Pomerium says is calling.
struct Identity {
  std::string subject;
  std::string email;
  std::vector<std::string> groups;
};

}  // namespace weir::serve
