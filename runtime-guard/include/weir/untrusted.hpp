// What the model sent. It has no conversion, stream operator or `+`, so it cannot reach a sink by accident.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/result.hpp"

namespace weir {

/// Text, or any other value of a tool call, with the name of the argument that it came from.
/// Anything converts to it. Only a mapper, a scalar mapping below or unchecked_text() gets anything back.
class Untrusted {
 public:
  enum class Kind : std::uint8_t { null, boolean, integer, number, text, list, record };

  Untrusted() = default;
  Untrusted(std::nullptr_t) {}
  Untrusted(std::string text) : kind_(Kind::text), text_(std::move(text)) {}
  Untrusted(std::string_view text) : kind_(Kind::text), text_(text) {}
  Untrusted(const char* text) : kind_(text ? Kind::text : Kind::null), text_(text ? text : "") {}

  template <class T, std::enable_if_t<std::is_arithmetic_v<T> && !std::is_same_v<T, char>, int> = 0>
  Untrusted(T value) : kind_(std::is_same_v<T, bool> ? Kind::boolean : Kind::number), number_(value) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      if (value > 0 && static_cast<std::uint64_t>(value) > std::numeric_limits<std::int64_t>::max()) return;
      kind_ = Kind::integer;
      integer_ = static_cast<std::int64_t>(value);
    }
  }

  template <class T, std::enable_if_t<std::is_convertible_v<const T&, Untrusted>, int> = 0>
  Untrusted(const std::vector<T>& items)
      : kind_(Kind::list), items_(std::make_shared<const std::vector<Untrusted>>(items.begin(), items.end())) {}

  static Untrusted list(std::vector<Untrusted> items);
  static Untrusted record(std::vector<std::pair<std::string, Untrusted>> members);

  /// The same value, under the name that refusals will give it.
  Untrusted named(std::string name) const&;
  Untrusted named(std::string name) &&;

  Kind kind() const { return kind_; }
  /// The bytes of text, or the items of a list or record.
  std::size_t size() const { return items_ ? items_->size() : text_.size(); }
  /// A list's items or a record's values; otherwise none.
  const std::vector<Untrusted>& items() const;
  /// A record's member. It is null when absent, which each mapper refuses as "missing".
  Untrusted operator[](std::string_view member) const;
  /// This value, or `fallback` when it is null.
  Untrusted or_else(const Untrusted& fallback) const;

  /// Takes 7, 7.0 and "7", since models send all three.
  Result<std::int64_t> integer(std::int64_t least, std::int64_t most) const;
  Result<double> number() const;
  Result<bool> boolean() const;
  /// A letter or `_`, then letters, digits or `_`, in ASCII.
  Result<std::string> identifier(std::size_t max_bytes = 64) const;
  /// The program's own constant that equals this text.
  Result<std::string> one_of(const std::vector<std::string>& choices) const;
  Result<std::string> one_of(std::initializer_list<std::string> choices) const {
    return one_of(std::vector<std::string>(choices));
  }
  /// The program's own value for this word: `order.choose<Order>({{"new", Order::newest}, {"old", Order::oldest}})`.
  template <class T>
  Result<T> choose(const std::vector<std::pair<std::string, T>>& choices) const {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& choice : choices) words.push_back(choice.first);
    const Result<std::size_t> index = index_in(words);
    if (!index) return index.refusal();
    return choices[*index].second;
  }
  Result<std::size_t> index_in(const std::vector<std::string>& choices) const;

  /// The one way out, and a source for the checker. Throws Refused unless this is text.
  const std::string& unchecked_text() const&;
  std::string unchecked_text() &&;

 private:
  friend struct UntrustedAccess;

  Kind kind_ = Kind::null;
  std::int64_t integer_ = 0;
  double number_ = 0;
  std::string text_;
  std::string name_;
  std::shared_ptr<const std::vector<Untrusted>> items_;
};

/// What fills a mapper's slots: values in braces, in the slots' order, as in `{pattern, 10}`; or a record without
/// braces, whose members fill the slots of the same names.
class Values {
 public:
  /// Lets a value be moved out of the braces.
  class Item {
   public:
    template <class T, std::enable_if_t<std::is_convertible_v<T, Untrusted>, int> = 0>
    Item(T&& value) : value_(std::forward<T>(value)) {}

   private:
    friend class Values;
    mutable Untrusted value_;
  };

  Values() = default;
  Values(std::initializer_list<Item> values) {
    items_.reserve(values.size());
    for (const Item& item : values) items_.push_back(std::move(item.value_));
  }
  Values(Untrusted record) : by_name_(true) { items_.push_back(std::move(record)); }

  /// For when the number of slots is known only at run time.
  static Values in_order(std::vector<Untrusted> values) {
    Values result;
    result.items_ = std::move(values);
    return result;
  }

 private:
  friend struct UntrustedAccess;
  std::vector<Untrusted> items_;
  bool by_name_ = false;
};

}  // namespace weir
