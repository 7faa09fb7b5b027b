#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Mustache.h>

#include <map>

#include "analyzer/report/audit/audit.hpp"
#include "analyzer/report/audit/picture.hpp"
#include "analyzer/report/json_values.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::report {
namespace {

const std::map<std::string_view, std::string_view> page_files = {
#include "page.inc"
};

/// Mustache escapes markup. This spells out what is invisible, and adds what a template without logic cannot work
/// out: `KEY_count` for each list, which is false when it is empty, and `n` for each item's number.
void prepare(Value& value) {
  if (const auto text = value.getAsString()) {
    value = printable(*text);
  } else if (const auto number = value.getAsInteger()) {
    value = std::to_string(*number);
  } else if (Array* items = value.getAsArray()) {
    std::size_t count = 0;
    for (Value& item : *items) {
      if (Object* object = item.getAsObject()) (*object)["n"] = ++count;
      prepare(item);
    }
  } else if (Object* object = value.getAsObject()) {
    std::map<std::string, std::size_t> sizes;
    for (auto& [key, member] : *object) {
      if (const Array* list = member.getAsArray()) sizes[key.str()] = list->size();
      prepare(member);
    }
    for (const auto& [key, size] : sizes) (*object)[key + "_count"] = size ? Value(std::to_string(size)) : Value(false);
  }
}

/// A template cannot loop over an object's keys.
void flatten(const Object& object, const std::string& prefix, std::map<std::string, std::string>& rows) {
  for (const auto& [key, value] : object) {
    const std::string name = prefix + llvm::join(llvm::split(key, '_'), " ");
    if (const Object* inner = value.getAsObject()) {
      flatten(*inner, name + ": ", rows);
    } else if (!value.getAsArray() || !value.getAsArray()->empty()) {
      rows[name] = value.getAsString() ? value.getAsString()->str() : llvm::formatv("{0}", value).str();
    }
  }
}

Array rows_of(const Object& object) {
  std::map<std::string, std::string> rows;
  flatten(object, "", rows);
  return array_of(rows, [](const auto& row) { return Object{{"name", row.first}, {"value", row.second}}; });
}

}  // namespace

std::string audit_page(Value facts) {
  Object& top = *facts.getAsObject();
  top["pictures"] = pictures(top);
  top["rule_names"] = array_of(rules::rule_names, valid_utf8);
  top["languages"] = rows_of(*top.getObject("coverage")->getObject("language_bytes"));
  if (Object* doctor = top.getObject("doctor")) (*doctor)["policy"] = rows_of(*doctor->getObject("sandbox"));
  top["is_" + top.getString("verdict")->str()] = true;
  top["debt"] = top.getObject("totals")->getInteger("unguarded") != 0;
  for (Value& row : *top.getArray("matrix")) {
    for (Value& cell : *row.getAsObject()->getArray("cells")) {
      Object& fields = *cell.getAsObject();
      const Value* count = fields.get(*fields.getString("state"));
      fields["count"] = count ? Value(*count) : Value(nullptr);
    }
  }
  for (Value& finding : *top.getArray("findings"))
    (*finding.getAsObject())["open"] = finding.getAsObject()->getString("status") == "open";
  for (Value& flow : *top.getArray("mapped")) {
    Value last = flow.getAsObject()->getArray("trace")->back();
    (*flow.getAsObject())["last"] = std::move(last);
  }
  prepare(facts);

  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::mustache::MustacheContext context(memory, saver);
  llvm::mustache::Template page(page_files.at("page.html"), context);
  page.registerPartial("style", std::string(page_files.at("page.css")));
  std::string html;
  llvm::raw_string_ostream out(html);
  page.render(facts, out);
  return html;
}

}  // namespace weir::report
