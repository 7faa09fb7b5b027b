// Evaluates the model of a library function (rules/effect.hpp) at one call.
#pragma once

#include "analyzer/flow/interpreter.hpp"

namespace weir::flow {

class ModelRun {
 public:
  ModelRun(Interpreter& interpreter, const ir::Instruction& call, Terms& arguments);

  Value run(const rules::Model& model);

 private:
  using Effect = rules::Effect;

  // model_run.cpp
  Term evaluate(const Effect& effect);
  Terms evaluate_all(llvm::ArrayRef<Effect> effects);
  Term operand(const Effect& effect);
  Term statement(const Effect& effect);
  Term text_verb(rules::Verb verb, Terms& operands);
  Term call_verb(rules::Verb verb, Terms& operands);
  Term use_verb(rules::Verb verb, Terms& operands);
  void add_words(Term& words, Use& use);
  void hook(llvm::StringRef name, Term& into, Term& from);
  void connect(Terms& operands);
  /// A number's text is left out.
  Value value_of(const Term& term);
  std::optional<std::int64_t> number_in(const Term& term);
  Text text_of(const Term& term) { return interpreter_.text_of(term); }
  const Paths& place_of(Term& term) { return interpreter_.place_of(term); }
  /// With the caller's constants in place of the inputs that it has them for.
  Text known_text(const Term& term);

  // proofs.cpp
  Term test_verb(rules::Verb verb, Terms& operands);

  // model_containers.cpp
  Term container_verb(rules::Verb verb, Terms& operands);
  Term lookup(Term& container, const Term& key, bool key_is_path);
  Paths read_key(const Paths& holders, ir::Name key);
  Value keyed(const Value& list, bool keeps_pairs);
  void push(Term& sequence, const Value& element);

  Interpreter& interpreter_;
  Frame& frame_;
  const ir::Instruction& call_;
  Terms& arguments_;
  const bool has_receiver_;
  Term result_;
};

}  // namespace weir::flow
