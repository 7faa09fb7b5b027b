// Reading and following pointers, over the two kinds of memory: one function's, and the state that outlives calls.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "analyzer/flow/value.hpp"

namespace weir::flow {

class Memory {
 public:
  virtual ~Memory() = default;

  /// What is at a place, with holes that a key has just picked out not yet given an entry.
  virtual Value peek(Path place) = 0;
  Value peek(const Paths& places);

  /// Where the pointers at these places point. A pointer with no known target stands for its target.
  Paths pointees(const Paths& places);
  Paths step(const Paths& places, Selector selector);
  /// The places with their neighbours in an array.
  static Paths spread(const Paths& places);
  /// Every place beneath these, through pointers too, that may have the field.
  virtual Paths reachable(const Paths& places, Selector having);

  /// All the text in a value and in what it points to. `read` gives what is at a place.
  static Text flatten(const Value& value, llvm::function_ref<Value(Path)> read);
  virtual Text text_in(const Value& value);

 protected:
  virtual Path field_of(Path holder, Selector field) { return extend(holder, field); }
  /// Whether a pointer with no known target may point to any shared object.
  virtual bool guesses_targets() const { return false; }
};

inline void add_path(Paths& paths, Path path) {
  Budget::spend(1 + (paths.size() / 4));
  if (!llvm::is_contained(paths, path)) paths.push_back(path);
}

}  // namespace weir::flow
