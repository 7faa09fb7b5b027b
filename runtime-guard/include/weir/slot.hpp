// A slot is a named, typed place for a value in a Command, Sql, Template or Url. Its check lives here, once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "weir/untrusted.hpp"

namespace weir {

/// Plain data, so that a service can build slots from its configuration and describe them as JSON Schema.
struct Slot {
  enum class Type : std::uint8_t { scalar, text, integer, number, boolean, choice, identifier, pattern, path, records };

  std::string name;
  /// `scalar` takes text, a number, a boolean or an explicit null. `records` is a Template's repeated section.
  Type type = Type::scalar;
  std::string description;

  std::int64_t least = std::numeric_limits<std::int64_t>::min();
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  std::size_t max_bytes = std::size_t{16} << 20U;
  /// The words that a choice takes, and the constant that each stands for. A Command's flag has one constant.
  std::vector<std::string> choices;
  std::vector<std::string> constants;
  /// A pattern's RE2 source, and its test.
  std::string pattern;
  std::function<bool(std::string_view)> matches;
  /// The slots of each of the records.
  std::vector<Slot> members;

  bool required = true;
  /// Stands in for an absent value, unless it is null.
  Untrusted fallback;
  /// Above zero, the slot takes a list of up to this many values.
  std::size_t max_items = 0;
  /// Constant text that starts the same argument of a Command, such as "--author=".
  std::string prefix;

  Slot optional() const;
  Slot or_else(Untrusted value) const;
  Slot list(std::size_t most_items = 1000) const;
  Slot at_most(std::size_t bytes) const;
  Slot after(std::string constant) const;
  Slot described(std::string text) const;

  /// Whether the model writes the text, as against picking a number or one of the program's constants.
  bool takes_text() const;
};

namespace slot {

Slot scalar(std::string name);
Slot text(std::string name);
Slot integer(std::string name, std::int64_t least, std::int64_t most);
Slot number(std::string name);
Slot boolean(std::string name);
Slot identifier(std::string name);
Slot one_of(std::string name, std::vector<std::string> choices);
/// The model says the first of a pair, and the mapper uses the second: `{{"newest", "created DESC"}}`.
Slot mapped(std::string name, const std::vector<std::pair<std::string, std::string>>& choices);
/// For a Command: `option` is passed when the value is true.
Slot flag(std::string name, std::string option);
/// For a Command, a path beneath its root. For a Url, one or more segments.
Slot path(std::string name);

}  // namespace slot
}  // namespace weir
