// Hazards that any text can hold, whatever its format. Every search is linear in the text.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "weir/scan.hpp"

namespace weir::scan {

struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
  Hazard hazard = Hazard::credential;
  std::string_view what;  ///< A constant description.
};
using SpanVisitor = std::function<void(const TextSpan&)>;

/// Each visits its spans in order, without overlap.
void find_credentials(std::string_view text, const SpanVisitor& visit);
void find_controls(std::string_view text, const SpanVisitor& visit);

/// Replaces every span that is not allowed with a marker.
void hold_back(std::string& text, const ScanOptions& options);

}  // namespace weir::scan
