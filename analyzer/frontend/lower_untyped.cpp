// Expressions that Clang could not resolve: those with errors, and those in a generic lambda that was never
// instantiated. They are lowered by the names written in them; a method of an unknown class is `untyped::NAME`.
#include <clang/Lex/Lexer.h>

#include "analyzer/frontend/lowering.hpp"

namespace weir::frontend {

using namespace clang;
using ir::Op;

namespace {

struct MemberAccess {
  const Expr* object = nullptr;
  bool arrow = false;
  std::string name;
};

std::optional<MemberAccess> member_access(const Expr* expr, const ASTContext& context) {
  if (const auto* node = dyn_cast<CXXDependentScopeMemberExpr>(expr); node && !node->isImplicitAccess()) {
    return MemberAccess{node->getBase(), node->isArrow(), simple_name(node->getMember())};
  }
  if (const auto* node = dyn_cast<UnresolvedMemberExpr>(expr)) {
    return MemberAccess{node->isImplicitAccess() ? nullptr : node->getBase(), node->isArrow(),
                        simple_name(node->getMemberName())};
  }
  if (const auto* node = dyn_cast<MemberExpr>(expr); node && isa<CXXMethodDecl>(node->getMemberDecl())) {
    return MemberAccess{node->getBase(), node->isArrow(), simple_name(node->getMemberDecl()->getDeclName())};
  }
  // Of a member that it could not find, Clang keeps only the object and the source range.
  const auto* broken = dyn_cast<RecoveryExpr>(expr);
  if (!broken || broken->subExpressions().size() != 1) return std::nullopt;
  const Expr* object = broken->subExpressions()[0];
  const SourceManager& sources = context.getSourceManager();
  const SourceLocation end = sources.getSpellingLoc(broken->getEndLoc());
  const std::optional<Token> before = Lexer::findPreviousToken(end, sources, context.getLangOpts(), false);
  if (broken->getEndLoc() == object->getEndLoc() || !before || !before->isOneOf(tok::period, tok::arrow))
    return std::nullopt;
  llvm::SmallString<32> buffer;
  return MemberAccess{object, before->is(tok::arrow),
                      Lexer::getSpelling(end, buffer, sources, context.getLangOpts()).str()};
}

/// The operator of a binary expression that Clang rejected.
const char* operator_after(const Expr& left, const ASTContext& context) {
  const auto next = Lexer::findNextToken(left.getEndLoc(), context.getSourceManager(), context.getLangOpts());
  if (next && next->is(tok::l_square)) return "[]";
  const bool known =
      next && next->isOneOf(tok::equal, tok::plusequal, tok::plus, tok::lessless, tok::equalequal, tok::exclaimequal);
  return known ? tok::getPunctuatorSpelling(next->getKind()) : nullptr;
}

bool names_function(const Expr* expr) {
  const auto* named = dyn_cast<DeclRefExpr>(expr);
  return isa<UnresolvedLookupExpr>(expr) || (named && isa<FunctionDecl>(named->getDecl()));
}

/// Of a use of a variable whose declaration it rejected, Clang keeps only where the name is.
const ValueDecl* broken_variable(const RecoveryExpr& use, const auto& variables, const ASTContext& context) {
  if (use.getBeginLoc().isInvalid() || use.getBeginLoc() != use.getEndLoc()) return nullptr;
  const SourceManager& sources = context.getSourceManager();
  llvm::SmallString<32> buffer;
  const llvm::StringRef name =
      Lexer::getSpelling(sources.getSpellingLoc(use.getBeginLoc()), buffer, sources, context.getLangOpts());
  const auto has_name = [&](const ValueDecl* decl) { return decl->getIdentifier() && decl->getName() == name; };
  const ValueDecl* latest = nullptr;
  for (const ValueDecl* variable : variables) {
    if (!variable->isInvalidDecl()) continue;
    const auto* whole = dyn_cast<DecompositionDecl>(variable);
    if (!(whole ? llvm::any_of(whole->bindings(), has_name) : has_name(variable))) continue;
    if (!latest || sources.isBeforeInTranslationUnit(latest->getLocation(), variable->getLocation())) latest = variable;
  }
  return latest;
}

}  // namespace

std::optional<ir::Operand> FunctionLowering::untyped(const Expr* expr) {
  if (const auto* node = dyn_cast<RecoveryExpr>(expr); node && node->subExpressions().empty()) {
    const ValueDecl* variable = broken_variable(*node, llvm::make_first_range(places_), describe_.context);
    if (variable) return read(named_place(variable), describe_.type({}));
  }
  if (const auto* node = dyn_cast<RecoveryExpr>(expr); node && !node->subExpressions().empty()) {
    const Arguments parts = node->subExpressions();
    const Expr* first = parts[0]->IgnoreParenImpCasts();
    if (const auto member = member_access(node, describe_.context))
      return untyped_member(member->object, member->arrow, member->name);
    if (auto result = classless_call(*expr, first, parts.drop_front())) return result;
    if (names_function(first) || isa<UnresolvedMemberExpr>(first) ||
        first->hasPlaceholderType(BuiltinType::BoundMember)) {
      return untyped_call(*expr, first, parts.drop_front());
    }
    if (const char* symbol = parts.size() == 2 ? operator_after(*parts[0], describe_.context) : nullptr) {
      return untyped_method(*expr, parts[0], false, std::string("operator") + symbol, parts[1]);
    }
    if (!node->getType().isNull() && node->getType()->isRecordType())
      return untyped_construction(*expr, node->getType(), parts);
    return parts.size() == 1 ? value(parts[0]) : mix_of_children(expr);
  }
  if (const auto* node = dyn_cast<CXXUnresolvedConstructExpr>(expr)) {
    return untyped_construction(*expr, node->getTypeAsWritten(), {node->arg_begin(), node->arg_end()});
  }
  if (const auto* node = dyn_cast<ParenListExpr>(expr)) {
    return mix_of_children(node);
  }
  if (!expr->isTypeDependent() && !isa<UnresolvedLookupExpr>(expr)) return std::nullopt;

  if (const auto* node = dyn_cast<UnresolvedLookupExpr>(expr)) {
    const FunctionDecl* only =
        node->getNumDecls() ? node->decls_begin()->getUnderlyingDecl()->getAsFunction() : nullptr;
    return only ? function_operand(only) : ir::Operand();
  }
  if (const auto member = member_access(expr, describe_.context))
    return untyped_member(member->object, member->arrow, member->name);
  if (const auto* node = dyn_cast<MemberExpr>(expr)) {
    const ir::Place object = node->isArrow() ? pointee(value(node->getBase())) : place(node->getBase());
    return read(member_place(object, node->getMemberDecl()), describe_.type({}));
  }
  if (const auto* node = dyn_cast<ArraySubscriptExpr>(expr))
    return untyped_method(*expr, node->getLHS(), false, "operator[]", node->getRHS());
  if (const auto* node = dyn_cast<BinaryOperator>(expr); node && !node->isCommaOp()) {
    return untyped_method(*expr, node->getLHS(), false, ("operator" + node->getOpcodeStr()).str(), node->getRHS());
  }
  if (const auto* node = dyn_cast<UnaryOperator>(expr); node && node->getOpcode() == UO_Deref) {
    return read(pointee(value(node->getSubExpr())), describe_.type({}));
  }
  if (const auto* node = dyn_cast<CallExpr>(expr)) {
    const Arguments arguments(node->getArgs(), node->getNumArgs());
    const auto* symbol = dyn_cast<CXXOperatorCallExpr>(node);
    if (!symbol) return untyped_call(*expr, node->getCallee()->IgnoreParenImpCasts(), arguments);
    if (auto result = symbol->getOperator() == OO_Call ? classless_call(*expr, arguments[0], arguments.drop_front())
                                                       : std::nullopt)
      return result;
    const std::string name = std::string("operator") + getOperatorSpelling(symbol->getOperator());
    return untyped_method(*expr, arguments[0], false, name, arguments.drop_front());
  }
  return std::nullopt;
}

ir::Operand FunctionLowering::untyped_call(const Expr& expr, const Expr* target, Arguments arguments) {
  // Inside a method, `Library::function(…)` looks like a call on `this` until its overload is chosen.
  const auto* implicit = dyn_cast<UnresolvedMemberExpr>(target);
  const bool is_static = implicit && implicit->isImplicitAccess() && implicit->getQualifier() &&
                         !describe_.is_own(implicit->getNamingClass());
  if (const auto member = member_access(target, describe_.context); member && !is_static) {
    return untyped_method(expr, member->object, member->arrow, member->name, arguments);
  }
  if (!names_function(target) && !is_static) return indirect_call(expr, target, arguments);

  ir::Callee callee{.flags = ir::Callee::guessed, .result = describe_.type({})};
  const auto* lookup = dyn_cast<OverloadExpr>(target);
  const NamedDecl* candidate = !lookup                 ? llvm::cast<DeclRefExpr>(target)->getDecl()
                               : lookup->getNumDecls() ? lookup->decls_begin()->getUnderlyingDecl()
                                                       : nullptr;
  callee.name = candidate ? describe_.name(candidate) : ir::intern(simple_name(lookup->getName()));
  if (candidate && !describe_.is_own(candidate)) callee.flags |= ir::Callee::library;
  if (arguments.size() == 1 && llvm::is_contained({"std::move", "std::forward"}, ir::text_of(callee.name)))
    return value(arguments[0]);
  std::vector<ir::Operand> operands;
  for (const Expr* given : arguments) operands.push_back(loose_argument(given));
  return emit_call(callee, std::move(operands), expr.getSourceRange());
}

ir::Operand FunctionLowering::untyped_method(const Expr& expr, const Expr* object, bool arrow, llvm::StringRef name,
                                             Arguments arguments) {
  ir::Callee callee{.name = ir::intern("untyped::" + name.str()), .flags = ir::Callee::guessed | ir::Callee::method};
  callee.result = describe_.type({});
  callee.result.flags |= ir::Type::reference;
  std::vector<ir::Operand> operands{object ? receiver(object, arrow, nullptr, callee) : this_pointer()};
  if (object && !arrow) operands[0].type.shape = describe_.type(object->getType()).shape;
  for (const Expr* given : arguments) operands.push_back(loose_argument(given));
  return emit_call(callee, std::move(operands), expr.getSourceRange());
}

ir::Operand FunctionLowering::untyped_member(const Expr* object, bool arrow, llvm::StringRef name) {
  if (absent_class_ && object && isa<CXXThisExpr>(object->IgnoreParenImpCasts()))
    return read(classless_member(name), describe_.type({}));
  const ir::Place holder = !object ? pointee(this_pointer()) : arrow ? pointee(value(object)) : place(object);
  return read(holder.then({ir::Step::Kind::named_field, ir::intern(name)}), describe_.type({}));
}

ir::Operand FunctionLowering::untyped_construction(const Expr& expr, QualType written, Arguments arguments) {
  ir::Type type = describe_.type(written);
  if (type.name == ir::Name()) return arguments.size() == 1 ? value(arguments[0]) : mix_of_children(&expr);
  const ir::Place object = compute(Op::copy, type, {{.kind = ir::Operand::Kind::empty}}).place;
  const llvm::StringRef name = ir::text_of(type.name);
  ir::Callee callee{.name = ir::intern((name + "::" + ir::last_part(name)).str()),
                    .flags = ir::Callee::guessed | ir::Callee::method | ir::Callee::constructor};
  if (!type.is(ir::Type::own)) callee.flags |= ir::Callee::library;
  std::vector<ir::Operand> operands{address(object, describe_.type(describe_.context.getLValueReferenceType(written)))};
  for (const Expr* given : arguments) operands.push_back(loose_argument(given));
  emit_call(callee, std::move(operands), expr.getSourceRange());
  return read(object, type);
}

ir::Operand FunctionLowering::mix_of_children(const Expr* expr) {
  std::vector<ir::Operand> operands;
  for (const Stmt* child : expr->children()) {
    if (const auto* part = dyn_cast_or_null<Expr>(child)) operands.push_back(value(part));
  }
  const ir::Type type = describe_.type(expr->getType());
  return operands.empty() ? ir::Operand{.type = type} : compute(Op::mix, type, std::move(operands));
}

/// An argument whose parameter is not known: an object that has a place is passed by reference.
ir::Operand FunctionLowering::loose_argument(const Expr* expr) {
  const QualType type = expr->getType();
  const bool by_reference = !type.isNull() && !type->isPlaceholderType() && !type->isVoidType() && expr->isGLValue();
  return argument(expr, by_reference ? describe_.context.getLValueReferenceType(type) : QualType());
}

}  // namespace weir::frontend
