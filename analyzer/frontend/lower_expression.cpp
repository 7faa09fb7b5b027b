#include "analyzer/frontend/compiler.hpp"
#include "analyzer/frontend/lowering.hpp"

namespace weir::frontend {

using namespace clang;
using ir::Op;
using ir::Shape;
using Kind = ir::Operand::Kind;
using StepKind = ir::Step::Kind;

namespace {

/// Elements of a longer initialiser list are not told apart.
constexpr std::size_t max_indexed_elements = 64;

/// Looks through the nodes that neither compute nor copy anything.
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

/// The fields that lead from a struct to the `wanted` one that it starts with, as C writes a base class.
std::optional<llvm::SmallVector<const FieldDecl*, 2>> leading_fields(QualType whole, QualType wanted) {
  llvm::SmallVector<const FieldDecl*, 2> fields;
  for (const RecordDecl* record = whole->getAsRecordDecl(); record && wanted->isRecordType();) {
    if (declaresSameEntity(record, wanted->getAsRecordDecl())) return fields;
    record = record->getDefinition();
    if (!record || record->isUnion() || record->field_empty()) break;
    record = fields.emplace_back(*record->field_begin())->getType()->getAsRecordDecl();
  }
  return std::nullopt;
}

/// Whether its value depends on the number that a stand-in was given.
bool is_made_up(Describer& describe, const Stmt* expr, int variables_left = 2) {
  if (const auto* named = dyn_cast<DeclRefExpr>(expr)) {
    const auto* variable = dyn_cast<VarDecl>(named->getDecl());
    if (const Expr* init = variable ? variable->getAnyInitializer() : nullptr)
      return variables_left > 0 && is_made_up(describe, init, variables_left - 1);
    return ir::text_of(describe.files.file_of(named->getDecl()->getLocation())).starts_with(virtual_folder);
  }
  return llvm::any_of(expr->children(),
                      [&](const Stmt* child) { return child && is_made_up(describe, child, variables_left); });
}

bool is_zero(const ir::Operand& operand) {
  return (operand.kind == Kind::number && operand.number == 0) ||
         (operand.kind == Kind::text && operand.name == ir::Name());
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
  const std::int64_t known = result.Val.getInt().extOrTrunc(64).getExtValue();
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
  const ir::Type type = describe_.type(expr->getType());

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

ir::Operand FunctionLowering::cast(const CastExpr& expr) {
  const Expr* inner = expr.getSubExpr();
  const ir::Type type = describe_.type(expr.getType());
  switch (expr.getCastKind()) {
    case CK_NullToPointer:
    case CK_NullToMemberPointer:
      return number(0);
    case CK_ArrayToPointerDecay: {
      if (auto literal = constant(unwrapped(inner))) return *literal;
      const ir::Place array = place(inner);
      const bool whole = type.shape == Shape::c_string || ir::text_of(type.name) == "__va_list_tag";
      return address(whole ? array : array.then({StepKind::index}), type);
    }
    case CK_LValueToRValue:
      if (type.shape == Shape::number && inner->getType().isVolatileQualified())
        return arithmetic(false, type, value(inner), {});
      break;
    case CK_BitCast:
      if (const std::optional<ir::Place> object = recast(inner, expr.getType())) return address(*object, type);
      break;
    default:
      break;
  }
  ir::Operand result = value(inner);
  if (type.shape == Shape::character && result.kind == Kind::number) return {.type = type};
  // An own object stays one behind a pointer to void or to a library base.
  const std::uint8_t kept = type.shape == Shape::pointer ? result.type.flags & ir::Type::own : 0;
  result.type = type;
  result.type.flags |= kept;
  return result;
}

/// A cast between a struct and one that is embedded in it, by position or by `offsetof`.
std::optional<ir::Place> FunctionLowering::recast(const Expr* pointer, QualType to) {
  const QualType target = to->getPointeeType(), given = pointer->getType()->getPointeeType();
  if (target.isNull() || given.isNull() || !target->isRecordType()) return std::nullopt;
  llvm::SmallVector<const FieldDecl*, 2> fields;
  const auto* difference = dyn_cast<BinaryOperator>(pointer->IgnoreParenCasts());
  const auto* offset = difference && difference->getOpcode() == BO_Sub
                           ? dyn_cast<OffsetOfExpr>(difference->getRHS()->IgnoreParenCasts())
                           : nullptr;
  if (offset) {
    pointer = difference->getLHS();
    for (unsigned i = 0; i < offset->getNumComponents(); ++i) {
      if (offset->getComponent(i).getKind() == OffsetOfNode::Field)
        fields.push_back(offset->getComponent(i).getField());
    }
  } else if (const auto inwards = leading_fields(given, target)) {
    ir::Place object = pointee(value(pointer));
    for (const FieldDecl* field : *inwards) object = object.then(describe_.field(field));
    return object;
  } else if (const auto outwards = leading_fields(target, given)) {
    fields = *outwards;
  } else {
    return std::nullopt;
  }
  ir::Place object = pointee(value(pointer));
  for (const FieldDecl* field : llvm::reverse(fields))
    object = object.then({StepKind::holder, describe_.field(field).name});
  return object;
}

/// It may give the old value and may store a new one. The generic forms pass values by address.
ir::Operand FunctionLowering::atomic(const AtomicExpr& expr) {
  const ir::Place object = pointee(value(expr.getPtr()));
  const QualType held = expr.getValueType();
  ir::Operand before = compute(Op::copy, describe_.type(held), {read(object, describe_.type(held))});
  for (const Stmt* child : llvm::drop_begin(expr.children())) {
    const auto* operand = llvm::cast<Expr>(child);
    const QualType type = operand->getType();
    if (describe_.context.hasSameUnqualifiedType(type, held)) {
      emit(Op::merge, object, {value(operand)});
    } else if (type->isPointerType() && describe_.context.hasSameUnqualifiedType(type->getPointeeType(), held)) {
      const ir::Place other = pointee(value(operand));
      emit(Op::merge, object, {read(other, before.type)});
      emit(Op::merge, other, {before});
    }
  }
  return before;
}

ir::Operand FunctionLowering::unary(const UnaryOperator& expr) {
  const Expr* inner = expr.getSubExpr();
  const ir::Type type = describe_.type(expr.getType());
  if (expr.isIncrementDecrementOp()) {
    const ir::Place counter = character_place(inner);
    const ir::Operand before = expr.isPostfix() ? compute(Op::copy, type, {read(counter, type)}) : read(counter, type);
    const ir::Operand step = number(expr.isIncrementOp() ? 1 : -1);
    emit(Op::copy, counter, {type.is_pointer() ? advance(before, step) : arithmetic(true, type, before, step)});
    return before;
  }
  switch (expr.getOpcode()) {
    case UO_Deref:
      return expr.getType()->isFunctionType() ? value(inner) : read(character_place(&expr), type);
    case UO_AddrOf:
      if (const auto* named = dyn_cast<DeclRefExpr>(inner->IgnoreParens())) {
        if (isa<FunctionDecl>(named->getDecl())) return value(inner);
        if (const auto* field = dyn_cast<FieldDecl>(named->getDecl()))
          return {Kind::member, type, describe_.field(field).name};
      }
      return address(place(inner), type);
    case UO_LNot:
      return compute(Op::negate, type, {value(inner)});
    case UO_Plus:
    case UO_Extension:
      return value(inner);
    default:
      return arithmetic(false, type, value(inner), {});
  }
}

ir::Operand FunctionLowering::binary(const BinaryOperator& expr) {
  const ir::Type type = describe_.type(expr.getType());
  if (expr.isAssignmentOp()) return read(assign(expr), type);
  if (expr.isLogicalOp()) {
    const ir::Place result = temporary(type);
    const std::uint32_t yes = new_block(), no = new_block(), after = new_block();
    branch(&expr, yes, no);
    for (const std::uint32_t block : {yes, no}) {
      block_ = block;
      emit(Op::copy, result, {number(block == yes, ir::Type::boolean)});
      link(after);
    }
    block_ = after;
    return read(result, type);
  }
  if (expr.isPtrMemOp()) {
    const ir::Type pointer{Shape::pointer};
    const ir::Operand object =
        expr.getOpcode() == BO_PtrMemI ? value(expr.getLHS()) : address(place(expr.getLHS()), pointer);
    return read(pointee(compute(Op::select, pointer, {object, value(expr.getRHS())})), type);
  }
  const ir::Operand left = value(expr.getLHS());
  ir::Operand right = value(expr.getRHS());
  if (expr.isCommaOp()) return right;
  if (expr.isEqualityOp()) {
    const ir::Operand same = compute(Op::equal, type, {left, right});
    return expr.getOpcode() == BO_EQ ? same : compute(Op::negate, type, {same});
  }
  if (expr.isComparisonOp()) {
    // `count(x) > 0` says what `count(x)` does, but a negative number says nothing.
    const bool counts =
        expr.getOpcode() == BO_GT && is_zero(right) && expr.getLHS()->getType()->isUnsignedIntegerType();
    if (counts) return compute(Op::negate, type, {compute(Op::negate, type, {left})});
    if (!expr.isRelationalOp() || !expr.getLHS()->getType()->isSignedIntegerType()) return {.type = type};
    const bool swapped = expr.getOpcode() == BO_GT || expr.getOpcode() == BO_LE;
    const ir::Operand less = compute(Op::less, type, {swapped ? right : left, swapped ? left : right});
    return expr.getOpcode() == BO_LT || expr.getOpcode() == BO_GT ? less : compute(Op::negate, type, {less});
  }
  const bool adds = expr.getOpcode() == BO_Add;
  if (type.is_pointer())
    return left.type.is_pointer() ? advance(left, adds ? right : ir::Operand()) : advance(right, left);
  return left.type.is_pointer() ? ir::Operand{.type = type} : arithmetic(adds, type, left, right);
}

ir::Place FunctionLowering::assign(const BinaryOperator& expr) {
  const ir::Type type = describe_.type(expr.getType());
  ir::Operand source = value(expr.getRHS());
  // `text[0] = 0` empties the text.
  const bool ends_text = expr.getOpcode() == BO_Assign && type.shape == Shape::character && is_zero(source);
  const ir::Place target = ends_text ? place(expr.getLHS()) : character_place(expr.getLHS());
  if (expr.isCompoundAssignmentOp()) {
    const bool adds = expr.getOpcode() == BO_AddAssign;
    const ir::Operand before = read(target, type);
    source =
        type.is_pointer() ? advance(before, adds ? source : ir::Operand()) : arithmetic(adds, type, before, source);
  }
  emit(Op::copy, target, {source});
  return target;
}

/// A number may hold a character on its way back into a text, as in a decoder. Members are taken to be counts.
ir::Operand FunctionLowering::arithmetic(bool adds, ir::Type type, const ir::Operand& left, const ir::Operand& right) {
  std::vector<ir::Operand> carriers;
  for (const ir::Operand* operand : {&left, &right}) {
    const auto& steps = operand->place.steps;
    if (operand->kind == Kind::value && (steps.empty() || steps.back().kind != StepKind::field))
      carriers.push_back(*operand);
  }
  if (carriers.empty()) return {.type = type};
  return adds ? compute(Op::add, type, {left, right}) : compute(Op::mix, type, carriers);
}

ir::Operand FunctionLowering::advance(const ir::Operand& pointer, const ir::Operand& amount) {
  if (amount.kind == Kind::number && amount.number == 0) return pointer;
  if (pointer.type.shape == Shape::c_string) return address(pointee(pointer).then({StepKind::part}), pointer.type);
  return compute(Op::offset, pointer.type, {pointer, amount});
}

}  // namespace weir::frontend
