// CSV and its kin. A spreadsheet splits on the separator of its own locale, not the file's, so each separator is
// tried. Only cells that start like a formula are looked at, which keeps this to one quick pass for each.
#include "runtime-guard/scan/scanner/formats.hpp"
#include "runtime-guard/scan/scanner/formula.hpp"

namespace weir::scan {
namespace {

/// Calls visit(row, cell) for each cell, with its quotes, until that returns false.
template <class Visit>
void for_each_cell(std::string_view text, char separator, Visit visit) {
  std::size_t row = 1;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at;
    // A doubled quote closes the string and opens it again.
    while (end < text.size() && text[end] == '"') end = std::min(text.find('"', end + 1), text.size() - 1) + 1;
    end = skip_while(text, end, [&](char c) { return c != separator && c != '\n' && c != '\r'; });
    if (!visit(row, text.substr(at, end - at))) return;
    if (text.substr(end).starts_with("\r\n")) ++end;
    if (end < text.size() && text[end] != separator) ++row;
    at = end + 1;
  }
}

/// `text` starts with a function's name and its bracket, after any signs and brackets.
bool starts_with_call(std::string_view text) {
  const std::size_t start = skip_while(text, 0, [](char c) { return is_among(c, "+-@=( "); });
  const std::size_t end = skip_while(text, start, [](char c) { return is_alnum(c) || c == '.' || c == '_'; });
  return end > start && !is_digit(text[start]) && text.substr(end).starts_with('(');
}

bool is_cell_reference(std::string_view text) {
  const std::size_t digits = skip_while(text, 0, [](char c) { return is_upper(c) || c == '$'; });
  return digits > 0 && digits <= 3 && is_upper(text[0]) && digits < text.size() &&
         skip_while(text, digits, is_digit) == text.size();
}

/// After a sign: a sum, a reference or a call, rather than a number, a phone number, an option or a list item.
bool computes(std::string_view body) {
  if (starts_with_call(body) || is_cell_reference(body)) return true;
  for (std::size_t at = 0; (at = body.find_first_of("+-*/^&", at)) != npos; ++at) {
    const bool hyphen = body[at] == '-' && at > 0 && is_letter(body[at - 1]);
    if (!hyphen && starts_with_call(slice(body, at + 1, 64))) return true;
  }
  const bool arithmetic = std::all_of(body.begin(), body.end(),
                                      [](char c) { return is_digit(c) || is_upper(c) || is_among(c, "+-*/^(). $"); });
  for (std::size_t at = 1; arithmetic && (at = body.find_first_of("+*^", at)) != npos && at + 1 < body.size(); ++at) {
    const std::string_view before = trimmed(body.substr(0, at));
    const bool phone_list = body[at] == '+' && body[at - 1] == ' ' && is_digit(body[at + 1]);
    if (!before.empty() && (is_digit(before.back()) || before.back() == ')') && !phone_list) return true;
  }
  return false;
}

enum class Doubt : std::uint8_t { none, some };

/// The cell's value if it is a formula. Where the text may not be a table, or may not split there, more is asked.
std::optional<std::string> formula_in(std::string_view cell, Doubt doubt) {
  const bool quoted = cell.starts_with('"');
  cell.remove_prefix(skip_while(cell, 0, [](char c) { return c == '"' || c == '\0' || is_space(c); }));
  if (cell.size() < 2) return std::nullopt;
  // East Asian editions of Excel read full-width signs too.
  const bool wide = cell[0] == '\xef' && starts_with_any(cell, {"＝", "＋", "－", "＠"});
  if (!wide && cell[0] != '=' && cell[0] != '+' && cell[0] != '-' && cell[0] != '@') return std::nullopt;
  const std::size_t sign_size = wide ? 3 : 1;
  if (cell[0] == '-' && skip_while(cell, 1, [](char c) { return is_digit(c) || c == '.'; }) == cell.size())
    return std::nullopt;

  std::string value;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    if (quoted && cell[i] == '"') ++i;
    if (i < cell.size() && cell[i] != '\0') value += cell[i];
  }
  const std::string_view body = trimmed(slice(value, sign_size));
  const bool equals = starts_with_any(cell, {"=", "＝"});
  bool formula = false;
  if (equals && body.size() > 1 && body[0] == '"' && body.find('"', 1) == body.size() - 1) {
    formula = false;  // ="007" is the usual way to keep leading zeros.
  } else if (doubt == Doubt::some) {
    const bool tight = value.size() > sign_size && !is_space(value[sign_size]);
    formula = (reaches_outside(body) && (tight || equals)) || (equals && tight && starts_with_call(body));
  } else if (equals && !starts_with_any(body, {"=", ">"})) {
    formula = std::any_of(body.begin(), body.end(), [](char c) { return is_alnum(c) || c == '"' || (c & 0x80) != 0; });
  } else {
    formula = reaches_outside(body) || computes(body);
  }
  return formula ? std::optional(std::move(value)) : std::nullopt;
}

/// How many of the first rows have as many cells as the row before, and more than one.
std::size_t regular_rows(std::string_view text, char separator) {
  std::array<std::size_t, 12> cells{};
  for_each_cell(text.substr(0, 1U << 16U), separator,
                [&](std::size_t row, std::string_view /*cell*/) { return row < cells.size() && ++cells[row] > 0; });
  std::size_t regular = 0;
  for (std::size_t row = 2; row < cells.size(); ++row)
    regular += cells[row] > 1 && cells[row] == cells[row - 1] ? 1 : 0;
  return regular;
}

}  // namespace

void inspect_delimited(const Item& item, std::string_view text) {
  const std::string_view hint = slice(text, text.starts_with('"') ? 1 : 0, 5);
  const bool hinted = hint.size() == 5 && starts_like(hint, "sep=");
  const bool named = hinted || item.is_named({"csv", "tsv", "tab", "psv", "xls", "xlsx", "ods", "dif", "prn"});
  if (!named && !item.is_named({"", "txt", "text", "dat", "data", "out", "log", "bin", "tmp"})) return;

  std::string separators = ",;\t|";
  char own = item.is_named({"tsv", "tab"}) ? '\t' : ',';
  std::size_t most = regular_rows(text, own);
  for (const char separator : separators) {
    if (const std::size_t rows = regular_rows(text, separator); rows > most) {
      most = rows;
      own = separator;
    }
  }
  if (hinted) separators += own = hint[4];

  const std::string_view head = trimmed(text.substr(0, 1U << 16U));
  const auto sampled =
      static_cast<std::size_t>(std::min<std::ptrdiff_t>(std::count(head.begin(), head.end(), '\n'), 10));
  const bool table = most > 0 && most + sampled / 4 >= sampled;
  if (!named && !table) return;
  for (const char separator : separators) {
    // No locale splits on a bar, and DDE formulas hold one.
    if (separator != own && (separator == '|' || (!contains(text, {&separator, 1}) && separator != ','))) continue;
    const Doubt doubt = named && (separator == own || most == 0) ? Doubt::none : Doubt::some;
    bool found = false;
    for_each_cell(text, separator, [&](std::size_t row, std::string_view cell) {
      const auto formula = formula_in(cell, doubt);
      if (formula && (!found || reaches_outside(*formula))) flag_formula(item, "row " + std::to_string(row), *formula);
      found = found || formula;
      return true;
    });
  }
}

}  // namespace weir::scan
