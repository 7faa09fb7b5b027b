// The folders that one task may write to.
#pragma once

#include <cstdint>
#include <string>

#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/helper/host.hpp"

namespace weir::sandbox {

struct DiskUse {
  std::uint64_t bytes = 0;
  std::uint64_t files = 0;
};

/// With namespaces, a tmpfs that the kernel caps and that goes with them. Without, a temporary folder of the host.
class Workspace {
 public:
  explicit Workspace(const Host& host);
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  /// The path by which the task reaches "in", "out" or "tmp".
  std::string path(const char* name) const { return prefix_ + "/" + name; }
  /// For a task that cannot reach the caller's folder as its own user, and has no mount to show it.
  void copy_input(int source) const;

  DiskUse use() const;
  std::uint64_t largest_file() const;
  /// /out, readable throughout; or nothing when it is empty.
  Descriptor output() const;

 private:
  void mount_memory();
  void make_temporary_folder();
  void restore_mode() const;
  void remove() const;
  void walk_written(const Visitor& visit) const;

  const Host& host_;
  std::string prefix_;
  Descriptor top_;
  Descriptor out_;
  std::uint64_t own_files_ = 0;
};

}  // namespace weir::sandbox
