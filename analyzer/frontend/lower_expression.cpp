// Values and places.
#include "analyzer/frontend/lowering.hpp"

namespace weir::frontend {

using namespace clang;
using ir::Op;
using ir::Shape;
using Kind = ir::Operand::Kind;
using StepKind = ir::Step::Kind;

const Expr* unwrapped(const Expr* expr) {
  while (true) {
    expr = expr->IgnoreParens();
    const Expr* inner = nullptr;
    if (const auto* node = dyn_cast<ParenListExpr>(expr); node && node->getNumExprs() == 1) inner = node->getExpr(0);
    if (const auto* node = dyn_cast<FullExpr>(expr)) inner = node->getSubExpr();
    if (const auto* node = dyn_cast<CXXBindTemporaryExpr>(expr)) inner = node->getSubExpr();
    if (const auto* node = dyn_cast<MaterializeTemporaryExpr>(expr)) inner = node->getSubExpr();
    if (const auto* node = dyn_cast<CXXDefaultArgExpr>(expr)) inner = node->getExpr();
    if (const auto* node = dyn_cast<CXXDefaultInitExpr>(expr)) inner = node->getExpr();
    if (const auto* node = dyn_cast<SubstNonTypeTemplateParmExpr>(expr)) inner = node->getReplacement();
    if (const auto* node = dyn_cast<CXXRewrittenBinaryOperator>(expr)) inner = node->getSemanticForm();
    if (const auto* node = dyn_cast<CXXStdInitializerListExpr>(expr)) inner = node->getSubExpr();
    if (const auto* node = dyn_cast<CompoundLiteralExpr>(expr)) inner = node->getInitializer();
    if (const auto* node = dyn_cast<ArrayInitLoopExpr>(expr)) inner = node->getCommonExpr()->getSourceExpr();
    if (const auto* node = dyn_cast<PackExpansionExpr>(expr)) inner = node->getPattern();
    if (const auto* node = dyn_cast<InitListExpr>(expr); node && node->isSemanticForm() && node->isTransparent()) {
      inner = node->getInit(0);
    }
    if (const auto* node = dyn_cast<CastExpr>(expr)) {
      const CastKind kind = node->getCastKind();
      if (kind == CK_NoOp || kind == CK_ConstructorConversion || kind == CK_UserDefinedConversion)
        inner = node->getSubExpr();
    }
    if (!inner) return expr;
    expr = inner;
  }
}

namespace {

/// Elements of a longer initialiser list are not told apart.
constexpr std::size_t max_indexed_elements = 64;

/// Whether its value depends on the number that a stand-in was given.
bool is_made_up(Describer& describe, const Stmt* expr, int variables_left = 2) {
  if (const auto* named = dyn_cast<DeclRefExpr>(expr)) {
    const auto* variable = dyn_cast<VarDecl>(named->getDecl());
    if (const Expr* init = variable ? variable->getAnyInitializer() : nullptr)
      return variables_left > 0 && is_made_up(describe, init, variables_left - 1);
    return describe.is_stand_in(named->getDecl());
  }
  return llvm::any_of(expr->children(),
                      [&](const Stmt* child) { return child && is_made_up(describe, child, variables_left); });
}

/// The literal that a constant such as `const std::string key = "…"` is made from.
const StringLiteral* literal_in(Describer& describe, const Expr* expr) {
  expr = unwrapped(unwrapped(expr)->IgnoreImpCasts());
  if (const auto* object = dyn_cast<CXXConstructExpr>(expr)) {
    const bool is_string = ir::text_of(describe.type(object->getType()).name).starts_with("std::basic_string");
    const bool one_argument =
        object->getNumArgs() == 1 || (object->getNumArgs() > 1 && object->getArg(1)->isDefaultArgument());
    return is_string && one_argument ? literal_in(describe, object->getArg(0)) : nullptr;
  }
  return dyn_cast<StringLiteral>(expr);
}

bool is_decoding(const ArraySubscriptExpr& lookup) {
  const auto* table = dyn_cast<DeclRefExpr>(lookup.getBase()->IgnoreParenImpCasts());
  const QualType index = lookup.getIdx()->IgnoreParenCasts()->getType(), element = lookup.getType();
  return table && table->getType()->isArrayType() && index->isAnyCharacterType() && element->isIntegerType() &&
         !element->isBooleanType() && element.isConstQualified();
}

}  // namespace

std::optional<ir::Operand> FunctionLowering::constant(const Expr* expr) {
  if (const auto* literal = dyn_cast<StringLiteral>(expr)) return text(text_of(*literal));
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(expr)) return number(0);
  const auto* reference = dyn_cast<DeclRefExpr>(expr);
  if (const auto* variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
      variable && variable->hasGlobalStorage() && variable->getType().isConstQualified() &&
      variable->getAnyInitializer()) {
    if (const StringLiteral* literal = literal_in(describe_, variable->getAnyInitializer()))
      return text(text_of(*literal));
  }
  if (expr->isValueDependent() || expr->getType().isNull() || !expr->getType()->isIntegralOrEnumerationType())
    return {};
  // Evaluating a call would instantiate library bodies, and its result is rarely constant.
  if (isa<CallExpr>(expr) || (!isa<DeclRefExpr>(expr) && expr->isGLValue())) return {};
  Expr::EvalResult result;
  const bool is_enumerator = reference && isa<EnumConstantDecl>(reference->getDecl());
  if (!is_enumerator && !expr->isIntegerConstantExpr(describe_.context)) return {};
  if (!expr->EvaluateAsInt(result, describe_.context)) return {};
  const std::int64_t known = result.Val.getInt().extOrTrunc(64).getSExtValue();
  const ir::Type type = describe_.type(expr->getType());
  if (type.shape == Shape::character || isa<CharacterLiteral>(expr)) {
    return text(known > 0 && known < 128 ? std::string(1, known) : known == 0 ? "" : "?", Shape::character);
  }
  ir::Operand operand = number(known, type.flags);
  if (is_made_up(describe_, expr)) operand.kind = Kind::unknown;
  // In C an enumerator is an int, which is converted to its own enumeration.
  const auto* named = dyn_cast<DeclRefExpr>(expr->IgnoreParenImpCasts());
  if (named && named->getDecl()->getIdentifier()) operand.name = ir::intern(named->getDecl()->getName());
  return operand;
}

