#include <llvm/Support/SaveAndRestore.h>

#include "analyzer/frontend/lowering.hpp"

namespace weir::frontend {

using namespace clang;
using ir::Op;

namespace {

const ir::Operand nothing{.kind = ir::Operand::Kind::empty};

void collect_overridden(Describer& describe, const CXXMethodDecl& method, std::vector<ir::Overridden>& found) {
  for (const CXXMethodDecl* base : method.overridden_methods()) {
    found.push_back({describe.symbol(base), describe.name(base)});
    collect_overridden(describe, *base, found);
  }
}

/// A stand-in base class has no virtual methods, so any method may override one of the real class.
void collect_guessed_overridden(Describer& describe, const CXXMethodDecl& method, const CXXRecordDecl& record,
                                std::vector<ir::Overridden>& found) {
  for (const CXXBaseSpecifier& specifier : record.bases()) {
    const CXXRecordDecl* base = specifier.getType()->getAsCXXRecordDecl();
    if (!base || !base->hasDefinition()) continue;
    if (ir::text_of(describe.name(base)) == "weir_stand_in") {
      found.push_back({0, ir::intern(ir::text_of(describe.name(&record)).str() + "::" + method.getNameAsString())});
    }
    collect_guessed_overridden(describe, method, *base, found);
  }
}

/// Exceptions in flight are fields of one variable, a field for each type that can catch them.
ir::Place thrown_as(ir::Type type) {
  const std::string name = "thrown::" + (type.name == ir::Name() ? "value" : ir::text_of(type.name).str());
  return ir::Place{ir::exception_variable}.then({ir::Step::Kind::library_field, ir::intern(name)});
}

}  // namespace

ir::Function FunctionLowering::lower(const FunctionDecl& function) {
  begin(describe_.symbol(&function), describe_.name(&function), function.getLocation());
  result_type_ = function.getReturnType();
  function_.variables[ir::result_variable].type = describe_.type(result_type_);
  declare_parameters(function);
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) initialise_members(*constructor);

  const Stmt* body = function.getBody();
  if (const auto* coroutine = dyn_cast<CoroutineBodyStmt>(body)) {
    body = coroutine->getBody();
    coroutine_result_ = temporary(describe_.type({}));
  }
  scoped(body);
  continue_at(ir::return_block);
  if (coroutine_result_) {
    // A task's own accessors reach the value through the promise, so the whole task holds its text too.
    const ir::Operand result = read(*coroutine_result_, describe_.type({}));
    emit(Op::mix, {ir::result_variable}, {result});
    emit(Op::copy, ir::Place{ir::result_variable}.then(coroutine_result_step()), {result});
  }
  return std::move(function_);
}

ir::Function FunctionLowering::lower_initializer(const VarDecl& decl) {
  begin(~describe_.symbol(&decl), describe_.name(&decl), decl.getLocation());
  function_.flags = ir::Function::initializer;
  initialise(global(&decl), decl.getType(), decl.getInit());
  link(ir::return_block);
  return std::move(function_);
}

