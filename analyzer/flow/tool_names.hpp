// Finds the name under which a handler is offered to the model.
#pragma once

#include "analyzer/flow/registrations.hpp"
#include "analyzer/flow/solver.hpp"

namespace weir::flow {

class ToolNames {
 public:
  explicit ToolNames(const Solver& solver);

  /// The name that the site's function is registered under, or that a dispatcher has matched on the way to the site.
  ir::Name at(Site site);
  /// What the `name()` method of the function's class returns, or else what its object is registered under.
  ir::Name of_class(FunctionId id) const;
  /// Every named handler that is handed a tool's arguments.
  std::vector<Tool> all();

 private:
  std::optional<FunctionId> maker_of(FunctionId id) const;
  const std::vector<ir::Name>& labels_of(FunctionId id);

  const Solver& solver_;
  const Registrations registrations_;
  /// By function and block.
  llvm::DenseMap<FunctionId, std::vector<ir::Name>> labels_;
};

}  // namespace weir::flow
