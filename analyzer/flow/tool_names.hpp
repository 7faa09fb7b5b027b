// Finds the name under which a handler is offered to the model.
#pragma once

#include "analyzer/flow/solver.hpp"

namespace weir::flow {

class ToolNames {
 public:
  explicit ToolNames(const Solver& solver);

  /// The name that the site's function is registered under, or that a dispatcher has matched on the way to the site.
  ir::Name at(Site site);
  /// What the `name()` method of the function's class returns, or else what its object is registered under.
  ir::Name of_class(FunctionId id) const;

 private:
  void survey(FunctionId id);
  ir::Name label_above(FunctionId id, std::uint32_t block);

  const Solver& solver_;
  llvm::DenseMap<ir::Symbol, ir::Name> registered_;
  llvm::DenseMap<ir::Symbol, ir::Name> by_class_;
};

}  // namespace weir::flow
