// What the mappers share: sight of an Untrusted's content, and the matching of values to slots.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weir/slot.hpp"

namespace weir {

struct UntrustedAccess {
  static const std::string& text(const Untrusted& value) { return value.text_; }
  static std::int64_t integer(const Untrusted& value) { return value.integer_; }
  static double number(const Untrusted& value) { return value.number_; }
  static bool boolean(const Untrusted& value) { return value.number_ != 0; }
  static const std::string& name(const Untrusted& value) { return value.name_; }
  static std::vector<Untrusted>& items(Values& values) { return values.items_; }
  static bool by_name(const Values& values) { return values.by_name_; }
};

/// Names the value's argument, or `parameter` when it has no name.
Refusal refuse(const Untrusted& value, std::string rule, std::string reason, std::string_view parameter = {});

/// Refuses null as missing, and anything else but text as of the wrong type.
Result<void> require_text(const Untrusted& value, std::string_view parameter = {});

/// A scalar as text. Null is empty.
std::string spelled(const Untrusted& value);

bool is_identifier(std::string_view text);
bool is_utf8(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);

/// Throws the Refused of a faulty declaration.
[[noreturn]] void refuse_declaration(std::string slot, std::string rule, std::string reason);

/// Adds the slot unless one has its name, and gives its index. Throws when it is faulty, or the two differ in type.
std::size_t add_slot(std::vector<Slot>& slots, const Slot& slot);

/// For text with named holes: the index of the hole's slot, added from `declared` or else as a scalar.
std::size_t slot_for_hole(std::vector<Slot>& slots, std::string_view name, const std::vector<Slot>& declared);
void require_all_used(const std::vector<Slot>& slots, const std::vector<Slot>& declared);

/// The common cases, which Sql's speed depends on.
inline bool fits_as_it_is(const Slot& slot, const Untrusted& value) {
  if (slot.max_items > 0) return false;
  if (value.kind() == Untrusted::Kind::integer) return slot.type == Slot::Type::scalar;
  return value.kind() == Untrusted::Kind::text && value.size() <= slot.max_bytes &&
         (slot.type == Slot::Type::scalar || slot.type == Slot::Type::text);
}

/// One checked value for each slot, in order: a choice has become its constant, and an absent value its fallback or
/// null.
Result<std::vector<Untrusted>> fill_slots(const std::vector<Slot>& slots, Values values);

}  // namespace weir
