#include "analyzer/ir/format.hpp"

#include "analyzer/ir/archive.hpp"

namespace weir::ir {

void fields(auto& io, Position& v) { io(v.file, v.line, v.column, v.end_line, v.end_column); }
void fields(auto& io, Type& v) { io(v.shape, v.flags, v.name, v.inner, v.nesting); }
void fields(auto& io, Step& v) { io(v.kind, v.name, v.index); }
void fields(auto& io, Place& v) { io(v.variable, v.global, v.steps); }
void fields(auto& io, Callee& v) { io(v.symbol, v.name, v.alias, v.flags, v.nth, v.result); }
void fields(auto& io, Block& v) { io(v.instructions, v.successors, v.condition); }
void fields(auto& io, Variable& v) { io(v.name, v.type); }
void fields(auto& io, Global& v) { io(v.symbol, v.name, v.defined_here); }
void fields(auto& io, Overridden& v) { io(v.symbol, v.name); }
void fields(auto& io, Class& v) { io(v.symbol, v.bases); }
void fields(auto& io, Annotation& v) { io(v.function, v.text, v.position); }
void fields(auto& io, Problem& v) { io(v.position, v.message); }

void fields(auto& io, Operand& v) {
  io(v.kind, v.type);
  v.has_place() ? io(v.place) : io(v.name, v.number);
}

void fields(auto& io, Instruction& v) {
  io(v.op, v.target, v.operands, v.position);
  if (v.op == Op::call) io(v.callee);
}

void fields(auto& io, Function& v) {
  io(v.symbol, v.name, v.owner, v.position, v.flags, v.parameter_count, v.variables, v.globals, v.blocks, v.overrides);
}

void fields(auto& io, Unit& v) {
  io(v.file, v.functions, v.classes, v.annotations, v.errors, v.error_count, v.missing_headers, v.stand_ins);
}

std::string write_unit(const Unit& unit) { return pack(unit); }
std::optional<Unit> read_unit(llvm::StringRef bytes) { return unpack<Unit>(bytes); }

}  // namespace weir::ir
