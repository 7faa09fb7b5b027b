#include "weir/untrusted.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "runtime-guard/mappers/filling.hpp"

namespace weir {
namespace {

template <class Number>
bool parse_all(const std::string& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

Refusal expected(const Untrusted& value, std::string rule, const std::string& what, std::string_view parameter = {}) {
  if (value.kind() == Untrusted::Kind::null) return refuse(value, "missing", "is required; give " + what, parameter);
  return refuse(value, std::move(rule), "must be " + what, parameter);
}

char lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter; }

}  // namespace

Refusal refuse(const Untrusted& value, std::string rule, std::string reason, std::string_view parameter) {
  const std::string& name = UntrustedAccess::name(value);
  return {name.empty() ? std::string(parameter) : name, std::move(rule), std::move(reason)};
}

Result<void> require_text(const Untrusted& value, std::string_view parameter) {
  if (value.kind() == Untrusted::Kind::text) return {};
  return expected(value, "type", "text", parameter);
}

std::string spelled(const Untrusted& value) {
  switch (value.kind()) {
    case Untrusted::Kind::boolean:
      return UntrustedAccess::boolean(value) ? "true" : "false";
    case Untrusted::Kind::integer:
      return std::to_string(UntrustedAccess::integer(value));
    case Untrusted::Kind::number: {
      std::array<char, 32> digits{};
      return {digits.data(), std::to_chars(digits.begin(), digits.end(), UntrustedAccess::number(value)).ptr};
    }
    default:
      return UntrustedAccess::text(value);
  }
}

bool is_identifier(std::string_view text) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, [&](char letter) {
    return letter == '_' || is_digit(letter) || (lower_case(letter) >= 'a' && lower_case(letter) <= 'z');
  });
}

bool is_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    if (lead < 0x80) continue;
    if (lead < 0xC2 || lead > 0xF4) return false;
    const unsigned more = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    std::uint32_t point = lead & (0x3FU >> more);
    for (unsigned i = 0; i < more; ++i) {
      if (at == text.size() || (text[at] & 0xC0) != 0x80) return false;
      point = point << 6U | (text[at++] & 0x3FU);
    }
    static constexpr std::array<std::uint32_t, 4> shortest = {0, 0x80, 0x800, 0x10000};
    if (point < shortest[more] || point > 0x10FFFF || (point >= 0xD800 && point < 0xE000)) return false;
  }
  return true;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower_case, lower_case);
}

Untrusted Untrusted::list(std::vector<Untrusted> items) {
  Untrusted result;
  result.kind_ = Kind::list;
  result.items_ = std::make_shared<const std::vector<Untrusted>>(std::move(items));
  return result;
}

Untrusted Untrusted::record(std::vector<std::pair<std::string, Untrusted>> members) {
  std::vector<Untrusted> items;
  items.reserve(members.size());
  for (auto& [name, value] : members) items.push_back(std::move(value).named(std::move(name)));
  Untrusted result = list(std::move(items));
  result.kind_ = Kind::record;
  return result;
}

Untrusted Untrusted::named(std::string name) const& { return Untrusted(*this).named(std::move(name)); }

Untrusted Untrusted::named(std::string name) && {
  name_ = std::move(name);
  return std::move(*this);
}

const std::vector<Untrusted>& Untrusted::items() const {
  static const std::vector<Untrusted> none;
  return items_ ? *items_ : none;
}

Untrusted Untrusted::operator[](std::string_view member) const {
  if (kind_ == Kind::record) {
    const auto found = std::ranges::find(*items_, member, &Untrusted::name_);
    if (found != items_->end()) return *found;
  }
  return Untrusted().named(std::string(member));
}

Untrusted Untrusted::or_else(const Untrusted& fallback) const {
  return kind_ == Kind::null ? fallback.named(name_) : *this;
}

Result<std::int64_t> Untrusted::integer(std::int64_t least, std::int64_t most) const {
  std::int64_t value = integer_;
  bool whole = kind_ == Kind::integer || (kind_ == Kind::text && parse_all(text_, value));
  // Past 2^53 a double may not be the number that was written.
  if (kind_ == Kind::number && std::trunc(number_) == number_ && std::abs(number_) < 0x1p53) {
    value = static_cast<std::int64_t>(number_);
    whole = true;
  }
  if (whole && value >= least && value <= most) return value;
  return expected(*this, whole ? "range" : "type",
                  "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
}

Result<double> Untrusted::number() const {
  double value = number_;
  const bool numeric =
      kind_ == Kind::integer || kind_ == Kind::number || (kind_ == Kind::text && parse_all(text_, value));
  if (numeric && std::isfinite(value)) return value;
  return expected(*this, "type", "a finite number");
}

Result<bool> Untrusted::boolean() const {
  if (kind_ == Kind::boolean) return number_ != 0;
  if (text_ == "true" || text_ == "false") return text_ == "true";
  return expected(*this, "type", "true or false");
}

Result<std::string> Untrusted::identifier(std::size_t max_bytes) const {
  if (text_.size() <= max_bytes && is_identifier(text_)) return text_;
  return expected(*this, "identifier",
                  "at most " + std::to_string(max_bytes) + " letters, digits or '_', not starting with a digit");
}

Result<std::size_t> Untrusted::index_in(const std::vector<std::string>& choices) const {
  if (kind_ != Kind::null && !items_) {
    const auto found = std::ranges::find(choices, spelled(*this));
    if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  }
  std::string words;
  for (const std::string& choice : choices) words.append(words.empty() ? "" : ", ").append(choice);
  return expected(*this, "choice", "one of: " + words);
}

Result<std::string> Untrusted::one_of(const std::vector<std::string>& choices) const {
  const Result<std::size_t> index = index_in(choices);
  if (!index) return index.refusal();
  return choices[*index];
}

const std::string& Untrusted::unchecked_text() const& {
  require_text(*this).value();
  return text_;
}

std::string Untrusted::unchecked_text() && {
  require_text(*this).value();
  return std::move(text_);
}

}  // namespace weir
