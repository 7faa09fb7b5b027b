// What a sandbox may use, how strong it is, and how its task can end.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace weir {

/// Each limit covers the whole task: every process and thread together. None can be turned off.
struct SandboxLimits {
  std::chrono::milliseconds wall_time = std::chrono::seconds(60);
  /// Zero stands for twice `wall_time`.
  std::chrono::milliseconds cpu_time{0};
  /// Files that the task writes live in memory, so they count here too.
  std::uint64_t memory_bytes = 1ULL << 30U;
  /// Processes and threads that exist at one time.
  std::uint64_t processes = 256;
  std::uint64_t file_bytes = 256ULL << 20U;
  /// Files, folders and links in /out, /tmp and /dev/shm together.
  std::uint64_t files = 50'000;
  std::uint64_t disk_bytes = 512ULL << 20U;
  /// Stdout and stderr together.
  std::uint64_t output_bytes = 16ULL << 20U;
};

enum class SandboxTier : std::uint8_t {
  full,
  weaker_without_landlock,    ///< For a kernel that has no Landlock.
  weaker_without_namespaces,  ///< For a container, or a host that forbids user namespaces.
};

enum class SandboxOutcome : std::uint8_t {
  exited,
  signalled,
  violation,  ///< A system call of another architecture. Other refused calls fail with an error code.
  wall_time_limit,
  cpu_limit,
  memory_limit,
  process_limit,
  file_size_limit,
  file_count_limit,
  disk_limit,
  output_limit,
  not_found,       ///< The sandbox has no such program.
  not_executable,  ///< The program is there, and the kernel would not start it.
};

/// What enforces the memory limit.
enum class MemoryEnforcer : std::uint8_t { cgroup, watchdog };

std::string_view name_of(SandboxTier tier);
std::string_view name_of(SandboxOutcome outcome);
std::string_view name_of(MemoryEnforcer enforcer);

}  // namespace weir