void FunctionLowering::declare_parameters(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  std::optional<ir::Place> object;
  absent_class_ = unit_.classless.empty() ? nullptr : describe_.absent_class_of(&function);
  if (method && method->getParent() == absent_class_) {
    function_.flags |= ir::Function::classless;
    collect_guessed_overridden(describe_, *method, *absent_class_, function_.overrides);
    object = classless_member("this");
  } else if (method) {
    function_.owner = describe_.symbol(method->getParent());
    collect_overridden(describe_, *method, function_.overrides);
    collect_guessed_overridden(describe_, *method, *method->getParent(), function_.overrides);
    if (method->isInstance()) function_.flags |= ir::Function::method;
    if (method->getOverloadedOperator() == OO_Call) function_.flags |= ir::Function::call_operator;
    if (method->isImplicitObjectMemberFunction()) {
      object = variable(ir::intern("this"), describe_.type(method->getThisType())).then({ir::Step::Kind::dereference});
    }
  }
  for (const ParmVarDecl* parameter : function.parameters()) {
    const QualType type = parameter->isInvalidDecl() ? QualType() : parameter->getType();
    ir::Place place = variable(ir::intern(parameter->getName()), describe_.type(type));
    if (!type.isNull() && type->isReferenceType()) place = place.then({ir::Step::Kind::dereference});
    if (parameter->isExplicitObjectParameter()) object = place;
    places_[parameter] = place;
  }
  if (function.isVariadic()) {
    function_.flags |= ir::Function::variadic;
    variable(ir::intern("..."), {ir::Shape::object});
  }
  function_.parameter_count = function_.variables.size() - ir::first_parameter;

  if (!method || !method->getParent()->isLambda()) {
    this_object_ = object;
    return;
  }
  function_.flags |= ir::Function::lambda;
  if (!object) return;
  for (const auto& [capture, field] : llvm::zip(method->getParent()->captures(), method->getParent()->fields())) {
    ir::Place held = object->then(describe_.field(field));
    if (field->getType()->isReferenceType() || capture.getCaptureKind() == LCK_This) {
      held = held.then({ir::Step::Kind::dereference});
    }
    if (capture.capturesThis()) this_object_ = held;
    if (capture.capturesVariable()) places_[capture.getCapturedVar()] = held;
  }
}

void FunctionLowering::initialise_members(const CXXConstructorDecl& constructor) {
  for (const CXXCtorInitializer* init : constructor.inits()) {
    if (init->isWritten()) position_ = describe_.files.position(init->getSourceRange());
    if (const IndirectFieldDecl* indirect = init->getIndirectMember()) {
      ir::Place target = *this_object_;
      for (const NamedDecl* link : indirect->chain()) target = member_place(target, llvm::cast<ValueDecl>(link));
      evaluate_into(target, init->getInit());
    } else if (const FieldDecl* field = init->getMember()) {
      const ir::Place target = field->getParent() == absent_class_ ? classless_member(field->getName())
                               : field->getParent()->isUnion()     ? *this_object_
                                                                   : this_object_->then(describe_.field(field));
      initialise(target, field->getType(), init->getInit());
    } else if (const auto* base = dyn_cast<CXXConstructExpr>(init->getInit()->IgnoreImplicit())) {
      construct(*this_object_, *base, /*as_base=*/true);
    } else {
      emit(Op::merge, *this_object_, {value(init->getInit())});
    }
  }
}

