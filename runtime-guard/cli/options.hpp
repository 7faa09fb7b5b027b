// Command-line parsing for weir-guard's built-in subcommands, on getopt_long, which adds nothing to the start-up time.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "weir/sandbox_limits.hpp"
#include "weir/scan.hpp"

namespace weir::cli {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Option {
  const char* name;
  /// How help names its value. Null for an option without one.
  const char* value;
  const char* help;
  std::function<void(const std::string& value)> take;
};

/// Returns the operands, which start at `--` or at the first word that is no option; or nothing after printing help.
std::optional<std::vector<std::string>> parse_options(std::span<char*> arguments, std::string_view usage,
                                                      const std::vector<Option>& options);

/// `--tier NAME`
Option tier_option(SandboxTier& tier);
/// `--allow-hazard HAZARD`
Option hazard_option(const char* help, std::vector<Hazard>& allowed);

std::uint64_t parse_count(std::string_view text);
/// "512M", "1.5GiB", "4096". K, M, G and T are powers of 1024.
std::uint64_t parse_size(std::string_view text);
std::chrono::milliseconds parse_seconds(std::string_view text);

}  // namespace weir::cli
