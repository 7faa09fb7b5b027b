// Lowers Clang's AST to IR. It walks statements itself, since clang::CFG gives up on the broken and the
// uninstantiated code that a tree without its dependencies is full of.
#pragma once

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/SetVector.h>

#include <optional>

#include "analyzer/frontend/describer.hpp"

namespace clang {
class Sema;
}

namespace weir::frontend {

/// Finds a unit's own functions. Lowering one may add more, such as its lambdas and the templates it uses.
class UnitLowering {
 public:
  UnitLowering(FileNames& files, clang::Sema& sema, ir::Unit& unit);

  void add(const clang::Decl* decl);
  /// A method of an absent class. Clang rejects it, and so lists it nowhere, but still parses its body.
  void add_classless(const clang::FunctionDecl* method);
  void lower_all();

  Describer describe;
  clang::Sema& sema;
  /// The library functions that own code calls.
  llvm::SetVector<const clang::FunctionDecl*> library_calls;
  /// By name.
  llvm::DenseMap<ir::Name, llvm::SmallVector<const clang::FunctionDecl*, 1>> classless;

 private:
  void add_class(const clang::CXXRecordDecl* record);
  void add_annotations(const clang::FunctionDecl* function);

  ir::Unit& unit_;
  llvm::DenseSet<const clang::Decl*> seen_;
  std::vector<const clang::DeclaratorDecl*> pending_;
};

struct ForwardedConstruction {
  const clang::Expr* object = nullptr;
  /// The arguments before those for the constructor, such as a position or a key.
  unsigned leading = 0;
};

/// What a library function such as `make_unique` or `emplace_back` builds from its arguments, if it is such a one.
std::optional<ForwardedConstruction> forwarded_construction(clang::Sema& sema, const clang::CallExpr& call);

class FunctionLowering {
 public:
  explicit FunctionLowering(UnitLowering& unit) : unit_(unit), describe_(unit.describe) {}

  ir::Function lower(const clang::FunctionDecl& function);
  ir::Function lower_initializer(const clang::VarDecl& global);
  /// A lambda's stand-in for `std::bind(…)`: it calls the bound target with the bound and the given arguments.
  ir::Function lower_binder(const clang::CallExpr& bind, ir::Symbol symbol, ir::Name enclosing);

  /// Functions that this one needed and that have no declaration.
  std::vector<ir::Function> binders;

 private:
  using Expr = clang::Expr;
  using Arguments = llvm::ArrayRef<const Expr*>;

  // builder.cpp
  void begin(ir::Symbol symbol, ir::Name name, clang::SourceLocation location);
  ir::Place variable(ir::Name name, ir::Type type);
  ir::Place temporary(ir::Type type) { return variable({}, type); }
  ir::Place temporary(const Expr* like) { return temporary(describe_.type(like->getType())); }
  ir::Place global(const clang::VarDecl* decl);
  ir::Place global(const ir::Global& wanted);
  ir::Instruction& emit(ir::Op op, ir::Place target, std::vector<ir::Operand> operands);
  ir::Operand compute(ir::Op op, ir::Type type, std::vector<ir::Operand> operands);
  ir::Place materialise(const ir::Operand& operand);
  ir::Place pointee(const ir::Operand& pointer);
  std::uint32_t new_block();
  void link(std::uint32_t successor) { function_.blocks[block_].successors.push_back(successor); }
  void continue_at(std::uint32_t block);
  void jump(std::uint32_t block);
  static ir::Operand read(ir::Place place, ir::Type type) {
    return {ir::Operand::Kind::value, type, {}, 0, std::move(place)};
  }
  static ir::Operand address(ir::Place place, ir::Type type) {
    return {ir::Operand::Kind::address, type, {}, 0, std::move(place)};
  }
  static ir::Operand number(std::int64_t value, std::uint8_t flags = 0);
  static ir::Operand text(llvm::StringRef value, ir::Shape shape = ir::Shape::c_string);

  // lower_statement.cpp
  void declare_parameters(const clang::FunctionDecl& function);
  void initialise_members(const clang::CXXConstructorDecl& constructor);
  void statement(const clang::Stmt* stmt);
  void scoped(const clang::Stmt* stmt);
  void declare(const clang::VarDecl* decl);
  void initialise(const ir::Place& target, clang::QualType type, const Expr* init);
  void if_statement(const clang::IfStmt& stmt);
  void loop(const clang::Stmt* declaration, const Expr* condition, const clang::Stmt* element, const clang::Stmt* body,
            const Expr* step);
  void range_loop(const clang::CXXForRangeStmt& stmt);
  void switch_statement(const clang::SwitchStmt& stmt);
  void return_statement(const Expr* result);
  void try_statement(const clang::CXXTryStmt& stmt);
  void throw_expression(const clang::CXXThrowExpr& expr);
  void may_throw();
  void destroy_from(std::size_t first);
  void branch(const Expr* condition, std::uint32_t when_true, std::uint32_t when_false);
  std::uint32_t block_of(const void* label);