void FunctionLowering::statement(const Stmt* stmt) {
  if (!stmt) return;
  if (!isa<CompoundStmt>(stmt)) position_ = describe_.files.position(stmt->getSourceRange());
  switch (stmt->getStmtClass()) {
    case Stmt::CompoundStmtClass: {
      const std::size_t outer = live_objects_.size();
      for (const Stmt* child : stmt->children()) statement(child);
      destroy_from(outer);
      live_objects_.resize(outer);
      return;
    }
    case Stmt::DeclStmtClass:
      for (const Decl* decl : llvm::cast<DeclStmt>(stmt)->decls()) {
        const auto* variable = dyn_cast<VarDecl>(decl);
        variable ? declare(variable) : unit_.add(decl);
      }
      return may_throw();
    case Stmt::IfStmtClass:
      return if_statement(*llvm::cast<IfStmt>(stmt));
    case Stmt::WhileStmtClass: {
      const auto* node = llvm::cast<WhileStmt>(stmt);
      return loop(node->getConditionVariableDeclStmt(), node->getCond(), nullptr, node->getBody(), nullptr);
    }
    case Stmt::ForStmtClass: {
      const auto* node = llvm::cast<ForStmt>(stmt);
      statement(node->getInit());
      return loop(node->getConditionVariableDeclStmt(), node->getCond(), nullptr, node->getBody(), node->getInc());
    }
    case Stmt::DoStmtClass: {
      const std::uint32_t body = new_block();
      const llvm::SaveAndRestore test(continue_, {new_block(), live_objects_.size()});
      const llvm::SaveAndRestore after(break_, {new_block(), live_objects_.size()});
      continue_at(body);
      scoped(llvm::cast<DoStmt>(stmt)->getBody());
      continue_at(continue_.block);
      branch(llvm::cast<DoStmt>(stmt)->getCond(), body, break_.block);
      block_ = break_.block;
      return;
    }
    case Stmt::CXXForRangeStmtClass:
      return range_loop(*llvm::cast<CXXForRangeStmt>(stmt));
    case Stmt::SwitchStmtClass:
      return switch_statement(*llvm::cast<SwitchStmt>(stmt));
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass:
      continue_at(block_of(stmt));
      return statement(llvm::cast<SwitchCase>(stmt)->getSubStmt());
    case Stmt::LabelStmtClass:
      continue_at(block_of(llvm::cast<LabelStmt>(stmt)->getDecl()));
      return statement(llvm::cast<LabelStmt>(stmt)->getSubStmt());
    case Stmt::GotoStmtClass:
      return jump(block_of(llvm::cast<GotoStmt>(stmt)->getLabel()));
    case Stmt::BreakStmtClass:
    case Stmt::ContinueStmtClass: {
      const Exit exit = isa<BreakStmt>(stmt) ? break_ : continue_;
      destroy_from(exit.live_objects);
      return jump(exit.block);
    }
    case Stmt::ReturnStmtClass:
      return return_statement(llvm::cast<ReturnStmt>(stmt)->getRetValue());
    case Stmt::CoreturnStmtClass:
      return return_statement(llvm::cast<CoreturnStmt>(stmt)->getOperand());
    case Stmt::CXXTryStmtClass:
      return try_statement(*llvm::cast<CXXTryStmt>(stmt));
    default:
      if (const auto* expr = dyn_cast<Expr>(stmt)) {
        value(expr);
        return may_throw();
      }
      for (const Stmt* child : stmt->children()) statement(child);
  }
}

void FunctionLowering::scoped(const Stmt* stmt) {
  const std::size_t outer = live_objects_.size();
  statement(stmt);
  live_objects_.resize(outer);
}

void FunctionLowering::declare(const VarDecl* decl) {
  const QualType type = decl->isInvalidDecl() ? QualType() : decl->getType();
  if (decl->hasGlobalStorage()) {
    if (!decl->hasInit()) return;
    // Only the first call initialises a static local.
    const std::uint32_t after = new_block();
    link(after);
    continue_at(new_block());
    initialise(global(decl), type, decl->getInit());
    return continue_at(after);
  }
  const ir::Place target = variable(ir::intern(decl->getName()), describe_.type(type));
  const bool is_reference = !type.isNull() && type->isReferenceType();
  places_[decl] = is_reference ? target.then({ir::Step::Kind::dereference}) : target;
  if (decl->hasInit()) {
    initialise(target, type, decl->getInit());
  } else {
    emit(Op::copy, target, {nothing});
  }
  if (const auto* decomposition = dyn_cast<DecompositionDecl>(decl)) {
    for (const BindingDecl* binding : decomposition->bindings()) {
      if (const VarDecl* holder = binding->getHoldingVar()) declare(holder);
    }
  }
  const CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  if (record && record->hasDefinition() && record->hasUserDeclaredDestructor() && describe_.is_own(record)) {
    live_objects_.push_back(decl);
  }
}

void FunctionLowering::initialise(const ir::Place& target, QualType type, const Expr* init) {
  if (!type.isNull() && type->isReferenceType()) {
    emit(Op::copy, target, {address(place(init), describe_.type(type))});
  } else {
    evaluate_into(target, init);
  }
}

