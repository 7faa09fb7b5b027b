// Credentials, by their issuers' prefixes and by the places where secrets are written. One pass looks each three
// bytes up in a small table, so that ordinary text costs a few instructions a byte and nothing is built at start-up.
#include <array>
#include <cstdint>

#include "runtime-guard/scan/ascii.hpp"
#include "runtime-guard/scan/text.hpp"

namespace weir::scan {
namespace {

/// A failed match looks no further than this, which keeps the whole search linear.
constexpr std::size_t lookahead = 256;

struct Match {
  std::size_t begin = 0;
  std::size_t end = 0;  ///< Zero for no match.
};

struct Pattern;
using Matcher = Match (*)(const Pattern&, std::string_view text, std::size_t at);

struct Pattern {
  std::string_view anchor;
  Matcher match;
  std::string_view what;
  std::size_t least = 0;     ///< Characters after a token's prefix.
  std::string_view symbols;  ///< What a token holds besides letters and digits.
};

constexpr bool is_base64(char c) { return is_alnum(c) || c == '+' || c == '/' || c == '='; }
constexpr bool is_base64url(char c) { return is_alnum(c) || c == '-' || c == '_'; }

/// False in the middle of a word or of Base64 data. True after an escape such as \n or %20.
bool starts_word(std::string_view text, std::size_t at) {
  if (at == 0 || !is_alnum(text[at - 1])) return true;
  if ((at >= 2 && text[at - 2] == '\\') || (at >= 3 && text[at - 3] == '%')) return true;
  const std::size_t from = at - std::min<std::size_t>(at, 16);
  return text[at - 1] == 'm' && contains(text.substr(from, at - from), "\x1b[");
}

bool is_placeholder(std::string_view value) {
  return value.find_first_of("<>{}") != npos || starts_with_any(value, {"$", "%", "[", "*", "..."}) ||
         contains_any(lowered(value), {"xxxx", "****", "your", "changeme", "redacted", "placeholder"});
}

/// Generated secrets switch between digits, capitals and small letters far more often than names do.
bool looks_random(std::string_view value) {
  if (std::none_of(value.begin(), value.end(), is_digit)) return false;
  const auto kind = [](char c) { return is_digit(c) ? 1 : is_upper(c) ? 2 : is_lower(c) ? 3 : 0; };
  std::size_t switches = 0;
  for (std::size_t i = 1; i < value.size(); ++i) {
    const int before = kind(value[i - 1]);
    const int now = kind(value[i]);
    const bool capitalised = before == 2 && now == 3;
    switches += before != 0 && now != 0 && before != now && !capitalised ? 1 : 0;
  }
  return switches >= 3 && switches * (value.size() < 32 ? 5 : 7) >= value.size();
}

Match token(const Pattern& pattern, std::string_view text, std::size_t at) {
  if (!text.substr(at).starts_with(pattern.anchor) || !starts_word(text, at)) return {};
  const std::size_t start = at + pattern.anchor.size();
  const auto belongs = [&](char c) { return is_alnum(c) || is_among(c, pattern.symbols); };
  const std::size_t end = skip_while(text.substr(0, start + lookahead), start, belongs);
  const std::string_view body = text.substr(start, end - start);
  if (body.size() < pattern.least || body.find_first_not_of("xX0_-") == npos) return {};
  return {at, skip_while(text, end, belongs)};
}

/// For a prefix so short that names start with it too.
Match random_token(const Pattern& pattern, std::string_view text, std::size_t at) {
  const Match match = token(pattern, text.substr(0, at + lookahead), at);
  if (match.end == 0 || !looks_random(text.substr(at, match.end - at))) return {};
  return token(pattern, text, at);
}

/// For a prefix of letters alone, which Base64 data and protein sequences hold by chance.
Match exact_token(const Pattern& pattern, std::string_view text, std::size_t at) {
  const Match match = token(pattern, text.substr(0, at + lookahead), at);
  if (match.end != at + pattern.anchor.size() + pattern.least) return {};
  const std::string_view found = text.substr(at, match.end - at);
  const bool capitals_only = is_upper(pattern.anchor.back());
  if (capitals_only && std::any_of(found.begin(), found.end(), is_lower)) return {};
  const bool within_base64 = at > 0 && is_among(text[at - 1], "+/") &&
                             is_among(slice(text, match.end, 1).empty() ? ' ' : text[match.end], "+/");
  return within_base64 ? Match{} : match;
}

Match private_key(const Pattern& /*pattern*/, std::string_view text, std::size_t at) {
  const std::string_view head = text.substr(at, 48);
  const std::size_t label = head.find("PRIVATE KEY");
  if (!head.starts_with("BEGIN ") || label == npos) return {};
  // Programs and manuals name the header. A key has data after it.
  const std::string_view body = slice(text, at + label + 11, lookahead);
  const std::size_t footer = body.find("END ");
  const bool own_lines = starts_with_any(body, {"-----\n", "-----\r\n"}) &&
                         !starts_with_any(trimmed(body.substr(5)), {".", "<", "[", "(", "$", "{"});
  const std::size_t least = own_lines && footer != npos ? 4 : own_lines || footer != npos ? 16 : 40;
  std::size_t run = 0;
  for (const char c : body.substr(0, footer)) {
    run = is_base64(c) && c != '=' ? run + 1 : 0;
    if (run == least) {
      const std::size_t end = text.find("--END ", at);
      if (end == npos) return {at, text.size()};
      return {at, skip_while(text, end + 2, [](char c) { return is_upper(c) || is_digit(c) || c == ' '; })};
    }
  }
  return {};
}

Match putty_key(const Pattern& /*pattern*/, std::string_view text, std::size_t at) {
  const std::string_view rest = slice(text, at + 15, 1);
  if (!text.substr(at).starts_with("Private-Lines: ") || rest.empty() || !is_digit(rest[0])) return {};
  return {at, std::min(text.find("Private-MAC", at), text.size())};
}

Match web_token(const Pattern& /*pattern*/, std::string_view text, std::size_t at) {
  if (!text.substr(at).starts_with("eyJ") || !starts_word(text, at) || (at > 0 && is_among(text[at - 1], "-_")))
    return {};
  const std::size_t header_end = skip_while(text, at, is_base64url);
  if (!text.substr(header_end).starts_with(".eyJ")) return {};
  const std::size_t claims_end = skip_while(text, header_end + 1, is_base64url);
  if (!text.substr(claims_end).starts_with('.')) return {};
  const std::size_t end = skip_while(text, claims_end + 1, is_base64url);
  return end - claims_end > 16 ? Match{at, end} : Match{};
}

Match url_password(const Pattern& /*pattern*/, std::string_view text, std::size_t at) {
  const std::size_t start = at + 3;
  const std::size_t end = skip_while(text.substr(0, start + lookahead), start,
                                     [](char c) { return c > ' ' && !is_among(c, "/?#\"'`<>\\,|"); });
  const std::string_view authority = text.substr(start, end - start);
  const std::size_t colon = authority.find(':');
  const std::size_t host = authority.rfind('@');
  if (host == npos || colon == npos || host < colon + 4) return {};
  const std::string password = lowered(authority.substr(colon + 1, host - colon - 1));
  // Manuals write [user[:password]@].
  if (is_placeholder(password) || password.ends_with(']') || password == lowered(authority.substr(0, colon)) ||
      password.ends_with("password") ||
      is_one_of(password, {"pass", "passwd", "pwd", "secret", "token", "bar", "x-oauth-basic"})) {
    return {};
  }
  return {start + colon + 1, start + host};
}

Match secret_value(std::string_view text, std::size_t start, std::size_t least, std::string_view symbols,
                   bool in_environment = false) {
  const auto belongs = [&](char c) { return is_alnum(c) || is_among(c, symbols); };
  const std::size_t end = skip_while(text.substr(0, start + lookahead), start, belongs);
  const std::string_view value = text.substr(start, end - start);
  const bool call = slice(text, end).starts_with('(');
  const bool mixed = std::any_of(value.begin(), value.end(), is_digit) &&
                     std::any_of(value.begin(), value.end(), is_lower) && !starts_with_any(value, {"/", ".", "~"});
  const bool secret = (value.size() >= least && looks_random(value)) || (in_environment && value.size() >= 8 && mixed);
  if (!secret || call || is_placeholder(value)) return {};
  return {start, skip_while(text, end, belongs)};
}

/// NAME = VALUE, in any of the spellings of shell, JSON, YAML and INI.
Match assignment(const Pattern& pattern, std::string_view text, std::size_t at) {
  const std::string_view near = text.substr(0, at + lookahead);
  const auto is_padding = [](char c) { return is_among(c, " \t\"'\\"); };
  std::size_t next = at + pattern.anchor.size();
  for (const std::string_view suffix : {"_", "-", "access", "_", "key", "_base"}) {
    if (starts_like(slice(near, next), suffix)) next += suffix.size();
  }
  next = skip_while(near, next, is_padding);
  if (next >= near.size() || !is_among(near[next], "=:")) return {};
  // Paging cursors are called tokens, and grant nothing.
  const std::size_t from = at - std::min<std::size_t>(at, 14);
  if (pattern.anchor == "token" &&
      contains_any(lowered(text.substr(from, at - from)), {"next", "page", "continuation", "publickey"}))
    return {};
  // In NAME=value, as `env` prints it, the value is no variable's name, so one that a person chose counts too.
  const bool in_environment = near[next] == '=' && is_upper(near[next - 1]);
  return secret_value(text, skip_while(near, next + 1, is_padding), pattern.least, pattern.symbols, in_environment);
}

Match header_value(const Pattern& pattern, std::string_view text, std::size_t at) {
  const std::size_t from = at - std::min<std::size_t>(at, 24);
  if (!contains(lowered(text.substr(from, at - from)), "authorization")) return {};
  return secret_value(text, at + pattern.anchor.size(), pattern.least, pattern.symbols);
}

constexpr std::string_view key_symbols = "+/=_-.~";
constexpr std::string_view password_symbols = "+/=_-.~!@#$%^*";

/// Anchors are matched in any case; a token's matcher then asks for the exact one.
constexpr auto patterns = std::to_array<Pattern>({
    {"AKIA", exact_token, "an AWS access key", 16},
    {"ASIA", exact_token, "an AWS access key", 16},
    {"AIza", exact_token, "a Google API key", 35, "_-"},
    {"ya29.", token, "a Google access token", 30, "_-."},
    {"GOCSPX-", token, "a Google client secret", 24, "_-"},
    {"ghp_", token, "a GitHub token", 30},
    {"gho_", token, "a GitHub token", 30},
    {"ghu_", token, "a GitHub token", 30},
    {"ghs_", token, "a GitHub token", 30},
    {"ghr_", token, "a GitHub token", 30},
    {"github_pat_", token, "a GitHub token", 40, "_"},
    {"glpat-", token, "a GitLab token", 20, "_-"},
    {"xoxb-", token, "a Slack token", 20, "-"},
    {"xoxp-", token, "a Slack token", 20, "-"},
    {"xoxa-", token, "a Slack token", 20, "-"},
    {"xapp-1-", token, "a Slack token", 20, "-"},
    {"hooks.slack.com/services/T", random_token, "a Slack webhook", 40, "/"},
    {"sk-ant-", token, "an Anthropic key", 24, "_-"},
    {"sk-proj-", token, "an OpenAI key", 24, "_-"},
    {"sk-", token, "an API key", 32},
    {"sk-", random_token, "an API key", 32, "_-"},
    {"sk_live_", token, "a Stripe key", 20},
    {"rk_live_", token, "a Stripe key", 20},
    {"gsk_", token, "a Groq key", 48},
    {"hf_", token, "a Hugging Face token", 34},
    {"npm_", token, "an npm token", 36},
    {"pypi-AgE", token, "a PyPI token", 40, "_-"},
    {"dckr_pat_", token, "a Docker token", 24, "_-"},
    {"dop_v1_", token, "a DigitalOcean token", 64},
    {"shpat_", token, "a Shopify token", 32},
    {"hvs.", random_token, "a Vault token", 24, "_-"},
    {"SG.", random_token, "a SendGrid key", 60, "_-."},
    {"AGE-SECRET-KEY-1", token, "an age key", 50},
    {"BEGIN ", private_key, "a private key"},
    {"Private-Lines: ", putty_key, "a private key"},
    {"eyJ", web_token, "a signed web token"},
    {"://", url_password, "a password in a URL"},
    {"bearer ", header_value, "an Authorization header", 16, key_symbols},
    {"basic ", header_value, "an Authorization header", 12, key_symbols},
    {"secret", assignment, "a secret", 16, key_symbols},
    {"token", assignment, "a token", 20, key_symbols},
    {"apikey", assignment, "an API key", 16, key_symbols},
    {"api_key", assignment, "an API key", 16, key_symbols},
    {"api-key", assignment, "an API key", 16, key_symbols},
    {"accountkey", assignment, "a storage account key", 40, key_symbols},
    {"client-key-data", assignment, "a private key", 40, key_symbols},
    {"\"auth\"", assignment, "a registry login", 16, key_symbols},
    {"password", assignment, "a password", 10, password_symbols},
    {"passwd", assignment, "a password", 10, password_symbols},
});

constexpr std::uint32_t shifted(std::uint32_t window, char c) { return window << 8U | static_cast<unsigned char>(c); }
constexpr std::uint32_t folded(std::uint32_t window) { return (window | 0x202020U) << 8U; }
constexpr std::uint32_t slot_of(std::uint32_t key) { return key * 0x9e3779b1U >> 18U; }

constexpr auto keys = [] {
  std::array<std::uint32_t, patterns.size()> table{};
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    for (const char c : patterns[i].anchor.substr(0, 3)) table[i] = shifted(table[i], c);
    table[i] = folded(table[i]);
  }
  return table;
}();

/// One more than the index of the first pattern that falls in each slot.
constexpr auto slots = [] {
  std::array<std::uint8_t, 1U << 14U> table{};
  for (std::size_t i = patterns.size(); i > 0; --i) table[slot_of(keys[i - 1])] = static_cast<std::uint8_t>(i);
  return table;
}();

bool has_anchor(std::string_view text, std::string_view anchor) {
  return text.size() >= anchor.size() && std::equal(anchor.begin(), anchor.end(), text.begin(),
                                                    [](char a, char b) { return to_lower(a) == to_lower(b); });
}

}  // namespace

void find_credentials(std::string_view text, const SpanVisitor& visit) {
  std::uint32_t window = 0;
  for (std::size_t next = 0; next < text.size();) {
    window = shifted(window, text[next++]);
    const std::uint32_t key = folded(window);
    const std::size_t first = slots[slot_of(key)];
    if (first == 0) continue;
    for (std::size_t i = first - 1; i < patterns.size(); ++i) {
      if (keys[i] != key || next < 3 || !has_anchor(text.substr(next - 3), patterns[i].anchor)) continue;
      const Match match = patterns[i].match(patterns[i], text, next - 3);
      if (match.end == 0) continue;
      visit({match.begin, match.end, Hazard::credential, patterns[i].what});
      next = match.end;
      window = 0;
      break;
    }
  }
}

}  // namespace weir::scan
