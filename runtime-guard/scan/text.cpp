#include "runtime-guard/scan/text.hpp"

#include <bitset>

#include "runtime-guard/scan/ascii.hpp"
#include "runtime-guard/scan/finding.hpp"

namespace weir {

void scan::hold_back(std::string& text, const ScanOptions& options) {
  for (const auto find : {find_controls, find_credentials}) {
    std::string kept;
    std::size_t copied = 0;
    find(text, [&](const TextSpan& span) {
      if (allows(options, span.hazard)) return;
      // A run of flagged pieces shares one marker.
      if (span.begin > copied || copied == 0) {
        kept.append(text, copied, span.begin - copied).append("[held back: ").append(name_of(span.hazard)).append("]");
      }
      copied = span.end;
    });
    if (copied > 0) text = std::move(kept.append(text, copied));
  }
}

std::vector<ScanFinding> scan_text(std::string_view text, std::string_view name, const ScanOptions& options) {
  std::vector<ScanFinding> findings;
  std::bitset<hazard_count> seen;
  const scan::SpanVisitor report = [&](const scan::TextSpan& span) {
    const auto index = static_cast<std::size_t>(span.hazard);
    if (seen[index] || scan::allows(options, span.hazard)) return;
    seen[index] = true;
    const auto line = 1 + std::count(text.begin(), text.begin() + span.begin, '\n');
    findings.push_back(
        scan::make_finding(name, "", span.hazard, "line " + std::to_string(line) + " has " + std::string(span.what)));
  };
  scan::find_controls(text, report);
  scan::find_credentials(text, report);
  return findings;
}

std::vector<ScanFinding> filter_text(std::string& text, std::string_view name, const ScanOptions& options) {
  auto findings = scan_text(text, name, options);
  if (!findings.empty()) scan::hold_back(text, options);
  return findings;
}

}  // namespace weir
