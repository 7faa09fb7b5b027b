// What a running task uses, as /proc shows it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "weir/descriptor.hpp"

namespace weir::sandbox {

class Usage {
 public:
  /// The task is every process of this PID namespace but the first, or else the given process group.
  explicit Usage(pid_t group);

  /// Looks at every process again. The other members answer for that moment.
  void sample();

  std::uint64_t threads() const { return threads_; }
  std::chrono::microseconds cpu_time() const;

  /// Counts a shared anonymous mapping at its full size, for as long as it may exist.
  void add_shared_mapping(std::uint64_t bytes) { new_mappings_.push_back(bytes); }
  /// The most that the sockets can hold.
  std::uint64_t socket_memory() const;
  /// Takes a quick upper bound, and looks closer only when that is over.
  bool memory_exceeds(std::uint64_t bytes);

  /// Lets the watchdog run ahead of a task that has more busy processes than the host has processors.
  void slow_down_crowd() const;

 private:
  struct Process {
    pid_t pid;
    pid_t parent;
    /// In /proc. A live thread's, when the first thread has ended.
    std::string folder;
    bool running;
  };

  std::uint64_t proportional_memory() const;
  void forget_unmapped();

  pid_t group_;
  Descriptor proc_;
  std::vector<Process> processes_;
  std::uint64_t threads_ = 0;
  std::uint64_t ticks_now_ = 0;
  std::uint64_t ticks_seen_ = 0;
  std::map<pid_t, std::uint64_t> ticks_by_process_;
  std::vector<std::uint64_t> mappings_;
  std::vector<std::uint64_t> new_mappings_;
};

/// Of the children that this process has reaped.
std::chrono::microseconds reaped_cpu_time();

}  // namespace weir::sandbox
