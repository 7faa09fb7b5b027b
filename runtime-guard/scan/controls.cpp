// Terminal control sequences (ECMA-48) and invisible Unicode. Only styling and erasing the current line pass.
#include <array>

#include "runtime-guard/scan/ascii.hpp"
#include "runtime-guard/scan/text.hpp"

namespace weir::scan {
namespace {

/// A span without a description is harmless.
TextSpan harmless(std::size_t end) { return {0, end}; }
TextSpan escape(std::size_t end, std::string_view what) { return {0, end, Hazard::terminal_escape, what}; }

/// Whether the parameters of a Select Graphic Rendition sequence include 8, which makes text invisible.
bool conceals(std::string_view parameters) {
  bool found = false;
  bool colour_follows = false;
  int operands = 0;
  for_each_piece(parameters, ';', [&](std::string_view value) {
    value = value.substr(std::min(value.find_first_not_of('0'), value.size()));
    if (operands > 0) {
      --operands;
    } else if (colour_follows && (value == "5" || value == "2")) {
      operands = value == "5" ? 1 : 3;
      colour_follows = false;
    } else {
      colour_follows = is_one_of(value, {"38", "48", "58"});
      found = found || value == "8" || value.starts_with("8:");
    }
  });
  return found;
}

TextSpan control_sequence(std::string_view text, std::size_t start) {
  const std::size_t last = skip_while(text, start, [](char c) { return c >= ' ' && c <= '?'; });
  const std::string_view parameters = text.substr(start, last - start);
  const char command = last < text.size() ? text[last] : '\0';
  if (parameters.find_first_not_of("0123456789;:") == npos) {
    if (command == 'K' || (command == 'm' && !conceals(parameters))) return harmless(last + 1);
    if (command == 'm') return escape(last + 1, "a sequence that makes text invisible");
  }
  return escape(command >= '@' && command <= '~' ? last + 1 : last,
                "a sequence that moves the cursor, or sets or queries the terminal");
}

TextSpan control_string(std::string_view text, std::size_t start) {
  std::size_t end = skip_while(text, start, [](char c) { return c != '\a' && c != '\x1b' && c != '\n'; });
  if (slice(text, end).starts_with('\a'))
    end += 1;
  else if (slice(text, end).starts_with("\x1b\\"))
    end += 2;
  return escape(end, "a command for the terminal (clipboard, title, link or the like)");
}

TextSpan after_escape(std::string_view text) {
  if (text.starts_with("\x1b[")) return control_sequence(text, 2);
  if (text.starts_with("\x1b(B")) return harmless(3);  // Part of `tput sgr0`.
  if (text.size() > 1 && is_among(text[1], "]PX^_")) return control_string(text, 2);
  return escape(1, "an escape character");
}

/// The one-character forms of CSI, OSC and DCS. Text that was encoded twice holds them too, but with no parameters.
TextSpan after_c1_lead(std::string_view text) {
  if (text.size() < 3) return harmless(1);
  if (text[1] == '\x9b' && text[2] >= '0' && text[2] <= '?') return control_sequence(text, 2);
  const bool command = text[1] == '\x9d' && is_digit(text[2]);
  const bool device = text[1] == '\x90' && (is_digit(text[2]) || is_among(text[2], "$+"));
  return command || device ? control_string(text, 2) : harmless(1);
}

/// Tag characters mirror ASCII invisibly: a model reads them and a person does not.
TextSpan tag_run(std::string_view text, std::string_view before) {
  std::size_t end = 0;
  while (end + 4 <= text.size() && starts_with_any(text.substr(end), {"\xf3\xa0\x80", "\xf3\xa0\x81"})) end += 4;
  const bool flag_emoji = before.ends_with("\U0001F3F4") && end == 24 && text.starts_with("\U000E0067\U000E0062");
  if (end == 0 || flag_emoji) return harmless(std::max<std::size_t>(end, 1));
  return {0, end, Hazard::hidden_text, "invisible tag characters"};
}

TextSpan after_punctuation_lead(std::string_view text) {
  if (text.size() < 3 || text[1] != '\x80' || text[2] != '\xae') return harmless(1);
  return {0, 3, Hazard::hidden_text, "a right-to-left override, which shows text backwards"};
}

constexpr auto leads = [] {
  std::array<bool, 256> table{};
  for (const int byte : {0x1b, 0xc2, 0xe2, 0xf3}) table[byte] = true;
  return table;
}();

}  // namespace

void find_controls(std::string_view text, const SpanVisitor& visit) {
  const auto is_plain = [](char c) { return !leads[static_cast<unsigned char>(c)]; };
  for (std::size_t at = 0; (at = skip_while(text, at, is_plain)) < text.size();) {
    const std::string_view rest = text.substr(at);
    const TextSpan span = rest[0] == '\x1b'   ? after_escape(rest)
                          : rest[0] == '\xc2' ? after_c1_lead(rest)
                          : rest[0] == '\xe2' ? after_punctuation_lead(rest)
                                              : tag_run(rest, text.substr(0, at));
    if (!span.what.empty()) visit({at, at + span.end, span.hazard, span.what});
    at += span.end;
  }
}

}  // namespace weir::scan
