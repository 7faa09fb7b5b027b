// Each kind of tool: its keys in the tools file, the mapper that they declare, and the wording of its answer.
#pragma once

#include <functional>

#include "runtime-guard/serve/config.hpp"
#include "weir/slot.hpp"

namespace weir::serve {

struct Answer {
  std::string text;
  /// Stderr, an exit status, or what the scan held back. Apart from the text, so that the text stays exact.
  std::string note;
  /// For the log. Anything but "ok" is an error.
  std::string outcome = "ok";
};

struct Tool {
  std::string name;
  std::string title;
  std::string description;
  /// With none, every caller may use it.
  std::vector<std::string> groups;
  std::vector<Slot> slots;

  bool read_only = false;
  bool reaches_network = false;
  /// It is brief, and ending it half-way would leave a mess.
  bool runs_to_end = false;
  /// For a mapper with no time limit of its own. Zero for none.
  std::chrono::milliseconds deadline{};

  /// Throws Refused.
  std::function<Answer(const Untrusted& arguments)> run;
};

/// Throws ConfigError. The `first` worker also prepares databases, and tries each sandbox and program.
std::vector<Tool> declare_tools(const Config& config, bool first);

}  // namespace weir::serve
