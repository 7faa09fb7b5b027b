// The constant text of a Template, Url or Sql, and a value for its holes. Nothing is fetched.
// Input: a line with the value, then the text.
#include <nlohmann/json.hpp>

#include "tests/fuzz/target.hpp"
#include "weir/sql.hpp"
#include "weir/template.hpp"
#include "weir/url.hpp"

namespace weir::test {
namespace {

/// Sections get one record.
Untrusted filled(const std::vector<Slot>& slots, const std::string& value) {
  std::vector<std::pair<std::string, Untrusted>> members;
  members.reserve(slots.size());
  for (const Slot& slot : slots) {
    const bool is_section = slot.type == Slot::Type::records;
    members.emplace_back(slot.name, is_section ? Untrusted::list({filled(slot.members, value)}) : Untrusted(value));
  }
  return Untrusted::record(std::move(members));
}

void check_template(Template::Format format, std::string_view text, const std::string& value) {
  const Template page(format, text);
  const Result<std::string> plain = page.render(filled(page.slots(), "a"));
  const Result<std::string> awkward = page.render(filled(page.slots(), value));
  if (!plain || !awkward) return;
  if (format == Template::html) {
    require(std::ranges::count(*plain, '<') == std::ranges::count(*awkward, '<'), "a value adds no tag");
  }
  if (format == Template::json && nlohmann::json::accept(*plain) && text.find('\0') == std::string_view::npos) {
    require(nlohmann::json::accept(*awkward), "a value breaks no JSON");
  }
}

void check_url(std::string_view text, const std::string& value) {
  const Url url(text);
  const Result<std::string> plain = url.fill(filled(url.slots(), "a"));
  const Result<std::string> awkward = url.fill(filled(url.slots(), value));
  if (!plain || !awkward) return;
  const std::string origin = plain->substr(0, plain->find('/', plain->find("://") + 3) + 1);
  require(awkward->starts_with(origin), "a value changes no origin");
}

void unless_refused(const auto& work) {
  try {
    work();
  } catch (const Refused&) {  // NOLINT(bugprone-empty-catch): the right answer to a faulty declaration.
  }
}

}  // namespace

void fuzz(std::string_view input) {
  const std::string value = take(input);
  for (const Template::Format format : {Template::html, Template::json, Template::csv, Template::plain}) {
    unless_refused([&] { check_template(format, input, value); });
  }
  unless_refused([&] { check_url(input, value); });
  std::ignore = Url::within({"https://*.example.com", "http://[::1]:8080"}).fill({input});
  // Only declared, since a statement that ran might never end.
  static const Database database = Database::sqlite(":memory:").declare_schema("CREATE TABLE t (a, b)");
  for (const std::vector<Slot>& slots :
       {std::vector<Slot>(), {slot::text("x").list(3), slot::one_of("y", {"a", "b"})}}) {
    unless_refused([&] { const Sql sql(database, "SELECT " + std::string(input), slots); });
  }
}

}  // namespace weir::test
