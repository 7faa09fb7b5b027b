// What `weir-guard doctor --format json` found on a host.
#pragma once

#include <llvm/Support/JSON.h>

#include <optional>
#include <string>
#include <vector>

namespace weir::report {

struct Probe {
  std::string id, category, description, verdict, detail;
  int question = 0;

  /// The attempt was blocked, whether by the sandbox or by the host too.
  bool blocked() const { return verdict == "pass" || verdict == "host-forbids"; }
};

struct Doctor {
  std::string time, kernel, tier;
  /// Why no sandbox could be made, if none could.
  std::optional<std::string> refusal;
  /// The protections that a weaker tier goes without.
  std::vector<std::string> lacked;
  /// The sandbox's policy, as the doctor states it.
  llvm::json::Object sandbox;
  std::vector<Probe> probes;
};

/// Throws std::runtime_error with a message for the user.
Doctor load_doctor(const std::string& file);

}  // namespace weir::report
