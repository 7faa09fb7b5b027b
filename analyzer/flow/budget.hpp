// Bounds the work of one task. Work is counted, not timed, so that results are the same on every machine.
#pragma once

#include <cstdint>
#include <limits>
#include <utility>

namespace weir::flow {

/// The task is abandoned, and done again in less detail.
struct OverBudget {};

/// While it lives, work is taken from `left`, and not from the budget that it interrupts.
class Budget {
 public:
  static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

  explicit Budget(std::int64_t& left) : outer_(std::exchange(current, &left)) {}
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;
  ~Budget() { current = outer_; }

  /// One unit is about one comparison of two pieces or paths.
  static void spend(std::size_t work) {
    total += static_cast<std::int64_t>(work);
    if (!current) return;
    *current -= static_cast<std::int64_t>(work);
    if (*current < 0) throw OverBudget();
  }
  /// By all tasks so far.
  static std::int64_t spent() { return total; }

 private:
  static inline std::int64_t total = 0;
  static inline std::int64_t* current = nullptr;
  std::int64_t* outer_;
};

}  // namespace weir::flow