void FunctionLowering::if_statement(const IfStmt& stmt) {
  if (stmt.isConsteval()) return scoped(stmt.isNegatedConsteval() ? stmt.getThen() : stmt.getElse());
  const std::size_t outer = live_objects_.size();
  statement(stmt.getInit());
  statement(stmt.getConditionVariableDeclStmt());
  const std::uint32_t then = new_block(), otherwise = new_block(), after = new_block();
  branch(stmt.getCond(), then, otherwise);
  for (const auto& [block, body] : {std::pair(then, stmt.getThen()), {otherwise, stmt.getElse()}}) {
    block_ = block;
    scoped(body);
    link(after);
  }
  block_ = after;
  destroy_from(outer);
  live_objects_.resize(outer);
}

void FunctionLowering::loop(const Stmt* declaration, const Expr* condition, const Stmt* element, const Stmt* body,
                            const Expr* step) {
  const std::uint32_t test = new_block(), inside = new_block();
  const llvm::SaveAndRestore next(continue_, {new_block(), live_objects_.size()});
  const llvm::SaveAndRestore after(break_, {new_block(), live_objects_.size()});
  continue_at(test);
  statement(declaration);
  if (condition) {
    branch(condition, inside, break_.block);
  } else {
    link(inside);
    if (element) link(break_.block);
  }
  block_ = inside;
  statement(element);
  scoped(body);
  continue_at(continue_.block);
  statement(step);
  link(test);
  block_ = break_.block;
}

void FunctionLowering::range_loop(const CXXForRangeStmt& stmt) {
  statement(stmt.getInit());
  statement(stmt.getRangeStmt());
  const VarDecl* item = stmt.getLoopVariable();
  if (stmt.getBeginStmt() && item->hasInit() && !item->getInit()->containsErrors()) {
    statement(stmt.getBeginStmt());
    const auto* iterator = llvm::cast<VarDecl>(stmt.getBeginStmt()->getSingleDecl());
    // A library's iterator already stands for every element.
    const ir::Type type = describe_.type(iterator->getType());
    const bool steps = type.is_pointer() || type.is(ir::Type::own);
    return loop(nullptr, nullptr, stmt.getLoopVarStmt(), stmt.getBody(), steps ? stmt.getInc() : nullptr);
  }
  // The range's type is not known, so its elements are taken directly.
  const ir::Place element =
      named_place(llvm::cast<VarDecl>(stmt.getRangeStmt()->getSingleDecl())).then({ir::Step::Kind::element});
  places_[item] = element;
  const NullStmt no_declaration(stmt.getForLoc());
  loop(nullptr, nullptr, &no_declaration, stmt.getBody(), nullptr);
}

void FunctionLowering::switch_statement(const SwitchStmt& stmt) {
  statement(stmt.getInit());
  statement(stmt.getConditionVariableDeclStmt());
  const ir::Operand chosen = value(stmt.getCond());
  const llvm::SaveAndRestore after(break_, {new_block(), live_objects_.size()});
  std::uint32_t otherwise = break_.block;
  for (const SwitchCase* label = stmt.getSwitchCaseList(); label; label = label->getNextSwitchCase()) {
    const std::uint32_t body = block_of(label);
    const auto* option = dyn_cast<CaseStmt>(label);
    if (!option) {
      otherwise = body;
      continue;
    }
    if (!option->caseStmtIsGNURange()) {
      const ir::Operand same = compute(Op::equal, {ir::Shape::number}, {chosen, value(option->getLHS())});
      function_.blocks[block_].condition = same.place.variable;
    }
    link(body);
    continue_at(new_block());
  }
  jump(otherwise);
  scoped(stmt.getBody());
  continue_at(break_.block);
}

void FunctionLowering::return_statement(const Expr* result) {
  if (result && coroutine_result_) {
    emit(Op::merge, *coroutine_result_, {value(result)});
  } else if (result) {
    initialise({ir::result_variable}, result_type_, result);
  }
  may_throw();
  destroy_from(0);
  jump(ir::return_block);
}

