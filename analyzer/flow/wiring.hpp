// A quick first pass over the whole program, blind to order and context, in which all objects share each field.
// It follows two things from where they are stored to where they are used: functions, which gives the call graph,
// and the keys by which a document was reached, which gives an ordinary word such as "content" its protocol.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include <bitset>

#include "analyzer/flow/catalog.hpp"
#include "analyzer/flow/program.hpp"
#include "analyzer/flow/value.hpp"

namespace weir::flow {

/// A call that looks like a lookup: a document, and a constant key.
struct KeyRead {
  ir::Name key{};
  std::uint32_t key_operand = 0, document_operand = 0;
  /// What the key means here, if it is a protocol's.
  const rules::Source* source = nullptr;
  /// Or what is somewhere in its value; in each element of it, if it is a list.
  const rules::Source* held = nullptr;
  bool is_list = false;
};

class Wiring {
 public:
  Wiring(const Program& program, Catalog& catalog);

  /// The functions that may be stored in an operand.
  llvm::SmallVector<Target, 2> callables(Site site, std::uint32_t operand) const;
  const KeyRead* key_read(Site site) const;
  /// The source that a search for this text shows a document to be.
  const rules::Source* searched_for(ir::Name needle) const;
  llvm::ArrayRef<const rules::MessageSink*> messages_in(ir::Name file) const;
  /// By parameter, the receiver included.
  const rules::Source* source_parameter(FunctionId function, std::uint32_t parameter) const {
    return source_parameters_.lookup({function, parameter});
  }
  /// The calls that are handed a tool's arguments whole, and the handlers that an SDK hands them to.
  std::vector<Site> takers_of_arguments() const;
  /// Whether its address is taken, so that code that Weir cannot see may be handed it.
  bool is_referenced(FunctionId function) const { return referenced_.contains(function); }
  /// Sets of functions that call each other, callees first.
  std::vector<FunctionIds> components() const;

 private:
  using Node = std::uint32_t;
  using NodeName = std::pair<std::uint32_t, std::uint32_t>;
  /// Two bits for each word that a key source names: reached under it, and seen beside it.
  using Context = std::bitset<257>;
  /// The last bit says that it is a tool's arguments.
  static constexpr std::size_t arguments_bit = 256;

  struct Edge {
    Node to = 0;
    std::uint32_t next = 0;
    bool code = false, context = false;
  };
  struct Call {
    const ir::Instruction* instruction = nullptr;
    Site site = 0;
    /// A library makes the call, with arguments of its choosing.
    bool through_library = false;
    bool modelled = false;
  };

  void add_function(FunctionId id);
  void add_call(FunctionId id, const ir::Instruction& call, Site site, const llvm::DenseMap<Node, ir::Name>& literals);
  bool is_protocol_path(llvm::StringRef list) const;
  bool add_key_read(FunctionId id, const ir::Instruction& call, Site site,
                    const llvm::DenseMap<Node, ir::Name>& literals);
  void add_library_call(FunctionId id, const ir::Instruction& call, Site site, bool passes_context);
  void add_hooks(const ir::Instruction& call, Node document);
  void bind(const Call& call, FunctionId callee);
  void bind_arguments(FunctionId from, const ir::Instruction& call, llvm::ArrayRef<ir::Operand> arguments,
                      FunctionId callee, std::uint32_t first, bool passes_context);
  void propagate();
  void choose_key_sources();
  static bool is_mentioned(llvm::ArrayRef<std::string> words, const llvm::DenseSet<ir::Name>& literals);
  void choose_messages();
  void choose_source_parameters();
  void mark_callback(Target target, const rules::Source& source);
  void guess_handlers();
  void guess_arguments(FunctionId handler, const rules::Source& source);
  void mark_arguments();

  /// Nothing for a variable of the function.
  std::optional<NodeName> name_of(FunctionId id, const ir::Place& place) const;
  Node node(FunctionId id, const ir::Place& place);
  Node known_node(FunctionId id, const ir::Place& place) const;
  Node node(FunctionId id, const ir::Operand& operand);
  Node new_node();
  void connect(Node from, Node to, bool code, bool context);
  void add_context(Node node, llvm::StringRef word, bool beside);
  bool has_context(Node node, llvm::ArrayRef<std::string> words, bool beside) const;

  const Program& program_;
  Catalog& catalog_;

  std::vector<Node> first_variable_;
  llvm::DenseMap<NodeName, Node> named_nodes_;
  /// A temporary that is only another way to write a node.
  llvm::DenseMap<Node, Node> aliases_;
  std::vector<std::uint32_t> first_edge_{0};
  std::vector<Edge> edges_{1};
  llvm::SetVector<Node> changed_;

  llvm::DenseMap<Node, llvm::SmallVector<Target, 2>> targets_;
  llvm::DenseMap<Node, Context> contexts_;
  llvm::StringMap<unsigned> words_;

  /// The calls that call what a node holds.
  llvm::DenseMap<Node, llvm::SmallVector<Call, 1>> callers_;
  llvm::DenseSet<std::pair<Site, FunctionId>> bound_;
  llvm::DenseMap<std::pair<Site, std::uint32_t>, Node> operand_nodes_;
  std::vector<llvm::SmallSetVector<FunctionId, 4>> callees_;
  /// Whether a call that Weir understands may reach the function.
  std::vector<bool> called_;
  llvm::DenseSet<FunctionId> referenced_;

  /// With each word of its path, and the document in which that is looked up.
  llvm::MapVector<Site, std::pair<KeyRead, llvm::SmallVector<std::pair<ir::Name, Node>, 1>>> key_reads_;

  llvm::DenseMap<ir::Name, llvm::DenseSet<ir::Name>> literals_by_file_;
  /// The sources whose `mentions` some file meets. A search is often in a helper, far from the protocol.
  llvm::DenseSet<const rules::Source*> mentioned_;
  llvm::DenseMap<ir::Name, llvm::SmallVector<const rules::MessageSink*, 0>> messages_;
  std::vector<std::pair<Node, const rules::Source*>> callbacks_;
  llvm::DenseMap<std::pair<FunctionId, std::uint32_t>, const rules::Source*> source_parameters_;
};

/// Whether a function can take that many arguments, its own object apart if it is a lambda or functor.
bool accepts(const ir::Function& function, std::size_t arguments);

}  // namespace weir::flow
