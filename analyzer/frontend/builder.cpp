// Variables, instructions and blocks of the function being lowered.
#include "analyzer/frontend/lowering.hpp"

namespace weir::frontend {

void FunctionLowering::begin(ir::Symbol symbol, ir::Name name, clang::SourceLocation location) {
  position_ = describe_.files.position(location);
  function_ = {.symbol = symbol, .name = name, .position = position_};
  function_.variables.resize(ir::first_parameter);
  function_.blocks.resize(ir::throw_block + 1);
}

ir::Place FunctionLowering::variable(ir::Name name, ir::Type type) {
  function_.variables.push_back({name, type});
  return {static_cast<std::uint32_t>(function_.variables.size() - 1)};
}

ir::Place FunctionLowering::global(const clang::VarDecl* decl) {
  return global({describe_.is_own(decl) ? describe_.symbol(decl) : 0, describe_.name(decl),
                 decl->hasDefinition() != clang::VarDecl::DeclarationOnly});
}

ir::Place FunctionLowering::global(const ir::Global& wanted) {
  auto& globals = function_.globals;
  const auto index = llvm::find_if(globals,
                                   [&](const ir::Global& known) {
                                     return known.symbol == wanted.symbol && known.name == wanted.name;
                                   }) -
                     globals.begin();
  if (index == std::ssize(globals)) globals.push_back(wanted);
  return {static_cast<std::uint32_t>(index), true};
}

ir::Instruction& FunctionLowering::emit(ir::Op op, ir::Place target, std::vector<ir::Operand> operands) {
  auto& instructions = function_.blocks[block_].instructions;
  instructions.push_back({op, std::move(target), std::move(operands), {}, position_});
  return instructions.back();
}

ir::Operand FunctionLowering::compute(ir::Op op, ir::Type type, std::vector<ir::Operand> operands) {
  return read(emit(op, temporary(type), std::move(operands)).target, type);
}

ir::Place FunctionLowering::materialise(const ir::Operand& operand) {
  return operand.kind == ir::Operand::Kind::value ? operand.place
                                                  : compute(ir::Op::copy, operand.type, {operand}).place;
}

ir::Place FunctionLowering::pointee(const ir::Operand& pointer) {
  if (pointer.kind == ir::Operand::Kind::address) return pointer.place;
  return materialise(pointer).then({ir::Step::Kind::dereference});
}

std::uint32_t FunctionLowering::new_block() {
  function_.blocks.emplace_back();
  return function_.blocks.size() - 1;
}

void FunctionLowering::continue_at(std::uint32_t block) {
  link(block);
  block_ = block;
}

void FunctionLowering::jump(std::uint32_t block) {
  link(block);
  block_ = new_block();
}

ir::Operand FunctionLowering::number(std::int64_t value, std::uint8_t flags) {
  return {.kind = ir::Operand::Kind::number, .type = {ir::Shape::number, flags}, .number = value};
}

ir::Operand FunctionLowering::text(llvm::StringRef value, ir::Shape shape) {
  return {.kind = ir::Operand::Kind::text, .type = {shape}, .name = ir::intern(value)};
}

ir::Step coroutine_result_step() { return {ir::Step::Kind::library_field, ir::intern("coroutine::result")}; }

}  // namespace weir::frontend
