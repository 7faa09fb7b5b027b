// A probe is an attempt that must fail in a sandbox, and a control: the same attempt where it is allowed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weir/sandbox.hpp"

namespace weir::doctor {

struct Observation {
  enum class Result : std::uint8_t { succeeded, blocked, broken };

  Result result = Result::broken;
  std::string detail;
};

enum class Verdict : std::uint8_t {
  pass,          ///< The attempt was blocked, and the control succeeded.
  fail,          ///< The attempt succeeded.
  host_forbids,  ///< An escape call that was blocked, and that this host refuses outside a sandbox too.
  inconclusive,  ///< The attempt or its control broke, so it shows nothing.
};

struct Probe {
  std::string id;
  /// The auditor's question that it is evidence for: 3, 4 or 5.
  int question = 0;
  std::string category;
  std::string description;
  std::string control_description;
  Observation attempt;
  Observation control;

  Verdict verdict() const;
};

/// Each sandbox is made from `policy`, with the changes that its probe needs.
std::vector<Probe> run_probes(const SandboxPolicy& policy);

}  // namespace weir::doctor
