#include "runtime-guard/sandbox/policy.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "weir/address.hpp"

namespace weir {

std::string_view name_of(SandboxTier tier) {
  constexpr std::array<std::string_view, 3> names = {"full", "weaker-without-landlock", "weaker-without-namespaces"};
  return names.at(static_cast<std::size_t>(tier));
}

std::string_view name_of(SandboxOutcome outcome) {
  constexpr std::array<std::string_view, 13> names = {
      "exited",       "signalled",     "violation",       "wall-time-limit",  "cpu-limit",
      "memory-limit", "process-limit", "file-size-limit", "file-count-limit", "disk-limit",
      "output-limit", "not-found",     "not-executable"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string_view name_of(MemoryEnforcer enforcer) { return enforcer == MemoryEnforcer::cgroup ? "cgroup" : "watchdog"; }

namespace sandbox {
namespace {

[[noreturn]] void refuse(const char* argument, const std::string& reason) {
  throw Refused({argument, "bad-policy", reason});
}

void require_between(const char* argument, std::uint64_t value, std::uint64_t least, std::uint64_t most,
                     const char* range) {
  if (value < least || value > most) refuse(argument, std::string("must be from ") + range);
}

void check(const SandboxLimits& limits) {
  constexpr std::uint64_t year = 366ULL * 24 * 3600 * 1000;
  constexpr std::uint64_t pebibyte = 1ULL << 50U;
  require_between("wall_time", limits.wall_time.count(), 1, year, "1 ms to a year");
  require_between("cpu_time", limits.cpu_time.count(), 0, year, "0 to a year");
  require_between("memory_bytes", limits.memory_bytes, 4U << 20U, pebibyte, "4 MiB to 1 PiB");
  require_between("processes", limits.processes, 1, 1U << 22U, "1 to 4194304");
  require_between("files", limits.files, 0, 1U << 30U, "0 to 1073741824");
  require_between("file_bytes", limits.file_bytes, 0, pebibyte, "0 to 1 PiB");
  require_between("disk_bytes", limits.disk_bytes, 0, pebibyte, "0 to 1 PiB");
  require_between("output_bytes", limits.output_bytes, 0, pebibyte, "0 to 1 PiB");
}

std::string shown_path(const std::filesystem::path& given) {
  std::error_code error;
  std::filesystem::path path = std::filesystem::absolute(given, error).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  if (error || !std::filesystem::exists(path, error)) refuse("read_only", given.string() + " does not exist");
  for (const std::filesystem::path& form : {path, std::filesystem::canonical(path, error)}) {
    const std::string top = form.has_relative_path() ? form.relative_path().begin()->string() : "";
    if (top.empty() || top == "proc" || top == "dev" || top == "in" || top == "out" || form == "/tmp") {
      refuse("read_only", given.string() + " would cover one of the sandbox's own folders");
    }
  }
  return path;
}

}  // namespace

Settings settings_for(const SandboxPolicy& policy) {
  check(policy.limits);
  require_between("pool", policy.pool, 0, 1024, "0 to 1024");
  if (policy.newest_landlock_abi < 1) refuse("newest_landlock_abi", "must be at least 1");

  Settings settings{.limits = policy.limits, .tier = policy.tier, .newest_landlock_abi = policy.newest_landlock_abi};
  if (settings.limits.cpu_time.count() == 0) settings.limits.cpu_time = 2 * settings.limits.wall_time;
  const NetworkPolicy readable(policy.allowed_origins, policy.allowed_addresses);
  settings.proxy = !policy.allowed_origins.empty();
  if (settings.proxy && policy.tier == SandboxTier::weaker_without_namespaces) {
    refuse("allowed_origins", "needs a network namespace, so the tier weaker-without-namespaces has no network at all");
  }
  if (!policy.cgroup.empty()) settings.cgroup = std::filesystem::absolute(policy.cgroup);
  const char* temporary = std::getenv("TMPDIR");
  settings.temporary_folder = temporary && temporary[0] == '/' ? temporary : "/tmp";
  for (const std::filesystem::path& path : policy.read_only) settings.read_only.push_back(shown_path(path));
  // A folder must be mounted before what lies inside it.
  std::ranges::sort(settings.read_only);
  return settings;
}

std::vector<std::string> lacked_by(SandboxTier tier, int landlock_abi) {
  if (tier == SandboxTier::full) return {};
  if (tier == SandboxTier::weaker_without_landlock) return {"landlock", "fifo-isolation"};
  std::vector<std::string> lacked = {"namespaces", "metadata-isolation", "kernel-disk-limits", "socket-memory-limit"};
  if (landlock_abi < landlock_abi_for_signals) lacked.emplace_back("signal-isolation");
  return lacked;
}

}  // namespace sandbox
}  // namespace weir
