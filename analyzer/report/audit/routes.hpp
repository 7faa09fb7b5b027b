// Findings and mapped flows as one list, which each section of the audit counts in its own way.
#pragma once

#include <llvm/Support/JSON.h>

#include <optional>
#include <vector>

#include "analyzer/findings/outcome.hpp"
#include "analyzer/report/audit/doctor.hpp"

namespace weir::report {

/// From worst to best. A baseline passes the gate and guards nothing, so its findings are unguarded.
enum class Guarding : std::uint8_t { unguarded, waived, mapped, none };
inline constexpr std::array<std::string_view, 4> guarding_names = {"unguarded", "waived", "mapped", "none"};

struct Route {
  const flow::Flow* flow = nullptr;
  Guarding guarding = Guarding::none;
  bool sandboxed = false;
};

struct Tally {
  std::size_t unguarded = 0, waived = 0, mapped = 0;

  Guarding worst() const;
  /// "3 unguarded, 1 mapped", or "no flow".
  std::string text() const;
};

Tally tally(const std::vector<Route>& routes, rules::RuleSet rules);

/// The rules under which text runs as, or steers, another program.
inline constexpr rules::RuleSet execution_rules =
    rules::all_rules & ~(bit_of(rules::Rule::sql) | bit_of(rules::Rule::path) | bit_of(rules::Rule::template_) |
                         bit_of(rules::Rule::network));

/// The auditor's five questions, each with its answer and evidence.
llvm::json::Array questions(const std::vector<Route>& routes, const findings::Coverage& coverage,
                            const std::optional<Doctor>& doctor);
/// Entries of published frameworks, each with the evidence that bears on it.
llvm::json::Array controls(const std::vector<Route>& routes, const llvm::json::Array& questions);

}  // namespace weir::report
