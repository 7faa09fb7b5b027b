// Casts, and the built-in operators.
#include "analyzer/frontend/lowering.hpp"

namespace weir::frontend {

using namespace clang;
using ir::Op;
using ir::Shape;
using Kind = ir::Operand::Kind;
using StepKind = ir::Step::Kind;

namespace {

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

bool is_zero(const ir::Operand& operand) {
  return (operand.kind == Kind::number && operand.number == 0) ||
         (operand.kind == Kind::text && operand.name == ir::Name());
}

}  // namespace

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
