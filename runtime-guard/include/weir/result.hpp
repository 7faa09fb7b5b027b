// Refusals are values: a handler can send one back to the model, which can then correct its call.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace weir {

/// Why a value was not used. One that answers a call holds no host path.
struct Refusal {
  /// The slot or parameter at fault. Empty when no single one is.
  std::string argument;
  /// A stable word for programs to test, such as "outside-root".
  std::string rule;
  /// The same for a reader, with the cure where there is one.
  std::string reason;

  /// "argument 'path' refused (outside-root): leads outside the root"
  std::string message() const {
    return (argument.empty() ? "" : "argument '" + argument + "' ") + "refused (" + rule + "): " + reason;
  }
};

/// Thrown by an unsafe declaration, and by taking the value of a Result that holds a refusal.
class Refused : public std::runtime_error {
 public:
  explicit Refused(Refusal refusal) : std::runtime_error(refusal.message()), refusal_(std::move(refusal)) {}
  const Refusal& refusal() const { return refusal_; }

 private:
  Refusal refusal_;
};

/// A value or a Refusal. Every way to the value throws Refused when there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(Refusal refusal) : state_(std::in_place_index<1>, std::move(refusal)) {}

  bool ok() const { return state_.index() == 0; }
  explicit operator bool() const { return ok(); }
  /// Requires !ok().
  const Refusal& refusal() const { return std::get<1>(state_); }

  T& value() & { return *operator->(); }
  const T& value() const& { return *operator->(); }
  T value() && { return std::move(value()); }
  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(value()); }
  T* operator->() { return ok() ? &std::get<0>(state_) : throw Refused(refusal()); }
  const T* operator->() const { return ok() ? &std::get<0>(state_) : throw Refused(refusal()); }
  T value_or(const T& fallback) const { return ok() ? value() : fallback; }

 private:
  std::variant<T, Refusal> state_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Refusal refusal) : refusal_(std::move(refusal)) {}

  bool ok() const { return !refusal_; }
  explicit operator bool() const { return ok(); }
  /// Requires !ok().
  const Refusal& refusal() const { return refusal_.value(); }
  void value() const {
    if (refusal_) throw Refused(*refusal_);
  }

 private:
  std::optional<Refusal> refusal_;
};

}  // namespace weir
