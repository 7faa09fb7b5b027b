// Guesses the word under which each handler or class is registered, from where the two meet in the code.
#pragma once

#include "analyzer/flow/program.hpp"

namespace weir::flow {

/// A word that may be a tool's name, and how good the reason is to think so.
struct Word {
  enum Reason : std::uint8_t {
    none,
    in_definition,  ///< It follows "name" in a JSON document.
    beside,         ///< It is an argument of the same call, or in the same object.
    named,          ///< It is given to a field or method that is called name.
  };

  ir::Name text{};
  Reason reason = none;
};

struct Registrations {
  /// By the symbol of a function or class.
  llvm::DenseMap<ir::Symbol, Word> handlers;
  /// What a class calls itself: in a method such as `name()`, or in its constructor.
  llvm::DenseMap<ir::Symbol, Word> classes;
  /// The function that makes each lambda.
  llvm::DenseMap<ir::Symbol, FunctionId> makers;
};

Registrations find_registrations(const Program& program);

bool may_name_a_tool(ir::Name name);

}  // namespace weir::flow