ir::Operand FunctionLowering::value(const Expr* expr) {
  if (!expr) return {};
  expr = unwrapped(expr);
  if (auto known = constant(expr)) return *known;
  if (auto guessed = untyped(expr)) return *guessed;
  // A list that matched no parameter has the type void.
  const bool is_bare_list = isa<InitListExpr>(expr) && expr->getType()->isVoidType();
  const ir::Type type = describe_.type(is_bare_list ? QualType() : expr->getType());

  if (const auto* reference = dyn_cast<DeclRefExpr>(expr)) {
    if (const auto* function = dyn_cast<FunctionDecl>(reference->getDecl())) return function_operand(function);
  }
  if (const auto* node = dyn_cast<CastExpr>(expr)) return cast(*node);
  if (const auto* node = dyn_cast<CallExpr>(expr)) return call(*node);
  if (const auto* node = dyn_cast<UnaryOperator>(expr)) return unary(*node);
  if (const auto* node = dyn_cast<BinaryOperator>(expr)) return binary(*node);
  // A decoder looks each character up in a table.
  if (const auto* node = dyn_cast<ArraySubscriptExpr>(expr); node && is_decoding(*node))
    return compute(Op::mix, type, {value(node->getIdx())});
  if (isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, OpaqueValueExpr>(expr)) return read(character_place(expr), type);
  if (isa<CXXThisExpr>(expr)) return this_pointer();
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(expr)) return {.kind = Kind::empty, .type = type};
  if (isa<CXXConstructExpr, InitListExpr, CXXParenListInitExpr, LambdaExpr, AbstractConditionalOperator>(expr)) {
    const ir::Place result = temporary(type);
    evaluate_into(result, expr);
    return read(result, type);
  }
  if (const auto* node = dyn_cast<CXXNewExpr>(expr)) {
    if (node->getNumPlacementArgs() != 1 || !node->getPlacementArg(0)->getType()->isPointerType()) {
      return allocate(node->getInitializer(), node->getType());
    }
    ir::Operand storage = value(node->getPlacementArg(0));
    if (node->hasInitializer()) evaluate_into(pointee(storage), node->getInitializer());
    return storage;
  }
  if (const auto* node = dyn_cast<CXXDeleteExpr>(expr)) {
    destroy(pointee(value(node->getArgument())), node->getDestroyedType());
  } else if (const auto* node = dyn_cast<CXXThrowExpr>(expr)) {
    throw_expression(*node);
  } else if (const auto* node = dyn_cast<AtomicExpr>(expr)) {
    return atomic(*node);
  } else if (const auto* node = dyn_cast<VAArgExpr>(expr)) {
    return read(pointee(value(node->getSubExpr())).then({StepKind::element}), type);
  } else if (const auto* node = dyn_cast<CoyieldExpr>(expr); node && coroutine_result_) {
    const auto* handed = dyn_cast<CallExpr>(unwrapped(node->getOperand()));
    emit(Op::merge, *coroutine_result_,
         {value(handed && handed->getNumArgs() ? handed->getArg(0) : node->getOperand())});
  } else if (isa<CoawaitExpr, DependentCoawaitExpr>(expr)) {
    return await(*expr);
  } else if (const auto* node = dyn_cast<StmtExpr>(expr); node && !node->getSubStmt()->body_empty()) {
    for (const Stmt* child : llvm::drop_end(node->getSubStmt()->body())) statement(child);
    if (const auto* last = dyn_cast<Expr>(node->getSubStmt()->body_back())) return value(last);
    statement(node->getSubStmt()->body_back());
  } else if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr>(expr)) {
    return mix_of_children(expr);
  }
  return {.type = type};
}

