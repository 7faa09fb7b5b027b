// The eleven kinds of sink.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace weir::rules {

enum class Rule : std::uint8_t { shell, exec, sql, path, template_, eval, notebook, build, package, browser, network };

/// Indexed by Rule.
inline constexpr std::array<std::string_view, 11> rule_names = {
    "shell", "exec", "sql", "path", "template", "eval", "notebook", "build", "package", "browser", "network"};

inline std::string_view name_of(Rule rule) { return rule_names[static_cast<std::size_t>(rule)]; }
std::optional<Rule> rule_named(std::string_view name);

/// One bit for each Rule.
using RuleSet = std::uint16_t;
inline constexpr RuleSet all_rules = (1U << rule_names.size()) - 1;
constexpr RuleSet bit_of(Rule rule) { return 1U << static_cast<unsigned>(rule); }

}  // namespace weir::rules
