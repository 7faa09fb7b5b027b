// Runs one function on abstract values until nothing changes, and makes its summary.
#pragma once

#include "analyzer/flow/frame.hpp"
#include "analyzer/flow/solver.hpp"

namespace weir::flow {

class Substitution;

/// An argument, or a part of a model's expression: places if it has any, else a value.
struct Term {
  Paths at;
  Value value = nullptr;
  ir::Type type;
  /// The call's operand that it comes from.
  std::optional<std::uint32_t> operand;
};

using Terms = llvm::SmallVector<Term, 4>;

class Interpreter {
 public:
  Interpreter(Solver& solver, FunctionId function, Bindings bindings, Detail detail);

  /// Throws OverBudget if that is too costly at this detail.
  Summary run();
  /// Applies the function's summary as if code that Weir cannot see had called it.
  void call_from_outside(const Summary& summary);

 private:
  friend class CallSubstitution;
  friend class ModelRun;
  friend class UnknownCall;

  /// What one pass over a block found. A later pass replaces it.
  struct BlockOutput {
    Uses uses;
    Stores stores;
  };

  // interpreter.cpp
  void survey_variables();
  void enter();
  void run_blocks();
  bool give_up_large_objects();
  void follow_edges(std::uint32_t block, llvm::function_ref<void(std::uint32_t, State)> reach);
  void taint_reads(const ir::Block& branch, const rules::Source& key);

  // proofs.cpp
  /// The place of which a test of these places speaks, and what it holds. `operand` is the call's that led to them.
  std::optional<Fact> fact_about(const Paths& places, std::optional<std::uint32_t> operand);
  /// The same for the argument of a tool of which the tested text is a copy.
  std::optional<Fact> fact_about_original(const Value& copy);
  std::optional<Fact> fact_in_caller(const Fact& fact, FunctionId callee, Substitution& substitution);
  /// A flag that is set, or a number that is returned, proves what the way to it does.
  Value with_proof(const ir::Instruction& copy, const Value& number);
  void assume(const Truth::Outcome& outcome);
  void assume(const Fact& fact);

  // instructions.cpp
  void execute(const ir::Instruction& instruction);
  Value equality(const ir::Instruction& instruction);
  Value offset(const ir::Instruction& instruction);
  Paths resolve(const ir::Place& place, bool reading = true);
  Paths taint(const Paths& places, const Value& source);
  /// Whatever is cut out of it from here on may be the source.
  void mark_document(Term& document, const Value& source);
  Term term(const ir::Operand& operand, bool by_reference = false);
  Value evaluate(const ir::Operand& operand);
  void assign(const ir::Place& target, Value value, const ir::Type& type, bool weak = false);
  void store(const Paths& places, const Value& value, bool weak = false);
  Value noted(const Paths& places, const Value& value);
  Value value_of(const Term& term) { return term.at.empty() ? term.value : frame_.read(term.at); }
  const Paths& place_of(Term& term);
  Path scratch(const Value& value);
  /// Numbers give no text.
  Text text_of(const Term& term);
  /// The value, or what the caller knows it to be.
  Value known(const Value& value);

  // summarise.cpp
  Summary summarise(const std::optional<State>& returned, const std::optional<State>& thrown);
  std::optional<State> state_without_return() const;
  void collect_cells(Summary& summary, const State& state);
  void collect_outputs(Summary& summary, bool has_caller);
  void detach_outputs(Summary& summary);

  // calls.cpp
  void call(const ir::Instruction& instruction);
  Value call_named(const ir::Instruction& instruction, Terms& arguments);
  void outlive(const ir::Instruction& lifetime);
  FunctionIds narrow(const FunctionIds& callees, const Term& receiver);
  Value call_own(FunctionId callee, Terms arguments, bool weak, const ir::Type& expected);
  Value apply(FunctionId callee, const Summary& general, const std::vector<Paths>& parameters, bool weak);
  std::shared_ptr<const Summary> specialise(FunctionId callee, const Summary& general,
                                            const std::vector<Paths>& parameters);
  /// Gives nothing if it had to add to the state before the call, and must be run again.
  std::optional<Value> try_apply(FunctionId callee, const Summary& summary, const std::vector<Paths>& parameters,
                                 bool weak);
  /// With `exact`, the arguments are those of the call; else a library picks them, and may call again later.
  Value call_value(Term callable, Terms arguments, bool exact, const ir::Type& expected);
  llvm::SmallVector<Target, 2> callables(Term& callable);

  // library_calls.cpp
  void apply_sinks(const ir::Instruction& instruction, const Behaviour& behaviour, Terms& arguments, bool has_body);
  Value apply_mappers(const ir::Instruction& instruction, const Behaviour& behaviour, Terms& arguments, Value result);
  Value apply_sources(const ir::Instruction& instruction, const Behaviour& behaviour, Terms& arguments, Value result);
  Value apply_key_read(const ir::Instruction& instruction, const FunctionIds& callees, Terms& arguments, Value result);
  void note_check(const ir::Instruction& instruction, const Terms& arguments);
  void add_use(Use use);
  Paths object_of(Term& term) { return term.type.is_pointer() ? frame_.pointees(place_of(term)) : place_of(term); }
  Path standard_input() const { return frame_.local(code_.variables.size()); }

  // messages.cpp
  void apply_message_sinks(const ir::Instruction& instruction, llvm::MutableArrayRef<Term> arguments);

  Solver& solver_;
  const FunctionId function_;
  const ir::Function& code_;
  const Bindings bindings_;
  /// Those that the function's file names.
  const llvm::ArrayRef<const rules::MessageSink*> messages_;
  Frame frame_;

  /// By variable: whether it is used beyond one block, and whether nothing but the function itself can change it.
  std::vector<bool> lasts_, private_;
  bool catches_ = false;
  std::vector<std::optional<State>> entering_;
  std::vector<BlockOutput> outputs_;
  BlockOutput* output_ = nullptr;
  std::optional<State> returned_;
  Paths wanted_;
  const ir::Instruction* instruction_ = nullptr;
  std::uint32_t scratch_count_ = 0;
  /// The block has called a function that never returns.
  bool unwinding_ = false;
  /// The rules that the mapper being called answers for, inside its body.
  rules::RuleSet inside_mapper_ = 0;
};

/// Runs a library function's model, and gives its result.
Value run_model(Interpreter& interpreter, const rules::Model& model, const ir::Instruction& call, Terms& arguments);

/// Whatever goes in may come out anywhere that the callee can write.
Value call_unknown(Interpreter& interpreter, const ir::Instruction& call, Terms& arguments);

/// Of a number, only what a model keeps in it, such as the file of a descriptor.
Value without_text(const Value& value);
inline bool is_scalar(const ir::Type& type) { return type.shape == ir::Shape::none || type.shape == ir::Shape::number; }
/// Where a library keeps what it holds in the base class of one of the project's objects.
inline Selector library_base() { return Selector::named(Selector::member, ir::intern("base")); }
Value negated(const Value& condition);
bool may_send(const ir::Instruction& call, const Behaviour& behaviour);
/// Where the text of a document keeps the document, in a file that may send it as a message.
Selector serialised_document();
/// The global through which a signal's arguments reach what is connected to it.
Path signal_place(llvm::StringRef signal);

}  // namespace weir::flow