ir::Place FunctionLowering::place(const Expr* expr) {
  expr = unwrapped(expr);
  if (expr->isTypeDependent() && !isa<DeclRefExpr>(expr)) return materialise(value(expr));
  if (const auto* node = dyn_cast<DeclRefExpr>(expr); node && !isa<FunctionDecl>(node->getDecl())) {
    const auto literal = constant(expr);
    return literal ? materialise(*literal) : named_place(node->getDecl());
  }
  if (const auto* node = dyn_cast<MemberExpr>(expr)) {
    const ir::Place object = node->isArrow() ? pointee(value(node->getBase())) : place(node->getBase());
    const llvm::StringRef name = ir::text_of(describe_.name(node->getMemberDecl()));
    if (ir::owner_part(name) != "untyped") return member_place(object, node->getMemberDecl());
    const ir::Name owner = describe_.type(node->getBase()->IgnoreImpCasts()->getType()).name;
    return object.then(
        {StepKind::library_field, ir::intern(("untyped::" + ir::text_of(owner) + "::" + ir::last_part(name)).str())});
  }
  if (const auto* node = dyn_cast<ArraySubscriptExpr>(expr)) {
    const ir::Operand base = value(node->getBase());
    return pointee(advance(base, value(node->getIdx())));
  }
  if (const auto* node = dyn_cast<OpaqueValueExpr>(expr)) {
    if (!opaque_places_.contains(node)) {
      const ir::Place source = materialise(value(node->getSourceExpr()));
      opaque_places_[node] = source;
    }
    return opaque_places_[node];
  }
  if (const auto* node = dyn_cast<UnaryOperator>(expr); node && node->getOpcode() == UO_Deref) {
    return pointee(value(node->getSubExpr()));
  }
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(expr); node && node->isGLValue()) {
    const ir::Type type = describe_.type(describe_.context.getPointerType(node->getType()));
    const ir::Place chosen = temporary(type);
    conditional(*node, [&](const Expr* arm) { emit(Op::copy, chosen, {address(place(arm), type)}); });
    return chosen.then({StepKind::dereference});
  }
  const ir::Operand result = value(expr);
  // A temporary bound to a reference is a copy, which must not stand for the variable that it was read from.
  const bool is_variable =
      result.kind == Kind::value && (result.place.global || !result.place.steps.empty() ||
                                     function_.variables[result.place.variable].name != ir::Name());
  return expr->isPRValue() && is_variable ? compute(Op::copy, result.type, {result}).place : materialise(result);
}