  // lower_expression.cpp
  ir::Operand value(const Expr* expr);
  ir::Place place(const Expr* expr);
  void evaluate_into(const ir::Place& target, const Expr* expr);
  std::optional<ir::Operand> constant(const Expr* expr);
  ir::Place named_place(const clang::ValueDecl* decl);
  ir::Place member_place(ir::Place object, const clang::ValueDecl* member);
  ir::Place character_place(const Expr* expr);
  ir::Operand this_pointer();
  void conditional(const clang::AbstractConditionalOperator& expr, llvm::function_ref<void(const Expr*)> arm);
  void initialise_list(const ir::Place& target, clang::QualType type, Arguments items, const clang::FieldDecl* only);
  void closure(const ir::Place& target, const clang::LambdaExpr& lambda);
  ir::Operand allocate(const Expr* init, clang::QualType type);

  // lower_operator.cpp
  ir::Operand cast(const clang::CastExpr& expr);
  std::optional<ir::Place> recast(const Expr* pointer, clang::QualType to);
  ir::Operand atomic(const clang::AtomicExpr& expr);
  ir::Operand unary(const clang::UnaryOperator& expr);
  ir::Operand binary(const clang::BinaryOperator& expr);
  ir::Place assign(const clang::BinaryOperator& expr);
  ir::Operand arithmetic(bool adds, ir::Type type, const ir::Operand& left, const ir::Operand& right);
  ir::Operand advance(const ir::Operand& pointer, const ir::Operand& amount);

  // lower_call.cpp
  ir::Operand function_operand(const clang::FunctionDecl* function);
  ir::Callee callee(const clang::FunctionDecl* function);
  ir::Operand argument(const Expr* expr, clang::QualType parameter);
  ir::Operand receiver(const Expr* object, bool arrow, const clang::CXXMethodDecl* method, ir::Callee& callee);
  void add_arguments(std::vector<ir::Operand>& operands, const clang::FunctionDecl* function, Arguments arguments);
  ir::Operand emit_call(const ir::Callee& callee, std::vector<ir::Operand> operands, clang::SourceRange range);
  ir::Operand call(const clang::CallExpr& expr);
  ir::Operand direct_call(const clang::CallExpr& expr, const clang::FunctionDecl& function);
  ir::Operand indirect_call(const Expr& expr, const Expr* target, Arguments arguments);
  std::optional<ir::Operand> intrinsic(const clang::CallExpr& expr, const clang::FunctionDecl& function);
  ir::Operand await(const Expr& expr);
  ir::Operand bind(const clang::CallExpr& expr);
  void construct(const ir::Place& target, const clang::CXXConstructExpr& expr, bool as_base = false);
  void mark_object(const ir::Place& target, const clang::CXXRecordDecl* record);
  void mark_lifetime(const ir::Place& target, const clang::CXXRecordDecl* record, bool destroyed_in_scope);
  void destroy(const ir::Place& object, clang::QualType type);

  // lower_untyped.cpp
  std::optional<ir::Operand> untyped(const Expr* expr);
  ir::Operand untyped_call(const Expr& expr, const Expr* target, Arguments arguments);
  ir::Operand untyped_method(const Expr& expr, const Expr* object, bool arrow, llvm::StringRef name,
                             Arguments arguments);
  ir::Operand untyped_member(const Expr* object, bool arrow, llvm::StringRef name);
  ir::Operand untyped_construction(const Expr& expr, clang::QualType type, Arguments arguments);
  ir::Operand mix_of_children(const Expr* expr);
  ir::Operand loose_argument(const Expr* expr);

  // lower_classless.cpp
  ir::Place classless_member(llvm::StringRef member);
  std::optional<ir::Place> classless_place(const clang::VarDecl& stand_in);
  std::optional<ir::Operand> classless_call(const Expr& expr, const Expr* target, Arguments arguments);

  struct Exit {
    std::uint32_t block = 0;
    std::size_t live_objects = 0;
  };

  UnitLowering& unit_;
  Describer& describe_;
  ir::Function function_;
  std::uint32_t block_ = ir::entry_block;
  ir::Position position_;
  clang::QualType result_type_;
  /// Where a variable's value is: for a reference, through its pointer.
  llvm::DenseMap<const clang::ValueDecl*, ir::Place> places_;
  llvm::DenseMap<const clang::OpaqueValueExpr*, ir::Place> opaque_places_;
  llvm::DenseMap<const void*, std::uint32_t> labels_;
  std::optional<ir::Place> this_object_;
  const clang::CXXRecordDecl* absent_class_ = nullptr;
  std::optional<ir::Place> coroutine_result_;
  /// Locals with a destructor of the project's, outermost first.
  std::vector<const clang::VarDecl*> live_objects_;
  Exit break_, continue_;
  std::uint32_t handler_ = ir::throw_block;
  bool called_since_edge_ = false;
  /// The calls whose result is being assigned to.
  llvm::SmallPtrSet<const Expr*, 4> written_;
};

/// Looks through the nodes that neither compute nor copy anything.
const clang::Expr* unwrapped(const clang::Expr* expr);

/// Where a coroutine's value is within the object that it returns.
ir::Step coroutine_result_step();

}  // namespace weir::frontend
