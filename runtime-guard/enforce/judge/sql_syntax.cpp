#include "runtime-guard/enforce/judge/sql_syntax.hpp"

#include <pg_query.h>

#include <string>

#include "runtime-guard/enforce/judge/text.hpp"

namespace weir::enforcement {
namespace {

using Kind = SqlToken::Kind;
constexpr std::size_t npos = std::string_view::npos;

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/// The kind of the token that starts `text`, which is the same in both engines.
Kind kind_of(std::string_view text) {
  if (text.starts_with("--") || text.starts_with("/*")) return Kind::comment;
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) return Kind::number;
  if (text[0] == '"' || text[0] == '`') return Kind::quoted_name;
  return text[0] == '\'' ? Kind::string : Kind::other;
}

std::size_t end_of_name(std::string_view text, std::size_t at) {
  while (at < text.size() && (is_word_byte(text[at]) || text[at] == '$')) ++at;
  return at;
}

/// The length of the first token, or npos.
std::size_t sqlite_length(std::string_view text, Kind kind) {
  const auto past = [&](std::string_view close, std::size_t from) {
    const std::size_t at = text.find(close, from);
    return at == npos ? npos : at + close.size();
  };
  if (kind == Kind::comment) return std::min(text.size(), text[0] == '-' ? text.find('\n') : past("*/", 2));
  if (text[0] == '[') return past("]", 1);
  if (kind == Kind::string || kind == Kind::quoted_name) {
    std::size_t end = 0;
    while (end < text.size() && text[end] == text[0]) end = past(text.substr(0, 1), end + 1);
    return end;
  }
  if (kind == Kind::number) {
    const bool is_hex = text.size() > 2 && text[0] == '0' && (text[1] | 0x20) == 'x';
    // Since 3.46, `_` may part digits. Before, it is illegal after a decimal one, and starts a name after a hex one.
    const auto skip = [&](std::size_t at) {
      return std::min(text.size(), text.find_first_not_of(is_hex ? "0123456789abcdefABCDEF" : "0123456789_", at));
    };
    std::size_t end = skip(is_hex ? 2 : 0);
    if (is_hex) return end > 2 ? end : npos;
    if (text.substr(end).starts_with('.')) end = skip(end + 1);
    if (end + 1 < text.size() && (text[end] | 0x20) == 'e') {
      const std::size_t digits = end + (text[end + 1] == '+' || text[end + 1] == '-' ? 2 : 1);
      if (skip(digits) > digits) end = skip(digits);
    }
    return end_of_name(text, end) == end ? end : npos;
  }
  if (std::string_view("$@:#").find(text[0]) != npos) {
    // A Tcl-style parameter's brackets may hide a quote.
    const std::size_t end = end_of_name(text, 1);
    return text.substr(end).starts_with('(') ? npos : end;
  }
  return is_word_byte(text[0]) ? end_of_name(text, 0) : 1;
}

/// Takes one protobuf varint off the front.
std::uint64_t take_number(std::string_view& bytes) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; !bytes.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes[0]);
    bytes.remove_prefix(1);
    number |= static_cast<std::uint64_t>(byte & 0x7FU) << shift;
    if (byte < 0x80) break;
  }
  return number;
}

}  // namespace

std::optional<std::vector<SqlToken>> sqlite_tokens(std::string_view text) {
  std::vector<SqlToken> tokens;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\n\f\r", at)) != npos;) {
    if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; text.substr(at).starts_with(byte_order_mark)) {
      at += byte_order_mark.size();
      continue;
    }
    const Kind kind = text[at] == '[' ? Kind::quoted_name : kind_of(text.substr(at));
    const std::size_t length = sqlite_length(text.substr(at), kind);
    if (length == npos) return std::nullopt;
    tokens.push_back({kind, at, at + length});
    at += length;
  }
  return tokens;
}

std::optional<std::vector<SqlToken>> postgres_tokens(std::string_view text) {
  std::string standard(text);
  // The scanner reads strings in the standard way alone, in which an escaped quote of the same length is two quotes.
  const std::size_t first = text.starts_with(backslashes_escape) ? 0 : npos;
  for (std::size_t at = first; (at = text.find('\\', at)) < text.size() - 1; at += 2) {
    if (text[at + 1] == '\'') standard[at] = '\'';
  }
  const PgQueryScanResult scanned = pg_query_scan(standard.c_str());
  const std::string message = scanned.error ? "" : std::string(scanned.pbuf.data, scanned.pbuf.len);
  const bool failed = scanned.error != nullptr;
  pg_query_free_scan_result(scanned);
  if (failed) return std::nullopt;
  // pg_query.proto: ScanResult {version = 1, tokens = 2}, ScanToken {start = 1, end = 2, token = 4, keyword = 5}.
  constexpr std::uint64_t token_field = 2U << 3U | 2U;
  constexpr std::uint64_t string_constant = 261;
  std::vector<SqlToken> tokens;
  for (std::string_view rest = message; !rest.empty();) {
    const std::uint64_t field = take_number(rest);
    const std::uint64_t size = take_number(rest);
    if (field != token_field) continue;
    std::uint64_t values[8] = {};
    for (std::string_view token = rest.substr(0, size); !token.empty();) {
      const std::uint64_t number = take_number(token) >> 3U;
      values[number % 8] = take_number(token);
    }
    rest.remove_prefix(size);
    if (values[1] >= values[2] || values[2] > text.size()) return std::nullopt;
    tokens.push_back(
        {values[4] == string_constant ? Kind::string : kind_of(text.substr(values[1])), values[1], values[2]});
  }
  return tokens;
}

}  // namespace weir::enforcement