void FunctionLowering::try_statement(const CXXTryStmt& stmt) {
  const std::uint32_t dispatch = new_block(), after = new_block();
  {
    const llvm::SaveAndRestore inside(handler_, dispatch);
    called_since_edge_ = true;
    may_throw();
    scoped(stmt.getTryBlock());
  }
  const auto caught_place = [&](const CXXCatchStmt* handler) {
    return handler->getExceptionDecl() ? thrown_as(describe_.type(handler->getCaughtType()))
                                       : ir::Place{ir::exception_variable};
  };
  link(after);

  for (unsigned i = 0; i < stmt.getNumHandlers(); ++i) {
    const CXXCatchStmt* handler = stmt.getHandler(i);
    block_ = dispatch;
    continue_at(new_block());
    if (const VarDecl* decl = handler->getExceptionDecl()) {
      position_ = describe_.files.position(decl->getSourceRange());
      const ir::Type type = describe_.type(decl->getType().getNonReferenceType());
      const ir::Place caught = places_[decl] = variable(ir::intern(decl->getName()), type);
      emit(Op::copy, caught, {{}});
      emit(Op::merge, caught, {read(caught_place(handler), type)});
    }
    scoped(handler->getHandlerBlock());
    link(after);
  }
  block_ = dispatch;
  if (handler_ != ir::throw_block) link(handler_);
  block_ = after;
  for (unsigned i = 0; i < stmt.getNumHandlers(); ++i) emit(Op::copy, caught_place(stmt.getHandler(i)), {nothing});
}

void FunctionLowering::throw_expression(const CXXThrowExpr& expr) {
  if (const Expr* thrown = expr.getSubExpr()) {
    const ir::Operand object = value(thrown);
    emit(Op::merge, thrown_as(object.type), {object});
    const CXXRecordDecl* record = thrown->getType()->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
    if (record && record->hasDefinition()) {
      record->forallBases([&](const CXXRecordDecl* base) {
        emit(Op::merge, thrown_as({.name = describe_.name(base)}), {object});
        return true;
      });
    }
  }
  // The handlers around may not match its type.
  if (handler_ != ir::throw_block) link(ir::throw_block);
  jump(handler_);
}

void FunctionLowering::may_throw() {
  if (!std::exchange(called_since_edge_, false) || handler_ == ir::throw_block) return;
  link(handler_);
  continue_at(new_block());
}

void FunctionLowering::destroy_from(std::size_t first) {
  for (const VarDecl* object : llvm::reverse(llvm::ArrayRef(live_objects_).drop_front(first))) {
    destroy(named_place(object), object->getType());
  }
}

void FunctionLowering::branch(const Expr* condition, std::uint32_t when_true, std::uint32_t when_false) {
  const Expr* bare = condition->IgnoreParenImpCasts();
  if (const auto* full = dyn_cast<ExprWithCleanups>(bare)) return branch(full->getSubExpr(), when_true, when_false);
  if (!bare->isTypeDependent()) {
    if (const auto* negation = dyn_cast<UnaryOperator>(bare); negation && negation->getOpcode() == UO_LNot) {
      return branch(negation->getSubExpr(), when_false, when_true);
    }
    if (const auto* logic = dyn_cast<BinaryOperator>(bare); logic && logic->isLogicalOp()) {
      const std::uint32_t rest = new_block();
      const bool both = logic->getOpcode() == BO_LAnd;
      branch(logic->getLHS(), both ? rest : when_true, both ? when_false : rest);
      block_ = rest;
      return branch(logic->getRHS(), when_true, when_false);
    }
  }
  ir::Operand tested = value(condition);
  if (tested.kind == ir::Operand::Kind::number) return link(tested.number ? when_true : when_false);
  may_throw();
  if (tested.kind != ir::Operand::Kind::value || tested.place.global || !tested.place.steps.empty()) {
    tested = compute(Op::copy, tested.type, {tested});
  }
  function_.blocks[block_].condition = tested.place.variable;
  link(when_true);
  link(when_false);
}

std::uint32_t FunctionLowering::block_of(const void* label) {
  if (const auto known = labels_.find(label); known != labels_.end()) return known->second;
  return labels_[label] = new_block();
}

}  // namespace weir::frontend
