// The policy in force, read once: the options, weir.yaml and the built-in program table.
#pragma once

#include <string>
#include <vector>

#include "rules/policy.hpp"
#include "weir/enforce.hpp"

namespace weir::enforcement {

struct Settings {
  /// Every path is absolute and free of links.
  rules::GuardPolicy guard;
  std::vector<rules::Program> programs = rules::builtin_programs();
  /// Those that have not expired.
  std::vector<rules::Waiver> waivers;
  /// The weir.yaml that was read, if any.
  std::string config;
  /// For the user, at start.
  std::vector<std::string> notes;

  bool is_writable(std::string_view path) const;
};

/// A policy `on_trial` confines no server, so it may lie anywhere. Throws std::runtime_error.
Settings read_settings(const EnforceOptions& options, bool on_trial = false);

/// Whether `path` is one of the folders or beneath one.
bool is_within(std::string_view path, const std::vector<std::string>& folders);

/// HOME, and the account's own home where that differs.
std::vector<std::string> home_folders();

/// The time in UTC, as 2030-01-31T12:00:00Z.
std::string utc_now();

}  // namespace weir::enforcement
