#include "runtime-guard/scan/scanner/item.hpp"

#include "runtime-guard/scan/finding.hpp"
#include "runtime-guard/scan/text.hpp"

namespace weir::scan {
namespace {

// Deflate reaches 1,030 to 1; ordinary logs and sheets stay well under 200.
constexpr std::uint64_t max_ratio = 200;
constexpr std::uint64_t always_allowed_bytes = 16U << 20U;
constexpr std::uint64_t max_expanded_bytes = 1U << 30U;
constexpr std::size_t max_members = 100'000;
constexpr int max_depth = 10;
constexpr int max_findings_per_hazard = 20;

/// Credentials go first, since a cut one would no longer be recognised.
std::string shortened(std::string_view text, std::size_t most) {
  std::string start(text.substr(0, most + 512));
  hold_back(start, {});
  return start.size() > most ? start.substr(0, most) + "..." : start;
}

}  // namespace

Inspection::Inspection(std::uint64_t file_size)
    : byte_limit_(std::clamp(file_size * max_ratio, always_allowed_bytes, max_expanded_bytes)) {}

void Inspection::flag(const std::string& member, Hazard hazard, std::string_view reason) {
  int& count = counts_.at(static_cast<std::size_t>(hazard));
  if (count == max_findings_per_hazard || !flagged_.emplace(member, hazard).second) return;
  ++count;
  findings_.append(name_of(hazard)).append("\t").append(printable(member)).append("\t");
  findings_.append(printable(shortened(reason, 300))).append("\n");
}

void Inspection::explode(const std::string& reason) {
  flag("", Hazard::bomb, reason);
  // Allowing bombs must not let the unread remainder through.
  flag("", Hazard::uninspectable, "the rest of it was not read");
  throw Exploded();
}

void Inspection::spend_bytes(std::uint64_t count) {
  if (count > byte_limit_ - bytes_) explode("it expands to more than " + std::to_string(byte_limit_ >> 20U) + " MiB");
  bytes_ += count;
}

void Inspection::spend_member(int depth) {
  if (depth > max_depth) explode("it nests more than " + std::to_string(max_depth) + " levels deep");
  if (++members_ > max_members) explode("it has more than " + std::to_string(max_members) + " members");
}

Item Item::part(std::string_view label, std::string_view file_name, std::string_view content) const {
  inspection.spend_member(depth + 1);
  const char* separator = member.empty() || label.empty() ? "" : "!";
  return {inspection, comparable_name(file_name), content, 0, member + separator + shortened(label, 200), depth + 1};
}

std::string comparable_name(std::string_view name) {
  std::string slashed = lowered(name);
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  std::string result;
  for_each_piece(slashed, '/', [&](std::string_view piece) {
    piece = piece.substr(0, piece.find_last_not_of(". ") + 1);
    if (!piece.empty()) result.append(result.empty() ? "" : "/").append(piece);
  });
  return result;
}

std::string excerpt(std::string_view text) { return "'" + shortened(text, 48) + "'"; }

}  // namespace weir::scan
