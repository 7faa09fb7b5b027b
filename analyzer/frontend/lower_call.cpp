#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/Builtins.h>
#include <llvm/Support/xxhash.h>

#include "analyzer/frontend/lowering.hpp"

namespace weir::frontend {

using namespace clang;
using ir::Op;
using ir::Shape;
using Kind = ir::Operand::Kind;

namespace {

/// Whether the project wrote what this copy or move does.
bool is_plain_copy(Describer& describe, const FunctionDecl& function) {
  return !describe.is_own(&function) || !function.isUserProvided();
}

const Expr* before_base_casts(const Expr* expr) {
  while (const auto* cast = dyn_cast<ImplicitCastExpr>(expr->IgnoreParens())) {
    const CastKind kind = cast->getCastKind();
    if (kind != CK_NoOp && kind != CK_DerivedToBase && kind != CK_UncheckedDerivedToBase) break;
    expr = cast->getSubExpr();
  }
  return expr;
}

/// The N of `std::placeholders::_N`, or 0.
unsigned placeholder_number(const Expr* expr) {
  const auto* named = dyn_cast<DeclRefExpr>(expr->IgnoreParenImpCasts());
  const auto* space = named ? dyn_cast<NamespaceDecl>(named->getDecl()->getDeclContext()) : nullptr;
  unsigned number = 0;
  if (!space || space->getName() != "placeholders" ||
      named->getDecl()->getName().drop_front().getAsInteger(10, number)) {
    return 0;
  }
  return number;
}

ir::Step bound_field(ir::Symbol binder, unsigned index) {
  return {ir::Step::Kind::field, ir::intern("bind::argument@" + llvm::utohexstr(binder + index))};
}

}  // namespace

ir::Operand FunctionLowering::function_operand(const FunctionDecl* function) {
  const ir::Callee target = callee(function);
  return {Kind::function, {Shape::pointer, ir::Type::code}, target.name, static_cast<std::int64_t>(target.symbol)};
}

ir::Callee FunctionLowering::callee(const FunctionDecl* function) {
  ir::Callee result{.name = describe_.name(function)};
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  if (describe_.is_own(function)) {
    unit_.add(function);
    result.symbol = describe_.symbol(function);
    if (method) result.flags |= ir::Callee::own_type;
  } else {
    unit_.library_calls.insert(function);
    result.flags |= ir::Callee::library;
    if (describe_.is_stand_in(function)) result.flags |= ir::Callee::guessed;
    // The project may define or override what a library declares.
    if (function->isExternC() || (method && method->isVirtual())) result.symbol = describe_.symbol(function);
  }
  if (const TemplateArgumentList* arguments = function->getTemplateSpecializationArgs();
      arguments && arguments->size() > 0 && arguments->get(0).getKind() == TemplateArgument::Integral) {
    result.nth = arguments->get(0).getAsIntegral().getLimitedValue(1000) + 1;
  }
  result.result = describe_.type(function->getReturnType());
  return result;
}

ir::Operand FunctionLowering::argument(const Expr* expr, QualType parameter) {
  if (parameter.isNull() || !parameter->isReferenceType() || expr->getType()->isFunctionType()) {
    // The callee's copy is made by passing the value, and a test in the callee then speaks of the original.
    const auto* copy = dyn_cast<CXXConstructExpr>(expr->IgnoreImplicit());
    const bool copies =
        copy && copy->getConstructor()->isCopyOrMoveConstructor() && is_plain_copy(describe_, *copy->getConstructor());
    ir::Operand given = value(copies ? copy->getArg(0) : expr);
    if (isa<CXXStdInitializerListExpr>(expr->IgnoreImplicit())) given.type = describe_.type(expr->getType());
    return given;
  }
  if (auto literal = constant(expr->IgnoreParenImpCasts()); literal && literal->kind == Kind::text) return *literal;
  ir::Type type = describe_.type(parameter);
  if (expr->getType()->isArrayType() && type.shape == Shape::c_string) type.flags &= ~ir::Type::reference;
  if (!type.is(ir::Type::own) && describe_.type(before_base_casts(expr)->getType()).is(ir::Type::own)) {
    type.flags |= ir::Type::base;
  }
  return address(place(expr), type);
}

ir::Operand FunctionLowering::receiver(const Expr* object, bool arrow, const CXXMethodDecl* method,
                                       ir::Callee& callee) {
  ir::Type type = describe_.type(before_base_casts(object)->getType());
  type.shape = Shape::object;
  type.flags = (type.flags & ~ir::Type::writable) | ir::Type::reference;
  if (!method || !method->isConst()) type.flags |= ir::Type::writable;
  if (method && type.is(ir::Type::own) && !describe_.is_own(method->getParent())) type.flags |= ir::Type::base;
  callee.flags |= ir::Callee::method;
  if (type.name != ir::Name() && ir::text_of(type.name) != ir::owner_part(ir::text_of(callee.name))) {
    callee.alias = ir::intern((ir::text_of(type.name) + "::" + ir::last_part(ir::text_of(callee.name))).str());
  }
  // An undeclared object, such as Arduino's LittleFS, has only its own name to go by.
  if (const auto* named = dyn_cast<DeclRefExpr>(object->IgnoreParenImpCasts());
      named && ir::text_of(type.name) == "untyped" && named->getDecl()->getDeclContext()->isFileContext()) {
    callee.alias = ir::intern(
        (ir::text_of(describe_.name(named->getDecl())) + "::" + ir::last_part(ir::text_of(callee.name))).str());
  }
  return address(arrow ? pointee(value(object)) : place(object), type);
}

void FunctionLowering::add_arguments(std::vector<ir::Operand>& operands, const FunctionDecl* function,
                                     Arguments arguments) {
  const unsigned skipped = function->hasCXXExplicitFunctionObjectParameter() && !operands.empty();
  for (const auto& [index, given] : llvm::enumerate(arguments)) {
    if (isa<CXXDefaultArgExpr>(given) && !describe_.is_own(function)) break;
    const bool declared = index + skipped < function->getNumParams();
    operands.push_back(argument(given, declared ? function->getParamDecl(index + skipped)->getType() : QualType()));
  }
}

ir::Operand FunctionLowering::emit_call(const ir::Callee& callee, std::vector<ir::Operand> operands,
                                        SourceRange range) {
  const ir::Place result = temporary(callee.result);
  ir::Instruction& instruction = emit(Op::call, result, std::move(operands));
  instruction.callee = callee;
  if (range.isValid()) instruction.position = describe_.files.position(range);
  called_since_edge_ = true;
  ir::Type type = callee.result;
  type.flags &= ~ir::Type::reference;
  if (!callee.result.is(ir::Type::reference)) return read(result, type);
  const ir::Place referent = result.then({ir::Step::Kind::dereference});
  return read(type.shape == Shape::character ? referent.then({ir::Step::Kind::part}) : referent, type);
}

ir::Operand FunctionLowering::call(const CallExpr& expr) {
  const FunctionDecl* function = expr.getDirectCallee();
  if (!function) return indirect_call(expr, expr.getCallee(), {expr.getArgs(), expr.getNumArgs()});
  if (const Arguments given(expr.getArgs(), expr.getNumArgs());
      function->getOverloadedOperator() == OO_Call && isa<CXXOperatorCallExpr>(expr)) {
    if (auto result = classless_call(expr, given[0], given.drop_front())) return *result;
  }
  if (auto result = intrinsic(expr, *function)) return *result;
  ir::Operand result = direct_call(expr, *function);
  if (function->isNoReturn()) {
    may_throw();
    // It may be a function that throws.
    jump(describe_.is_own(function) ? handler_ : new_block());
  }
  return result;
}

ir::Operand FunctionLowering::direct_call(const CallExpr& expr, const FunctionDecl& function) {
  ir::Callee target = callee(&function);
  Arguments arguments(expr.getArgs(), expr.getNumArgs());
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const auto* member = dyn_cast<MemberExpr>(expr.getCallee()->IgnoreParenImpCasts());
  const Expr* object = nullptr;
  if (method && isa<CXXOperatorCallExpr>(expr)) object = arguments.consume_front();
  if (method && member) object = member->getBase();

  const bool assigns = function.getOverloadedOperator() == OO_Equal || function.getOverloadedOperator() == OO_PlusEqual;
  if (written_.erase(&expr)) target.flags |= ir::Callee::written;
  if (object && (assigns || target.is(ir::Callee::written))) {
    if (const auto* inner = dyn_cast<CallExpr>(object->IgnoreUnlessSpelledInSource())) written_.insert(inner);
  }
  // Assigning to a proxy, such as QJsonValueRef, writes to what it stands for.
  const bool is_proxy = ir::owner_part(ir::text_of(target.name)).ends_with("Ref");
  if (object && (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator()) && !is_proxy &&
      is_plain_copy(describe_, function)) {
    const ir::Operand source = argument(arguments[0], {});
    const ir::Place assigned = member && member->isArrow() ? pointee(value(object)) : place(object);
    emit(Op::copy, assigned, {source});
    return read(assigned, source.type);
  }

  std::vector<ir::Operand> operands;
  // A stand-in's methods are all declared static.
  if (object && (method->isInstance() || ir::text_of(target.name).starts_with("untyped::"))) {
    operands.push_back(receiver(object, member && member->isArrow(), method, target));
    if (method->isVirtual() && !(member && member->hasQualifier())) target.flags |= ir::Callee::virtual_;
  }
  if (const auto* named = dyn_cast<DeclRefExpr>(expr.getCallee()->IgnoreParenImpCasts());
      named && method && named->getQualifier().getKind() == NestedNameSpecifier::Kind::Type) {
    const ir::Name through = describe_.type(QualType(named->getQualifier().getAsType(), 0)).name;
    target.alias = ir::intern((ir::text_of(through) + "::" + ir::last_part(ir::text_of(target.name))).str());
  }
  const auto built = target.is(ir::Callee::library) ? forwarded_construction(unit_.sema, expr) : std::nullopt;
  add_arguments(operands, &function, built ? arguments.take_front(built->leading) : arguments);
  if (built) {
    // What goes behind a smart pointer is built in place, since its constructor may hand out `this`.
    const bool boxed =
        ir::text_of(target.result.name).ends_with("_ptr") || ir::text_of(target.result.name).ends_with("Pointer");
    const QualType type = built->object->getType();
    operands.push_back(boxed && !object ? allocate(built->object, describe_.context.getPointerType(type))
                                        : value(built->object));
  }
  const SourceLocation start = member && member->getMemberLoc().isValid() ? member->getMemberLoc() : expr.getBeginLoc();
  return emit_call(target, std::move(operands), {start, expr.getEndLoc()});
}

ir::Operand FunctionLowering::indirect_call(const Expr& expr, const Expr* target, Arguments arguments) {
  std::vector<ir::Operand> operands;
  ir::Callee callee{.flags = ir::Callee::indirect, .result = describe_.type(expr.getType())};
  if (expr.isGLValue()) callee.result.flags |= ir::Type::reference;
  if (const auto* bound = dyn_cast<BinaryOperator>(target->IgnoreParens()); bound && bound->isPtrMemOp()) {
    ir::Callee unnamed;
    operands.push_back(receiver(bound->getLHS(), bound->getOpcode() == BO_PtrMemI, nullptr, unnamed));
    target = bound->getRHS();
  }
  for (const Expr* given : arguments) operands.push_back(loose_argument(given));
  operands.push_back(value(target));
  return emit_call(callee, std::move(operands), expr.getSourceRange());
}

/// Library functions that are part of the language in all but name.
std::optional<ir::Operand> FunctionLowering::intrinsic(const CallExpr& expr, const FunctionDecl& function) {
  switch (function.getBuiltinID()) {
    case Builtin::BI__builtin_va_start:
    case Builtin::BI__builtin_c23_va_start:
      if (function_.is(ir::Function::variadic)) {
        const ir::Place rest{ir::first_parameter + function_.parameter_count - 1};
        emit(Op::copy, pointee(value(expr.getArg(0))), {read(rest, {Shape::object})});
      }
      return ir::Operand();
    case Builtin::BI__builtin_va_copy:
      emit(Op::copy, pointee(value(expr.getArg(0))), {read(pointee(value(expr.getArg(1))), {Shape::object})});
      return ir::Operand();
    case Builtin::BI__builtin_va_end:
      return ir::Operand();
    case Builtin::BI__builtin_expect:
      return value(expr.getArg(0));
    default:
      break;
  }
  if (const auto* conversion = dyn_cast<CXXConversionDecl>(&function);
      conversion && conversion->getParent()->isLambda()) {
    return value(llvm::cast<CXXMemberCallExpr>(expr).getImplicitObjectArgument());
  }
  const llvm::StringRef name = ir::text_of(describe_.name(&function));
  if (expr.getNumArgs() == 1 &&
      llvm::is_contained({"std::move", "std::forward", "std::as_const", "std::move_if_noexcept"}, name)) {
    return value(expr.getArg(0));
  }
  if (name == "std::current_exception") return read({ir::exception_variable}, {Shape::object});
  if (name == "std::rethrow_exception" && expr.getNumArgs() == 1) {
    emit(Op::merge, {ir::exception_variable}, {value(expr.getArg(0))});
    if (handler_ != ir::throw_block) link(ir::throw_block);
    jump(handler_);
    return ir::Operand();
  }
  if (expr.getNumArgs() > 0 && llvm::is_contained({"std::bind", "boost::bind", "std::bind_front"}, name))
    return bind(expr);
  return std::nullopt;
}

ir::Operand FunctionLowering::await(const Expr& expr) {
  const auto* operand = llvm::cast<Expr>(*expr.child_begin());
  const ir::Place awaited = place(operand);
  const ir::Type type = describe_.type(expr.getType());
  // A task's result is where its coroutine left it. Any other awaiter of the project's says what it gives.
  const auto* typed = dyn_cast<CoawaitExpr>(&expr);
  const auto* resume =
      typed && typed->getResumeExpr() ? dyn_cast<CXXMemberCallExpr>(typed->getResumeExpr()->IgnoreImplicit()) : nullptr;
  const CXXRecordDecl* awaiter = operand->getType()->getAsCXXRecordDecl();
  const bool is_own_awaiter = resume && awaiter && resume->getRecordDecl() == awaiter && describe_.is_own(awaiter) &&
                              awaiter->lookup(&describe_.context.Idents.get("promise_type")).empty();
  if (is_own_awaiter) {
    opaque_places_[typed->getOpaqueValue()] = awaited;
    value(typed->getSuspendExpr());
  }
  emit_call({.name = ir::intern("coroutine::suspend"), .flags = ir::Callee::library}, {}, {});
  return is_own_awaiter ? value(resume) : read(awaited.then(coroutine_result_step()), type);
}

ir::Operand FunctionLowering::bind(const CallExpr& expr) {
  const ir::Symbol seed[] = {function_.symbol, binders.size()};
  const ir::Symbol symbol = llvm::xxh3_64bits({reinterpret_cast<const std::uint8_t*>(seed), sizeof seed});
  binders.push_back(FunctionLowering(unit_).lower_binder(expr, symbol, function_.name));
  const ir::Name name = binders.back().name;
  const ir::Type type{Shape::object, ir::Type::code};
  const ir::Place closure = compute(Op::copy, type, {{.kind = Kind::empty}}).place;
  for (const auto& [index, given] : llvm::enumerate(expr.arguments())) {
    if (!placeholder_number(given)) emit(Op::copy, closure.then(bound_field(symbol, index)), {value(given)});
  }
  emit(Op::mark, closure, {{Kind::function, type, name, static_cast<std::int64_t>(symbol)}});
  return read(closure, type);
}

ir::Function FunctionLowering::lower_binder(const CallExpr& bind, ir::Symbol symbol, ir::Name enclosing) {
  begin(symbol, ir::intern(ir::text_of(enclosing).str() + "::(bind)"), bind.getBeginLoc());
  function_.flags = ir::Function::method | ir::Function::call_operator | ir::Function::lambda;
  const ir::Place closure =
      variable(ir::intern("this"), {Shape::pointer, ir::Type::code}).then({ir::Step::Kind::dereference});

  unsigned given = 0;
  for (const Expr* each : bind.arguments()) given = std::max(given, placeholder_number(each));
  const bool front = bind.getDirectCallee()->getName() == "bind_front";
  if (front) {
    QualType target = bind.getArg(0)->getType();
    const unsigned bound = bind.getNumArgs() - 1 - target->isMemberPointerType();
    if (!target->getPointeeType().isNull()) target = target->getPointeeType();
    const auto* prototype = target->getAs<FunctionProtoType>();
    given = prototype && prototype->getNumParams() >= bound ? prototype->getNumParams() - bound : 1;
  }
  const ir::Type any{Shape::untyped, ir::Type::reference | ir::Type::writable | ir::Type::code};
  std::vector<ir::Operand> parameters;
  parameters.reserve(given);
  for (unsigned i = 0; i < given; ++i)
    parameters.push_back(read(variable(ir::intern("_" + std::to_string(i + 1)), any), any));
  function_.parameter_count = given + 1;

  const auto held = [&](unsigned index) {
    return read(closure.then(bound_field(symbol, index)), describe_.type(bind.getArg(index)->getType()));
  };
  std::vector<ir::Operand> operands;
  for (unsigned i = 1; i < bind.getNumArgs(); ++i) {
    const unsigned number = placeholder_number(bind.getArg(i));
    operands.push_back(number ? parameters[number - 1] : held(i));
  }
  if (front) llvm::append_range(operands, parameters);
  operands.push_back(held(0));
  const ir::Callee callee{.flags = ir::Callee::indirect, .result = describe_.type({})};
  function_.variables[ir::result_variable].type = callee.result;
  emit(Op::copy, {ir::result_variable}, {emit_call(callee, std::move(operands), bind.getSourceRange())});
  link(ir::return_block);
  return std::move(function_);
}

void FunctionLowering::construct(const ir::Place& target, const CXXConstructExpr& expr, bool as_base) {
  const CXXConstructorDecl* constructor = expr.getConstructor();
  if (constructor->isCopyOrMoveConstructor() && is_plain_copy(describe_, *constructor)) {
    emit(as_base ? Op::merge : Op::copy, target, {value(expr.getArg(0))});
    return;
  }
  const CXXRecordDecl* record = constructor->getParent();
  if (const InheritedConstructor inherited = constructor->getInheritedConstructor())
    constructor = inherited.getConstructor();

  ir::Callee called = callee(constructor);
  called.flags |= ir::Callee::method | ir::Callee::constructor;
  const ir::Name name = describe_.name(record);
  if (record != constructor->getParent()) {
    called.alias = ir::intern((ir::text_of(name) + "::" + ir::last_part(ir::text_of(name))).str());
  }
  ir::Type type =
      describe_.type(describe_.context.getLValueReferenceType(describe_.context.getCanonicalTagType(record)));
  // A pair's members are read directly, not through a model.
  const bool has_models = ir::owner_part(ir::text_of(called.name)) != "std::pair";
  if (called.is(ir::Callee::library) && has_models && (as_base || type.is(ir::Type::own))) type.flags |= ir::Type::base;
  std::vector<ir::Operand> operands{address(target, type)};
  add_arguments(operands, constructor, {expr.getArgs(), expr.getNumArgs()});

  if (!as_base) emit(Op::copy, target, {{.kind = Kind::empty}});
  if (!constructor->isTrivial()) emit_call(called, std::move(operands), {expr.getLocation(), expr.getEndLoc()});
  if (!as_base) mark_object(target, record);
}

void FunctionLowering::mark_object(const ir::Place& target, const CXXRecordDecl* record) {
  if (!describe_.is_own(record)) return;
  unit_.add(record);
  mark_lifetime(target, record,
                !target.global && target.steps.empty() && function_.variables[target.variable].name != ir::Name());
  if (record->isPolymorphic()) {
    emit(Op::mark, target,
         {{Kind::class_, {}, describe_.name(record), static_cast<std::int64_t>(describe_.symbol(record))}});
  }
  for (const NamedDecl* found : record->lookup(describe_.context.DeclarationNames.getCXXOperatorName(OO_Call))) {
    llvm::SmallVector<const FunctionDecl*> bodies;
    if (const auto* generic = dyn_cast<FunctionTemplateDecl>(found)) {
      for (const FunctionDecl* instance : generic->specializations()) {
        if (instance->hasBody() && !instance->isInvalidDecl()) bodies.push_back(instance);
      }
    }
    if (bodies.empty() && found->getAsFunction()) bodies.push_back(found->getAsFunction());
    for (const FunctionDecl* body : bodies) emit(Op::mark, target, {function_operand(body)});
  }
  // A set of overloads is a class that derives from lambdas.
  for (const CXXBaseSpecifier& base : record->bases()) {
    const CXXRecordDecl* parent = base.getType()->getAsCXXRecordDecl();
    if (parent && parent->isLambda()) mark_object(target, parent);
  }
}

/// Only a variable's own destructor is called where it runs. Libraries and implicit destructors run the rest.
void FunctionLowering::mark_lifetime(const ir::Place& target, const CXXRecordDecl* record, bool destroyed_in_scope) {
  if (!record || !record->hasDefinition() || record->hasTrivialDestructor() || !describe_.is_own(record)) return;
  if (const CXXDestructorDecl* destructor = record->getDestructor();
      destructor && destructor->isUserProvided() && !destroyed_in_scope) {
    ir::Operand named = function_operand(destructor);
    named.type = {};
    emit(Op::lifetime, target, {named});
  }
  for (const CXXBaseSpecifier& base : record->bases())
    mark_lifetime(target, base.getType()->getAsCXXRecordDecl(), false);
}

void FunctionLowering::destroy(const ir::Place& object, QualType type) {
  const CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  const CXXDestructorDecl* destructor = record && record->hasDefinition() ? record->getDestructor() : nullptr;
  if (!destructor || !destructor->isUserProvided() || !describe_.is_own(destructor)) return;
  ir::Callee called = callee(destructor);
  called.flags |= ir::Callee::method;
  emit_call(called, {address(object, describe_.type(describe_.context.getLValueReferenceType(type)))}, {});
}

}  // namespace weir::frontend
