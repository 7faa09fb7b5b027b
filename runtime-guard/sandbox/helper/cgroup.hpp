// A memory cgroup for each task, where this process may make one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weir/descriptor.hpp"

namespace weir::sandbox {

class Cgroups {
 public:
  /// Uses the named cgroup, or else this process's own. Removes what killed helpers left in it.
  explicit Cgroups(const std::string& named);

  /// Returns the file that a process joins it by and the file that counts its kills; or nothing, when no cgroup was
  /// named and none can be made.
  std::vector<Descriptor> make(int sandbox, std::uint64_t memory_bytes) const;
  void remove(int sandbox) const;

 private:
  std::string name_for(int sandbox) const;

  Descriptor parent_;
  bool required_;
  bool unified_ = false;
};

}  // namespace weir::sandbox
