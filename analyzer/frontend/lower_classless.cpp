// Methods whose class is declared in a missing header. Which of them are static, and what the members are, is not
// known. So each is lowered as a plain function, and each member as a global that all objects of the class share.
#include <llvm/Support/xxhash.h>

#include "analyzer/frontend/lowering.hpp"

namespace weir::frontend {

using namespace clang;

void UnitLowering::add_classless(const FunctionDecl* method) {
  if (!seen_.insert(method).second || method->isDependentContext()) return;
  classless[describe.name(method)].push_back(method);
  pending_.push_back(method);
}

ir::Place FunctionLowering::classless_member(llvm::StringRef member) {
  const std::string name = (ir::text_of(describe_.name(absent_class_)) + "::" + member).str();
  return global({llvm::xxh3_64bits(name), ir::intern(member)});
}

std::optional<ir::Place> FunctionLowering::classless_place(const VarDecl& stand_in) {
  if (const auto methods = unit_.classless.lookup(describe_.name(&stand_in)); !methods.empty()) {
    ir::Place callable = compute(ir::Op::copy, describe_.type({}), {{.kind = ir::Operand::Kind::empty}}).place;
    for (const FunctionDecl* method : methods) emit(ir::Op::mark, callable, {function_operand(method)});
    return callable;
  }
  // A name that is written bare, and that nothing declares, is likelier a member than a library's object.
  if (!absent_class_ || !stand_in.getDeclContext()->isTranslationUnit()) return std::nullopt;
  return classless_member(stand_in.getName());
}

std::optional<ir::Operand> FunctionLowering::classless_call(const Expr& expr, const Expr* target, Arguments arguments) {
  const auto* stand_in = dyn_cast_or_null<VarDecl>(target->IgnoreParenImpCasts()->getReferencedDeclOfCallee());
  if (!stand_in || !unit_.classless.contains(describe_.name(stand_in))) return std::nullopt;
  std::vector<ir::Operand> operands;
  for (const Expr* given : arguments) operands.push_back(loose_argument(given));
  return emit_call({.name = describe_.name(stand_in), .flags = ir::Callee::guessed, .result = describe_.type({})},
                   std::move(operands), expr.getSourceRange());
}

}  // namespace weir::frontend
