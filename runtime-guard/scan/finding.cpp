#include "runtime-guard/scan/finding.hpp"

#include <array>

#include "runtime-guard/scan/ascii.hpp"
#include "runtime-guard/scan/text.hpp"

namespace weir {
namespace {

constexpr std::array<std::string_view, hazard_count> hazard_names = {
    "formula",    "macro",           "script",      "pdf-action", "xml-entity", "pickle",
    "executable", "set-id",          "auto-run",    "link",       "device",     "traversal",
    "bomb",       "terminal-escape", "hidden-text", "credential", "name",       "uninspectable"};

}  // namespace

std::string_view name_of(Hazard hazard) { return hazard_names.at(static_cast<std::size_t>(hazard)); }

std::optional<Hazard> hazard_named(std::string_view name) {
  for (std::size_t i = 0; i < hazard_count; ++i) {
    if (hazard_names[i] == name) return static_cast<Hazard>(i);
  }
  return std::nullopt;
}

std::string to_string(const ScanFinding& finding) {
  return finding.path + (finding.member.empty() ? "" : "!" + finding.member) + ": " +
         std::string(name_of(finding.hazard)) + ": " + finding.reason;
}

namespace scan {
namespace {

/// The length of the character that opens `text`, or 0 if it is malformed, a control or invisible.
std::size_t visible_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (const unsigned char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0U) != 0x80) return 0;
    code = code << 6U | (byte & 0x3fU);
  }
  const char32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0xa0;
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  const bool layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code < least || surrogate || layout || code >= 0xe0000 ? 0 : length;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = visible_length(text);
    if (length > 0) {
      result += text.substr(0, length);
    } else {
      const auto byte = static_cast<unsigned char>(text[0]);
      result += {'\\', 'x', "0123456789abcdef"[byte >> 4U], "0123456789abcdef"[byte & 15U]};
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  hold_back(result, {});
  return result;
}

ScanFinding make_finding(std::string_view path, std::string_view member, Hazard hazard, std::string_view reason) {
  return {printable(path), printable(member), hazard, printable(reason)};
}

bool allows(const ScanOptions& options, Hazard hazard) {
  return std::find(options.allow.begin(), options.allow.end(), hazard) != options.allow.end();
}

}  // namespace scan
}  // namespace weir
