// Path resolution beneath a directory descriptor. Failures are errno values; EXDEV means "leads outside".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "weir/descriptor.hpp"

namespace weir {

/// openat2, kept beneath `directory`. Sets errno on failure.
Descriptor open_beneath(int directory, const char* path, std::uint64_t flags, bool follow_links = false);

/// The root's descriptor, and the two absolute names by which it is known.
struct Anchor {
  Descriptor descriptor;
  std::string canonical;
  std::string declared;
};

/// Works out the link-free path from the root ("" for the root itself), so that rules on names see the real ones.
/// The answer is then opened without following links: a link swapped in afterwards fails instead of redirecting.
int resolve(const Anchor& root, std::string_view path, bool follow_last, std::string& resolved);

}  // namespace weir
