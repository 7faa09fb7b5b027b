// A finding is an (entry, argument, rule, sink) that no mapper makes safe.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzer/findings/source_text.hpp"
#include "analyzer/flow/flow.hpp"

namespace weir::findings {

/// Only an open finding fails the gate.
enum class Status : std::uint8_t { open, waived, baselined };
inline constexpr std::array<std::string_view, 3> status_names = {"open", "waived", "baselined"};

struct Finding {
  flow::Flow flow;
  /// `KEY:N`. The key is a digest of the rule, entry, tool and argument, the function that holds the sink and the one
  /// that it calls: no file, line or layout. N counts, from 1, the findings that have the same key.
  std::string fingerprint;
  /// A digest of the sink call's text, less its layout. It tells apart findings that have the same key.
  std::string code;
  Status status = Status::open;
  /// An index into Outcome::waivers, when waived.
  std::optional<std::size_t> waiver;

  const flow::TraceStep& sink() const { return flow.trace.back(); }
};

std::vector<Finding> identify(std::vector<flow::Flow> flows, const SourceText& text);

inline std::string_view key_of(std::string_view fingerprint) { return fingerprint.substr(0, fingerprint.find(':')); }

/// Reads the `FILE:LINE` of a waiver or mapper.
ir::Position position_of(llvm::StringRef where);

/// Something that the user should mend, and that does not fail the gate.
struct Warning {
  ir::Position position;  ///< Its file may be empty.
  std::string message;
};

}  // namespace weir::findings
