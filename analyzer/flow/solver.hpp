// Summarises every function, callees first, and gathers what no longer depends on any caller.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <unordered_set>

#include "analyzer/flow/summary.hpp"
#include "analyzer/flow/wiring.hpp"

namespace weir::flow {

/// A place where a source is read.
struct Origin {
  Site site = 0;
  const rules::Source* source = nullptr;
};

class Solver {
 public:
  Solver(const Program& program, Catalog& catalog, const Wiring& wiring, Detail detail);

  void run();

  /// Null while a recursive function has none yet.
  std::shared_ptr<const Summary> summary(FunctionId function);
  std::shared_ptr<const Summary> specialised(FunctionId function, const Bindings& bindings);

  /// Whether it holds a source, other than a document that was passed on whole. That one says less than any other.
  bool has_exact_source(const Text& text) const;
  Value source_value(Site site, const rules::Source& source, ir::Name subject);
  /// A call to a function with no body, made through a pointer, as a direct call. A library makes it with so many
  /// arguments of its own.
  const ir::Instruction& as_direct_call(const ir::Instruction& call, ir::Name function,
                                        std::optional<std::size_t> arguments);
  void finish(Use use);
  void finish(Path place, const Value& value);

  const Program& program;
  Catalog& catalog;
  const Wiring& wiring;

  std::vector<Origin> origins;
  std::vector<Use> uses;
  Stores stores;
  /// By the trace of the text that was tested.
  std::multimap<Trace, std::pair<Site, ir::Name>> checks;
  /// By function and block: the constant that something is equal to there.
  llvm::DenseMap<std::pair<FunctionId, std::uint32_t>, ir::Name> labels;
  std::map<Site, ir::Name> unresolved;
  std::set<FunctionId> widened;
  /// The parameters, by function, that point to an object too large to follow through calls.
  llvm::DenseSet<std::pair<FunctionId, std::uint32_t>> untracked;

 private:
  struct Progress {
    std::shared_ptr<const Summary> summary;
    std::map<std::size_t, std::shared_ptr<const Summary>> specialisations;
    Detail detail = Detail::full;
    /// The work left at this detail, and that left for specialisations.
    std::int64_t budget = 0, special_budget = 0;
    std::uint32_t component = 0;
    /// Whether a function outside its own cycle calls it.
    bool called = false;
    /// Whether it was needed before its turn.
    bool is_early = false;
    /// Those in its own cycle that used its summary.
    llvm::SmallSetVector<FunctionId, 2> readers;
  };

  void solve(const FunctionIds& component);
  void analyse(FunctionId function);
  void set_detail(FunctionId function, Detail detail);

  std::vector<Progress> progress_;
  std::uint32_t component_ = 0;
  /// The function of the current component that is being analysed.
  FunctionId current_ = 0;
  unsigned depth_ = 0, early_depth_ = 0;
  llvm::DenseMap<std::pair<Site, const rules::Source*>, std::uint32_t> origin_ids_;
  std::unordered_set<std::size_t> finished_uses_;
  std::map<std::pair<const ir::Instruction*, ir::Name>, ir::Instruction> direct_calls_;
};

}  // namespace weir::flow
