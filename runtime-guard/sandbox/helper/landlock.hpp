// Landlock: a second wall around the files, which holds whatever the mounts show.
#pragma once

#include <cstdint>
#include <string>

#include "weir/descriptor.hpp"

namespace weir::sandbox {

/// Negative, with errno set, when the kernel has no Landlock.
int kernel_landlock_abi();

/// Denies every access that this ABI knows, but for what is allowed. With ABI 0 it does nothing.
class Ruleset {
 public:
  enum class Access : std::uint8_t { read, list, device, write };

  explicit Ruleset(int abi);

  void allow(int file, Access access);
  /// Passes over a path that does not exist.
  void allow(const std::string& path, Access access);
  /// What the base shows, for the tier that has no base.
  void allow_system();
  void enforce();

 private:
  void allow_public_part(const std::string& folder);

  Descriptor rules_;
  std::uint64_t handled_ = 0;
};

}  // namespace weir::sandbox
