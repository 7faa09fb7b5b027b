#include "weir/pattern.hpp"

#include <re2/re2.h>

#include "runtime-guard/mappers/filling.hpp"

namespace weir {

Slot slot::matching(std::string name, const std::string& expression) {
  const auto compiled = std::make_shared<const RE2>(expression, RE2::Quiet);
  if (!compiled->ok()) refuse_declaration(name, "declaration", "not an RE2 pattern: " + compiled->error());
  const auto matches = [compiled](std::string_view text) {
    return RE2::FullMatch({text.data(), text.size()}, *compiled);
  };
  return {.name = std::move(name), .type = Slot::Type::pattern, .pattern = expression, .matches = matches};
}

Pattern::Pattern(const std::string& expression) : slot_(slot::matching("", expression)) {}

Result<std::string> Pattern::match(const Untrusted& value) const {
  const Result<std::vector<Untrusted>> filled = fill_slots({slot_}, {value});
  if (!filled) return refuse(value, filled.refusal().rule, filled.refusal().reason);
  return UntrustedAccess::text(filled->front());
}

}  // namespace weir
