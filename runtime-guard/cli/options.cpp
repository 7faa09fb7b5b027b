#include "runtime-guard/cli/options.hpp"

#include <getopt.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdio>

namespace weir::cli {
namespace {

constexpr int first_option = 256;

void print_help(std::string_view usage, const std::vector<Option>& options) {
  std::printf("usage: %.*s\n\n", static_cast<int>(usage.size()), usage.data());
  for (const Option& option : options) {
    const std::string form = std::string("--") + option.name + " " + (option.value ? option.value : "");
    std::printf("  %-24s%s\n", form.c_str(), option.help);
  }
}

/// Takes a plain decimal number from the front of `text`. Negative when there is none.
double take_number(std::string_view& text) {
  double number = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed).ptr;
  text.remove_prefix(end - text.data());
  return std::isfinite(number) ? number : -1;
}

}  // namespace

std::optional<std::vector<std::string>> parse_options(std::span<char*> arguments, std::string_view usage,
                                                      const std::vector<Option>& options) {
  std::vector<option> table{{"help", no_argument, nullptr, 'h'}};
  for (const Option& known : options) {
    const int code = first_option + static_cast<int>(&known - options.data());
    table.push_back({known.name, known.value ? required_argument : no_argument, nullptr, code});
  }
  table.push_back({});

  opterr = 0;
  optind = 1;
  while (true) {
    const std::size_t word = optind;
    const int code = getopt_long(static_cast<int>(arguments.size()), arguments.data(), "+:h", table.data(), nullptr);
    if (code == -1) return std::vector<std::string>(arguments.begin() + optind, arguments.end());
    if (code == 'h') {
      print_help(usage, options);
      return std::nullopt;
    }
    if (code == ':') throw UsageError(std::string(arguments[word]) + " needs a value");
    if (code < first_option) throw UsageError("unknown option " + std::string(arguments[word]));
    const Option& found = options[code - first_option];
    try {
      if (optarg && !*optarg) throw UsageError("is empty");
      found.take(optarg ? optarg : "");
    } catch (const UsageError& error) {
      throw UsageError(std::string("--") + found.name + " '" + (optarg ? optarg : "") + "' " + error.what());
    }
  }
}

Option tier_option(SandboxTier& tier) {
  return {"tier", "NAME", "full, weaker-without-landlock or weaker-without-namespaces",
          [&tier](const std::string& name) {
            for (const SandboxTier known :
                 {SandboxTier::full, SandboxTier::weaker_without_landlock, SandboxTier::weaker_without_namespaces}) {
              tier = known;
              if (name_of(tier) == name) return;
            }
            throw UsageError("is not full, weaker-without-landlock or weaker-without-namespaces");
          }};
}

Option hazard_option(const char* help, std::vector<Hazard>& allowed) {
  return {"allow-hazard", "HAZARD", help, [&allowed](const std::string& name) {
            if (const std::optional<Hazard> hazard = hazard_named(name)) return allowed.push_back(*hazard);
            std::string choices = "is not one of";
            for (std::size_t index = 0; index < hazard_count; ++index) {
              choices.append(" ").append(name_of(static_cast<Hazard>(index)));
            }
            throw UsageError(choices);
          }};
}

std::uint64_t parse_count(std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size()) throw UsageError("is not a whole number");
  return count;
}

std::uint64_t parse_size(std::string_view text) {
  double bytes = take_number(text);
  std::string unit;
  for (const unsigned char letter : text) unit += static_cast<char>(std::toupper(letter));
  if (unit.starts_with(' ')) unit.erase(0, 1);
  if (const std::size_t power = std::string_view("KMGT").find(unit[0]); power != std::string_view::npos) {
    bytes = std::ldexp(bytes, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit[1] == 'I' ? 2 : 1);
  }
  if (bytes < 0 || bytes > 0x1p60 || (!unit.empty() && unit != "B"))
    throw UsageError("is not a size, such as 512M or 2G");
  return static_cast<std::uint64_t>(bytes);
}

std::chrono::milliseconds parse_seconds(std::string_view text) {
  const double seconds = take_number(text);
  if (seconds <= 0 || seconds > 1e9 || (!text.empty() && text != "s")) {
    throw UsageError("is not a positive number of seconds");
  }
  return std::chrono::milliseconds(static_cast<std::int64_t>(std::ceil(seconds * 1000)));
}

}  // namespace weir::cli