/// A character reached through a pointer is a part of a text, never the whole.
ir::Place FunctionLowering::character_place(const Expr* expr) {
  const ir::Place found = place(expr);
  const bool indirect = !found.steps.empty() && found.steps.back().kind == StepKind::dereference;
  const bool in_text = indirect || isa<ArraySubscriptExpr, UnaryOperator>(unwrapped(expr));
  return expr->getType()->isAnyCharacterType() && in_text ? found.then({StepKind::part}) : found;
}

ir::Place FunctionLowering::named_place(const ValueDecl* decl) {
  if (const auto known = places_.find(decl); known != places_.end()) return known->second;
  if (const auto* binding = dyn_cast<BindingDecl>(decl)) {
    return binding->getBinding() ? place(binding->getBinding()) : named_place(binding->getDecomposedDecl());
  }
  const auto* variable = dyn_cast_or_null<VarDecl>(decl);
  if (variable && !unit_.classless.empty() && describe_.is_stand_in(variable)) {
    if (const std::optional<ir::Place> found = classless_place(*variable)) return *found;
  }
  if (variable && variable->hasGlobalStorage()) {
    if (!variable->isStaticLocal()) unit_.add(variable->getDefinition());
    const ir::Place found = global(variable);
    return variable->getType()->isReferenceType() ? found.then({StepKind::dereference}) : found;
  }
  // A lambda may use an outer constant without capturing it.
  const bool usable = variable && variable->hasInit() && variable->isConstexpr();
  return materialise(usable ? value(variable->getInit()) : ir::Operand());
}

ir::Place FunctionLowering::member_place(ir::Place object, const ValueDecl* member) {
  const auto* field = dyn_cast<FieldDecl>(member);
  if (!field) return isa<VarDecl>(member) ? named_place(member) : object;
  if (field->getParent() == absent_class_) return classless_member(field->getName());
  // A union's members are one place.
  if (!field->getParent()->isUnion()) object = object.then(describe_.field(field));
  return field->getType()->isReferenceType() ? object.then({StepKind::dereference}) : object;
}

ir::Operand FunctionLowering::this_pointer() {
  return this_object_ ? address(*this_object_, {Shape::pointer, ir::Type::own | ir::Type::writable}) : ir::Operand();
}

void FunctionLowering::evaluate_into(const ir::Place& target, const Expr* expr) {
  if (!expr) return;
  expr = unwrapped(expr);
  if (const auto* node = dyn_cast<CXXConstructExpr>(expr)) return construct(target, *node);
  if (const auto* node = dyn_cast<LambdaExpr>(expr)) return closure(target, *node);
  if (const auto* node = dyn_cast<InitListExpr>(expr)) {
    return initialise_list(target, node->getType(), node->inits(), node->getInitializedFieldInUnion());
  }
  if (const auto* node = dyn_cast<CXXParenListInitExpr>(expr)) {
    return initialise_list(target, node->getType(), node->getInitExprs(), node->getInitializedFieldInUnion());
  }
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(expr)) {
    return conditional(*node, [&](const Expr* arm) { evaluate_into(target, arm); });
  }
  emit(Op::copy, target, {value(expr)});
}

void FunctionLowering::conditional(const AbstractConditionalOperator& expr, llvm::function_ref<void(const Expr*)> arm) {
  const std::uint32_t first = new_block(), second = new_block(), after = new_block();
  branch(expr.getCond(), first, second);
  for (const auto& [block, operand] : {std::pair(first, expr.getTrueExpr()), {second, expr.getFalseExpr()}}) {
    block_ = block;
    arm(operand);
    link(after);
  }
  block_ = after;
}

