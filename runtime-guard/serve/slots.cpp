#include "runtime-guard/serve/slots.hpp"

#include <algorithm>
#include <array>

#include "runtime-guard/mappers/filling.hpp"
#include "weir/pattern.hpp"

namespace weir::serve {
namespace {

enum class Type : std::uint8_t { text, integer, number, boolean, identifier, path, choice, pattern, flag, scalar };
constexpr std::array<std::string_view, 10> type_names = {"text", "integer", "number",  "boolean", "identifier",
                                                         "path", "choice",  "pattern", "flag",    "scalar"};

Slot read_choice(const std::string& name, const YamlValue& map) {
  if (!map.at("choices").is_map()) return slot::one_of(name, map.texts_of("choices"));
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const auto& [word, constant] : named_under(map, "choices")) pairs.emplace_back(word, constant.text());
  return slot::mapped(name, pairs);
}

Slot slot_of_type(Type type, const std::string& name, const YamlValue& map) {
  const auto bound = [&](const char* key, std::int64_t otherwise) -> std::int64_t {
    return map.find(key) ? map.at(key).integer(INT64_MIN, INT64_MAX) : otherwise;
  };
  switch (type) {
    case Type::text:
      return slot::text(name);
    case Type::integer:
      return slot::integer(name, bound("min", INT64_MIN), bound("max", INT64_MAX));
    case Type::number:
      return slot::number(name);
    case Type::boolean:
      return slot::boolean(name);
    case Type::identifier:
      return slot::identifier(name);
    case Type::path:
      return slot::path(name);
    case Type::choice:
      return read_choice(name, map);
    case Type::pattern:
      return slot::matching(name, map.at("pattern").text());
    case Type::flag:
      return slot::flag(name, map.at("option").text());
    case Type::scalar:
      break;
  }
  return slot::scalar(name);
}

Untrusted read_default(const Slot& slot, const YamlValue& value) {
  if (slot.type == Slot::Type::integer) return value.integer(slot.least, slot.most);
  if (slot.type == Slot::Type::boolean) return value.boolean();
  if (slot.type == Slot::Type::number) return Untrusted(value.text()).number().value();
  return value.text();
}

Slot read_slot(const std::string& name, const YamlValue& map) {
  if (!is_identifier(name)) map.fail("a slot's name is made of letters, digits and '_'");
  const auto type = static_cast<Type>((map.is_map() ? map.at("type") : map).one_of(type_names, "type"));
  if (!map.is_map()) return slot_of_type(type, name, map);

  map.expect_keys({"type", "description", "min", "max", "choices", "pattern", "option", "max_size", "max_items",
                   "optional", "default"});
  // A check that was written down and silently ignored would be worse than none.
  for (const auto& [key, owner] : {std::pair{"min", Type::integer},
                                   {"max", Type::integer},
                                   {"choices", Type::choice},
                                   {"pattern", Type::pattern},
                                   {"option", Type::flag}}) {
    if (type == owner || !map.find(key)) continue;
    map.at(key).fail(std::string("'") + key + "' is for the type " + std::string(type_names[std::size_t(owner)]));
  }
  Slot slot = slot_of_type(type, name, map);
  read(map, "description", slot.description);
  read_size(map, "max_size", slot.max_bytes);
  read_count(map, "max_items", slot.max_items, 1, 100'000);
  if (map.find("optional") && map.at("optional").boolean()) slot = slot.optional();
  const auto fallback = map.find("default");
  if (!fallback) return slot;
  if (slot.max_items == 0) return slot.or_else(read_default(slot, *fallback));
  std::vector<Untrusted> items;
  for (const YamlValue& item : fallback->items()) items.push_back(read_default(slot, item));
  return slot.or_else(Untrusted::list(std::move(items)));
}

Shape::value_type read_word(const YamlValue& word, const std::vector<Slot>& slots) {
  // Without quotes, YAML reads {name} as a map.
  if (word.is_map()) {
    const auto members = word.members();
    if (members.size() != 1 || !members[0].second.items().empty()) word.fail("put this argument in quotes");
    return slot_named(word, members[0].first, slots);
  }
  std::string text = word.text();
  if (text.starts_with('{') && text.ends_with('}') && is_identifier(text.substr(1, text.size() - 2))) {
    return slot_named(word, text.substr(1, text.size() - 2), slots);
  }
  std::optional<Slot> found;
  for (const Slot& slot : slots) {
    const std::string hole = "{" + slot.name + "}";
    const std::size_t start = text.find(hole);
    if (start == std::string::npos) continue;
    const bool in_sentence = slot.takes_text() && text.find_first_of(" \t\n'\"(;") < start;
    if (start + hole.size() != text.size() || in_sentence) {
      word.fail(hole +
                " would be joined into other text. A slot is a whole argument, or follows a prefix like --name=");
    }
    found = slot.after(text.substr(0, start));
  }
  if (found) return *found;
  return text;
}

}  // namespace

std::vector<Slot> read_slots(const YamlValue& tool) {
  std::vector<Slot> slots;
  for (const auto& member : named_under(tool, "slots")) {
    declared_at(member.second, [&] { add_slot(slots, read_slot(member.first, member.second)); });
  }
  return slots;
}

Shape read_shape(const YamlValue& words, const std::vector<Slot>& slots) {
  Shape shape;
  for (const YamlValue& word : words.items()) shape.push_back(read_word(word, slots));
  const std::string* program = shape.empty() ? nullptr : std::get_if<std::string>(&shape.front());
  if (!program) words.fail("a command starts with a constant program");
  if (program->find(' ') != std::string::npos) {
    words.fail("a command is a list of arguments, such as [git, log, \"{revision}\"], and no shell splits it");
  }
  return shape;
}

const Slot& slot_named(const YamlValue& place, const std::string& name, const std::vector<Slot>& slots) {
  const auto found = std::ranges::find(slots, name, &Slot::name);
  if (found == slots.end()) place.fail("there is no slot '" + name + "'; declare it under 'slots'");
  return *found;
}

std::string json_schema_pattern(const Slot& slot) {
  const std::string escape = R"(\\[tnrf^$\\.*+?()\[\]{}|/]|\\x[[:xdigit:]]{2})";
  const std::string letter = R"((?:[^\\\[\]^-]|\\-|)" + escape + ")";
  const std::string set = R"(\[\^?(?:-|-?(?:\\[dDwWsS]|)" + letter + "(?:-" + letter + R"(|\^)?)+-?)\])";
  const std::string atom = R"((?:[^\\\[\]{}()*+?^$|]|\)|\\[dDwWsS]|)" + escape + "|" + set + ")";
  const std::string repeat = R"((?:[*+?]|\{\d+(?:,\d*)?\})\??)";
  const Slot shared = slot::matching("", R"((?:[$^|]|\\[bB]|\((?:\?:)?|)" + atom + "(?:" + repeat + ")?)*");
  return shared.matches(slot.pattern) ? "^(?:" + slot.pattern + ")$" : "";
}

}  // namespace weir::serve
