// Shared state as a graph, with one node for each field or variable, whatever its object, key or index.
// It takes linear time and finds all that settling would, and more. So it says which uses are worth settling, and it
// answers for them when settling costs too much.
#pragma once

#include "analyzer/flow/program.hpp"
#include "analyzer/flow/source_pools.hpp"
#include "analyzer/flow/summary.hpp"

namespace weir::flow {

class FieldGraph {
 public:
  FieldGraph(const Program& program, const Stores& stores);

  bool may_be_untrusted(const Text& text) const;
  /// With each input replaced by what may be stored there.
  Use resolve(Use use, SourcePools& pools);

 private:
  using Node = std::uint32_t;

  /// Text at `from` gets to `to`, as if read by the input `via`.
  struct Edge {
    Node from = 0, to = 0;
    Piece via;
    /// It is the whole text, unchanged.
    bool exact = true;
  };
  struct Vertex {
    llvm::SmallVector<std::uint32_t, 2> in, out;
    /// What is stored here directly: sources, and spellings without their holes.
    llvm::SmallVector<Piece, 0> sources;
    Text constants;
    /// The nearest source that gets here, for each set of cleared rules.
    llvm::SmallVector<Piece, 1> witnesses;
  };

  Node node(Path name);
  void connect(Node from, Node to, Piece via = {}, bool exact = true);
  void connect_input(const Piece& input, Node to, bool as_text, bool exact);
  void add_value(Node holder, Node target, const Value& value);
  void spread_witnesses();
  Piece crossed(Piece hole, const Piece& via) const;
  llvm::SmallVector<Node> nodes_read(Path place) const;
  std::vector<Piece> sources_of(llvm::ArrayRef<Node> starts) const;
  Text constants_of(llvm::ArrayRef<Node> starts) const;

  const Program& program_;
  std::vector<Vertex> vertices_;
  std::vector<Edge> edges_;
  llvm::DenseMap<Path, Node> nodes_;
  llvm::DenseSet<std::tuple<Node, Node, std::size_t>> known_edges_;
  std::map<llvm::SmallVector<Node>, Text> texts_;
};

}  // namespace weir::flow