void FunctionLowering::initialise_list(const ir::Place& target, QualType type, Arguments items, const FieldDecl* only) {
  const ir::Type described = describe_.type(type);
  const RecordDecl* record = type->getAsRecordDecl();
  const bool wraps_array =
      record && !described.is(ir::Type::own) && items.size() == 1 && items[0]->getType()->isArrayType();
  if (items.size() == 1 &&
      (only || wraps_array || type->isScalarType() || isa<StringLiteral>(items[0]->IgnoreParens())) &&
      (!record || only || wraps_array)) {
    return evaluate_into(target, items[0]);
  }
  emit(Op::copy, target, {{.kind = Kind::empty}});
  if (!record) {
    for (const auto& [index, item] : llvm::enumerate(items)) {
      if (!item) continue;
      if (const auto* named = dyn_cast<DesignatedInitExpr>(item);
          named && named->getDesignator(0)->isFieldDesignator()) {
        // Clang leaves the designators in a list that it could not match to a struct.
        const std::string name = "untyped::" + named->getDesignator(0)->getFieldName()->getName().str();
        evaluate_into(target.then({StepKind::library_field, ir::intern(name)}), named->getInit());
      } else if (described.shape == Shape::c_string) {
        if (const ir::Operand letter = value(item); letter.has_place() || index < max_indexed_elements) {
          emit(Op::copy, target.then({StepKind::part}), {letter});
        }
      } else if (index < max_indexed_elements) {
        evaluate_into(target.then({StepKind::index, {}, static_cast<std::uint32_t>(index)}), item);
      } else if (const ir::Operand element = value(item); element.kind != Kind::number) {
        emit(Op::merge, target.then({StepKind::element}), {element});
      }
    }
    return;
  }
  // A list with a broken item stays as it was written.
  if (const auto* named = dyn_cast_or_null<DesignatedInitExpr>(items.empty() ? nullptr : items[0])) {
    for (const Expr* item : items) {
      named = dyn_cast<DesignatedInitExpr>(item);
      const auto is_named = [&](const FieldDecl* field) {
        return named && named->getDesignator(0)->isFieldDesignator() &&
               field->getIdentifier() == named->getDesignator(0)->getFieldName();
      };
      const auto field = llvm::find_if(record->fields(), is_named);
      emit(Op::merge, field == record->field_end() ? target : member_place(target, *field),
           {value(named ? named->getInit() : item)});
    }
    return;
  }
  const auto* cxx = dyn_cast<CXXRecordDecl>(record);
  for (unsigned base = 0; cxx && base < cxx->getNumBases() && !items.empty(); ++base, items = items.drop_front()) {
    emit(Op::merge, target, {value(items.front())});
  }
  const std::optional<ir::Place> outer = this_object_;
  for (const FieldDecl* field : record->fields()) {
    if (items.empty() || field->isUnnamedBitField()) continue;
    const Expr* item = items.consume_front();
    this_object_ = isa_and_nonnull<CXXDefaultInitExpr>(item) ? std::optional(target) : outer;
    if (item && !isa<ImplicitValueInitExpr>(item))
      initialise(target.then(describe_.field(field)), field->getType(), item);
  }
  this_object_ = outer;
  if (cxx) mark_object(target, cxx);
}

void FunctionLowering::closure(const ir::Place& target, const LambdaExpr& lambda) {
  emit(Op::copy, target, {{.kind = Kind::empty}});
  for (const auto& [field, init] : llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits())) {
    if (init) initialise(target.then(describe_.field(field)), field->getType(), init);
  }
  mark_object(target, lambda.getLambdaClass());
}

ir::Operand FunctionLowering::allocate(const Expr* init, QualType type) {
  ir::Operand pointer = compute(Op::allocate, describe_.type(type), {});
  evaluate_into(pointee(pointer), init);
  return pointer;
}

}  // namespace weir::frontend
