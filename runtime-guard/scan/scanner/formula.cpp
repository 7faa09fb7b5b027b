#include "runtime-guard/scan/scanner/formula.hpp"

namespace weir::scan {
namespace {

bool calls_outside(std::string_view formula) {
  const Words functions = {"copilot",    "dde",         "filterxml", "hyperlink",   "importdata", "importfeed",
                           "importhtml", "importrange", "importxml", "register.id", "rtd",        "webservice"};
  const Words also_words = {"call", "exec", "image", "py", "register"};
  for (std::size_t at = 0; at < formula.size(); ++at) {
    const std::size_t end = skip_while(formula, at, [](char c) { return is_alnum(c) || c == '.' || c == '_'; });
    if (end > at && formula.substr(skip_while(formula, end, is_space)).starts_with('(')) {
      const std::string whole = lowered(formula.substr(at, end - at));
      const std::string_view name = after_last(whole, '.');
      const bool prose = formula[end] != '(' && at > 1 && formula[at - 1] == ' ' && is_letter(formula[at - 2]);
      if (is_one_of(whole, functions) || is_one_of(name, functions) || (!prose && is_one_of(name, also_words)))
        return true;
    }
    at = end;
  }
  return false;
}

/// DDE is program|topic!item. A link is [book]sheet!cell, 'URL'!name or 'URL'#sheet.cell.
bool refers_outside(std::string_view formula) {
  const std::size_t first_sign = std::min(formula.find_first_of("|[\\"), formula.find(":/"));
  std::size_t start = 0;
  for (std::size_t at = 0; (at = formula.find_first_of("!#", start)) != npos; start = at + 1) {
    const std::string_view before = trimmed(formula.substr(start, at - start));
    if (before.ends_with('\'') || (before.ends_with('"') && formula[at] == '!')) {
      // A quoted name may itself hold a mark, so all that went before counts.
      if (first_sign < at) return true;
    } else if (formula[at] == '!') {
      const std::size_t mark = before.find_last_of("|]");
      const auto in_name = [](char c) { return !is_among(c, " ,;()+*&=<>"); };
      if (mark != npos && skip_while(before, skip_while(before, mark + 1, is_space), in_name) == before.size())
        return true;
    }
  }
  return false;
}

}  // namespace

bool reaches_outside(std::string_view formula) { return calls_outside(formula) || refers_outside(formula); }

void flag_formula(const Item& item, std::string_view place, std::string_view formula) {
  item.flag(Hazard::formula, std::string(place) + " has the formula " + excerpt(formula));
  if (reaches_outside(formula)) {
    item.flag(Hazard::macro, std::string(place) + " reaches outside the sheet with " + excerpt(formula));
  }
}

}  // namespace weir::scan
