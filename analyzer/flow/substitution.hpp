// Rewrites values from one point of view to another: a summary's into its caller's, or shared inputs into what the
// program stored there.
#pragma once

#include <unordered_map>

#include "analyzer/flow/memory.hpp"
#include "analyzer/flow/summary.hpp"

namespace weir::flow {

class Substitution {
 public:
  virtual ~Substitution() = default;

  Paths places(Path path);
  Value value(const Value& value);
  Text text(const Text& text, Join how = Join::plain);
  Use use(const Use& use);

 protected:
  explicit Substitution(Memory& memory) : memory_(memory) {}

  /// Where a root is in the new point of view; nothing if it stays as it is.
  virtual std::optional<Paths> root(Path root) = 0;
  /// The hop between the trace of what an input is replaced by and the input's own.
  virtual std::optional<Hop> crossing(const Piece& input) = 0;
  /// Gives an entry to a hole that a key has just picked out.
  virtual void pick(Piece& hole) = 0;
  /// Changes a piece that is not replaced.
  virtual void carry(Piece& /*piece*/) {}

  /// The inputs that have been read so far.
  auto inputs_read() const { return llvm::make_first_range(values_); }

  Memory& memory_;

 private:
  const std::optional<Paths>& located(Path path);
  Value at(Path path);
  void continue_with(Piece& hole, const Piece& input);

  std::unordered_map<Path, std::optional<Paths>> places_;
  llvm::DenseMap<Path, Value> values_;
  llvm::DenseMap<Path, Text> texts_;
};

}  // namespace weir::flow
