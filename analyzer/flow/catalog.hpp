// Looks up what the policy says of a call, a field, a type or a key.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include <bitset>
#include <deque>
#include <set>

#include "analyzer/flow/flow.hpp"

namespace weir::flow {

struct Behaviour {
  const rules::Model* model = nullptr;
  llvm::SmallVector<const rules::Sink*, 0> sinks;
  llvm::SmallVector<const rules::Mapper*, 0> mappers;
  /// Of the kinds function and callback.
  llvm::SmallVector<const rules::Source*, 0> sources;

  /// Those in the model's effects.
  std::bitset<rules::verb_count> verbs;

  bool uses(rules::Verb verb) const { return verbs[static_cast<std::size_t>(verb)]; }
  bool reaches_a_sink() const { return !sinks.empty() || uses(rules::Verb::sink) || uses(rules::Verb::spawn); }
};

class Catalog {
 public:
  /// Reads the units' annotations, and reports on them in `result`.
  Catalog(const rules::Policy& policy, const Options& options, const std::vector<ir::Unit>& units, Result& result);

  const rules::Policy& policy() const { return policy_; }
  /// The sources that the options turn on.
  const std::vector<const rules::Source*>& sources() const { return sources_; }

  const Behaviour& behaviour(const ir::Instruction& call);
  const rules::Source* source(rules::SourceKind kind, ir::Name name);
  /// A key that is a source wherever it is read.
  const rules::Source* protocol_key(llvm::StringRef key) const;
  /// The source that a search for this text in a document shows it to be.
  const rules::Source* searched_for(llvm::StringRef needle,
                                    llvm::function_ref<bool(const rules::Source&)> is_mentioned) const;

  /// The names in the project's own rules that nothing has matched.
  std::vector<std::string> unmatched() const;

 private:
  struct Row {
    const rules::Signature* signature = nullptr;
    const rules::Model* model = nullptr;
    const rules::Sink* sink = nullptr;
    const rules::Mapper* mapper = nullptr;
    const rules::Source* source = nullptr;
  };

  /// What the units that have a stand-in could leave out of its name.
  struct Scopes {
    /// The outermost namespaces that they open or name, and the missing classes that they derive from.
    llvm::DenseSet<llvm::StringRef> roots, bases;
  };

  void find_scopes(const std::vector<ir::Unit>& units);
  /// A stand-in has only the name that the code wrote, such as `Connection` inside `namespace duckdb`.
  bool matches(llvm::StringRef pattern, llvm::StringRef name) const;
  void add(const std::vector<rules::Signature>& signatures, Row row);
  void add_rows_for(llvm::StringRef name, llvm::StringRef last, std::vector<Row>& rows) const;

  const rules::Policy& policy_;
  std::deque<rules::Mapper> annotated_;
  std::vector<const rules::Source*> sources_;
  /// By stand-in.
  llvm::StringMap<Scopes> scopes_;
  /// By the last part of the name.
  llvm::StringMap<std::vector<Row>> rows_;
  /// By name and alias, the best first.
  llvm::DenseMap<std::pair<ir::Name, ir::Name>, std::vector<Row>> candidates_;
  llvm::DenseMap<const ir::Instruction*, const Behaviour*> by_call_;
  std::map<std::vector<const rules::Signature*>, Behaviour> behaviours_;
  llvm::DenseMap<std::pair<unsigned, ir::Name>, const rules::Source*> named_sources_;
  std::set<const rules::Signature*> matched_;
};

}  // namespace weir::flow
