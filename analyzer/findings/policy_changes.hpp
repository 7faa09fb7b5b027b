// How a change alters its own gate. Each side is reduced to a list of terms, and the lists are compared.
#pragma once

#include <string>
#include <vector>

#include "analyzer/findings/baseline.hpp"
#include "analyzer/findings/coverage.hpp"
#include "analyzer/findings/waivers.hpp"

namespace weir::findings {

/// One thing that bears on what the gate lets through. Its position does not count in a comparison.
struct Term {
  /// A key of weir.yaml; or `comment`, `annotation`, `baseline` or `unchecked`.
  std::string kind;
  std::string text;
  ir::Position position;

  bool operator==(const Term& other) const { return kind == other.kind && text == other.text; }
};

/// Each row of a weir.yaml, in one spelling whatever its layout.
std::vector<Term> config_terms(const rules::YamlValue& document, ir::Name file);
/// Holds the tools that the comment fits, so that moving it to another tool is a change.
Term term_of(const Waiver& comment);
Term term_of(const ir::Annotation& annotation);
Term term_of(const BaselineRow& row);
/// The files that were left out, in whole or part, without failing the gate.
std::vector<Term> unchecked_terms(const Coverage& coverage, const std::function<std::string(ir::Name)>& stored_name);

struct PolicyChange {
  Term term;
  /// Otherwise it was removed.
  bool added = true;
  /// False when the base's policy was used, and this change had no effect.
  bool in_force = true;
};

/// Leaves out the removals that can only make the gate stricter.
std::vector<PolicyChange> policy_changes(const std::vector<Term>& base, const std::vector<Term>& head);

}  // namespace weir::findings
