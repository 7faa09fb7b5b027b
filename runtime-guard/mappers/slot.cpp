#include "weir/slot.hpp"

#include <algorithm>
#include <tuple>

#include "runtime-guard/mappers/filling.hpp"

namespace weir {
namespace {

using Kind = Untrusted::Kind;
using Type = Slot::Type;

template <class Field>
Slot with(Slot slot, Field Slot::* field, Field value) {
  slot.*field = std::move(value);
  return slot;
}

template <class T>
Result<void> replace(Untrusted& value, Result<T> mapped) {
  if (!mapped) return mapped.refusal();
  value = std::move(*mapped);
  return {};
}

Result<void> check_item(const Slot& slot, Untrusted& value) {
  if (value.kind() == Kind::text && value.size() > slot.max_bytes) {
    return Refusal{"", "too-large", "is longer than " + std::to_string(slot.max_bytes) + " bytes"};
  }
  switch (slot.type) {
    case Type::scalar:
      if (value.kind() == Kind::number) return replace(value, value.number());
      if (value.kind() != Kind::list && value.kind() != Kind::record) return {};
      return Refusal{"", "type", "must be text, a number or a boolean"};
    case Type::integer:
      return replace(value, value.integer(slot.least, slot.most));
    case Type::number:
      return replace(value, value.number());
    case Type::boolean:
      return replace(value, value.boolean());
    case Type::identifier:
      return replace(value, value.identifier(slot.max_bytes));
    case Type::choice: {
      const Result<std::size_t> index = value.index_in(slot.choices);
      if (!index) return index.refusal();
      value = slot.constants[*index];
      return {};
    }
    case Type::records: {
      if (value.kind() != Kind::record) return Refusal{"", "type", "must be a list of objects"};
      Result<std::vector<Untrusted>> members = fill_slots(slot.members, value);
      if (!members) return Refusal{"", members.refusal().rule, "has an item whose " + members.refusal().message()};
      value = Untrusted::list(std::move(*members));
      return {};
    }
    case Type::text:
    case Type::path:
    case Type::pattern:
      break;
  }
  // A model asked to search for 404 may well send the number.
  if (value.kind() == Kind::integer) value = spelled(value);
  if (Result<void> text = require_text(value); !text) return text;
  if (slot.type != Type::pattern || slot.matches(UntrustedAccess::text(value))) return {};
  return Refusal{"", "pattern", "must match " + slot.pattern};
}

Result<void> check(const Slot& slot, Untrusted& value, bool present) {
  if (value.kind() == Kind::null) {
    if (slot.fallback.kind() == Kind::null) {
      if (!slot.required || (present && slot.type == Type::scalar && slot.max_items == 0)) return {};
      return Refusal{"", "missing", "is required"};
    }
    value = slot.fallback;
  }
  if (slot.max_items == 0) return check_item(slot, value);

  std::vector<Untrusted> items = value.kind() == Kind::list ? value.items() : std::vector<Untrusted>(1, value);
  if (items.size() > slot.max_items) {
    return Refusal{"", "too-large", "has more than " + std::to_string(slot.max_items) + " items"};
  }
  for (Untrusted& item : items) {
    if (Result<void> checked = check_item(slot, item); !checked) return checked;
  }
  value = Untrusted::list(std::move(items));
  return {};
}

auto rules_of(const Slot& slot) {
  return std::tie(slot.type, slot.least, slot.most, slot.max_bytes, slot.choices, slot.constants, slot.pattern,
                  slot.required, slot.max_items);
}

}  // namespace

Slot Slot::optional() const { return with(*this, &Slot::required, false); }
Slot Slot::or_else(Untrusted value) const { return with(optional(), &Slot::fallback, std::move(value)); }
Slot Slot::list(std::size_t most_items) const { return with(*this, &Slot::max_items, most_items); }
Slot Slot::at_most(std::size_t bytes) const { return with(*this, &Slot::max_bytes, bytes); }
Slot Slot::after(std::string constant) const { return with(*this, &Slot::prefix, std::move(constant)); }
Slot Slot::described(std::string text) const { return with(*this, &Slot::description, std::move(text)); }

bool Slot::takes_text() const {
  return type != Type::integer && type != Type::number && type != Type::boolean && type != Type::choice;
}

namespace slot {

Slot scalar(std::string name) { return {.name = std::move(name)}; }
Slot text(std::string name) { return {.name = std::move(name), .type = Type::text}; }
Slot number(std::string name) { return {.name = std::move(name), .type = Type::number}; }
Slot boolean(std::string name) { return {.name = std::move(name), .type = Type::boolean}; }
Slot identifier(std::string name) { return {.name = std::move(name), .type = Type::identifier, .max_bytes = 64}; }
Slot path(std::string name) { return {.name = std::move(name), .type = Type::path, .max_bytes = 4095}; }

Slot integer(std::string name, std::int64_t least, std::int64_t most) {
  return {.name = std::move(name), .type = Type::integer, .least = least, .most = most};
}

Slot one_of(std::string name, std::vector<std::string> choices) {
  return {.name = std::move(name), .type = Type::choice, .choices = choices, .constants = std::move(choices)};
}

Slot mapped(std::string name, const std::vector<std::pair<std::string, std::string>>& choices) {
  Slot slot = one_of(std::move(name), {});
  for (const auto& [word, constant] : choices) {
    slot.choices.push_back(word);
    slot.constants.push_back(constant);
  }
  return slot;
}

Slot flag(std::string name, std::string option) {
  return {.name = std::move(name), .type = Type::boolean, .constants = {std::move(option)}, .required = false};
}

}  // namespace slot

void refuse_declaration(std::string slot, std::string rule, std::string reason) {
  throw Refused({std::move(slot), std::move(rule), std::move(reason)});
}

std::size_t add_slot(std::vector<Slot>& slots, const Slot& slot) {
  const auto require = [&](bool holds, const std::string& otherwise) {
    if (!holds) refuse_declaration(slot.name, "declaration", otherwise);
  };
  require(!slot.name.empty(), "a slot needs a name");
  require(slot.least <= slot.most, "has an empty range");
  require(slot.type != Type::choice || (!slot.choices.empty() && slot.choices.size() == slot.constants.size()),
          "needs at least one choice, and a constant for each");
  require(slot.type != Type::pattern || slot.matches, "has no compiled pattern; make it with slot::matching");
  if (Untrusted fallback = slot.fallback; fallback.kind() != Kind::null) {
    if (const Result<void> fits = check(slot, fallback, true); !fits) {
      require(false, "has a default that " + fits.refusal().reason);
    }
  }
  const auto same = std::ranges::find(slots, slot.name, &Slot::name);
  if (same != slots.end()) {
    require(rules_of(*same) == rules_of(slot), "is declared twice, in different ways");
    return same - slots.begin();
  }
  slots.push_back(slot);
  return slots.size() - 1;
}

std::size_t slot_for_hole(std::vector<Slot>& slots, std::string_view name, const std::vector<Slot>& declared) {
  const auto found = std::ranges::find(declared, name, &Slot::name);
  if (found == declared.end()) return add_slot(slots, slot::scalar(std::string(name)));
  if (!found->prefix.empty()) refuse_declaration(found->name, "declaration", "has a prefix, which is for a Command");
  return add_slot(slots, *found);
}

void require_all_used(const std::vector<Slot>& slots, const std::vector<Slot>& declared) {
  const auto holds = [](const auto& self, const std::vector<Slot>& among, const std::string& name) -> bool {
    return std::ranges::any_of(among,
                               [&](const Slot& slot) { return slot.name == name || self(self, slot.members, name); });
  };
  for (const Slot& slot : declared) {
    if (!holds(holds, slots, slot.name)) refuse_declaration(slot.name, "declaration", "has no hole in the text");
    if (std::ranges::count(declared, slot.name, &Slot::name) > 1) {
      refuse_declaration(slot.name, "declaration", "is declared twice");
    }
  }
}

Result<std::vector<Untrusted>> fill_slots(const std::vector<Slot>& slots, Values values) {
  std::vector<Untrusted> items = std::move(UntrustedAccess::items(values));
  const bool by_name = UntrustedAccess::by_name(values);
  Untrusted record;
  if (by_name) {
    record = std::move(items[0]);
    items.clear();
    if (record.kind() != Kind::record && record.kind() != Kind::null) {
      return refuse(record, "type", "must be an object of named arguments; values in order go in braces");
    }
  } else if (items.size() > slots.size()) {
    return Refusal{"", "count",
                   std::to_string(items.size()) + " values for " + std::to_string(slots.size()) + " slots"};
  }
  const std::size_t given = items.size();
  items.resize(slots.size());
  for (std::size_t i = 0; i < slots.size(); ++i) {
    bool present = i < given && (items[i].kind() != Kind::null || UntrustedAccess::name(items[i]).empty());
    if (by_name) {
      const auto member = std::ranges::find(record.items(), slots[i].name, UntrustedAccess::name);
      present = member != record.items().end();
      if (present) items[i] = *member;
    }
    if (fits_as_it_is(slots[i], items[i])) continue;
    if (const Result<void> checked = check(slots[i], items[i], present); !checked) {
      return Refusal{slots[i].name, checked.refusal().rule, checked.refusal().reason};
    }
  }
  return items;
}

}  // namespace weir
