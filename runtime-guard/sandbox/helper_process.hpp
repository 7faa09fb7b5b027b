// Finds, starts and reaps Weir's helper programs.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "weir/descriptor.hpp"

namespace weir::sandbox {

/// Throws when no folder has the program, or only a stranger's copy.
std::string find_helper(const std::string& name);

/// A child with an empty environment, a session of its own, and a socket as its stdin whose closing ends it.
class HelperProcess {
 public:
  explicit HelperProcess(const std::string& name);
  ~HelperProcess();
  HelperProcess(const HelperProcess&) = delete;
  HelperProcess& operator=(const HelperProcess&) = delete;

  int socket() const { return socket_.get(); }
  /// False once it has ended, and in a forked copy of the process that started it.
  bool is_usable() const;

 private:
  Descriptor socket_;
  pid_t pid_ = -1;
  pid_t parent_;
};

}  // namespace weir::sandbox
