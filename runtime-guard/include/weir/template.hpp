// Constant text with holes. Each value is escaped for the place of its hole, and is never read as a template.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "weir/slot.hpp"

namespace weir {

/// `{{name}}` is a hole; one not in `slots` is a scalar. `{{#rows}}…{{/rows}}` repeats for each record of a list.
/// Thread-safe, and cheap to copy.
class Template {
 public:
  enum Format : std::uint8_t { html, json, csv, plain };

  /// Declares. Throws Refused for a hole in a place that escaping cannot make safe.
  Template(Format format, std::string_view text, const std::vector<Slot>& slots = {});

  Result<std::string> render(Values values = {}) const;
  const std::vector<Slot>& slots() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace weir
