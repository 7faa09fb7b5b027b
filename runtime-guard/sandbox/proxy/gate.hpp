// Which connections the proxy makes. The checks are those of Url.
#pragma once

#include <string>
#include <string_view>

#include "weir/address.hpp"
#include "weir/descriptor.hpp"

namespace weir::sandbox {

/// The rule of a refusal for a destination that is allowed, and does not answer.
inline constexpr const char* unreachable = "unreachable";

/// Connects to "host[:port]". The origin is checked before any name is looked up, so that a name carries nothing out,
/// and then each address just before it is used. What goes through a tunnel cannot be seen, so either scheme allows
/// one.
Result<Descriptor> connect_if_allowed(const NetworkPolicy& policy, std::string_view authority, bool tunnel);

}  // namespace weir::sandbox
