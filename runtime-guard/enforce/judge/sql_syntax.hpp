// Splits SQL into tokens as the engine does.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace weir::enforcement {

/// The interposer puts this before a statement for a connection that has the setting.
inline constexpr char backslashes_escape[] = "SET standard_conforming_strings = off;";

struct SqlToken {
  enum class Kind : std::uint8_t { string, number, quoted_name, comment, other };

  Kind kind;
  std::size_t begin, end;
};

/// Nothing for text that has an illegal or unfinished token. SQLite does not export its tokenizer, so this follows it.
std::optional<std::vector<SqlToken>> sqlite_tokens(std::string_view text);
/// With PostgreSQL's own scanner.
std::optional<std::vector<SqlToken>> postgres_tokens(std::string_view text);

}  // namespace weir::enforcement
