#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "analyzer/ir/format.hpp"

namespace weir::ir {
namespace {

void print(llvm::raw_ostream& out, const Function& function, const Place& place) {
  if (place.global) {
    out << "::" << text_of(function.globals[place.variable].name);
  } else {
    out << text_of(function.variables[place.variable].name) << '%' << place.variable;
  }
  for (const Step& step : place.steps) {
    switch (step.kind) {
      case Step::Kind::dereference:
        out << ".*";
        break;
      case Step::Kind::index:
        out << '[' << step.index << ']';
        break;
      case Step::Kind::element:
        out << "[]";
        break;
      case Step::Kind::part:
        out << "[..]";
        break;
      case Step::Kind::holder:
        out << ".^";
        break;
      default:
        out << '.' << last_part(text_of(step.name).split('@').first);
    }
  }
}

void print(llvm::raw_ostream& out, const Function& function, const Operand& operand) {
  switch (operand.kind) {
    case Operand::Kind::unknown:
      out << '?';
      break;
    case Operand::Kind::empty:
      out << "{}";
      break;
    case Operand::Kind::number:
      out << operand.number;
      break;
    case Operand::Kind::text:
      (out << '"').write_escaped(text_of(operand.name)) << '"';
      break;
    case Operand::Kind::address:
      out << '&';
      [[fallthrough]];
    case Operand::Kind::value:
      print(out, function, operand.place);
      break;
    default:
      out << '<' << text_of(operand.name) << '>';
  }
}

}  // namespace

std::string listing(const Function& function) {
  static constexpr const char* op_names[] = {"",       "merge", "mark",  "lifetime", "mix",    "allocate", "offset",
                                             "select", "add",   "equal", "less",     "negate", "call "};
  std::string text;
  llvm::raw_string_ostream out(text);
  out << text_of(function.name) << " at " << text_of(function.position.file) << ':' << function.position.line << '\n';
  for (const auto& [index, block] : llvm::enumerate(function.blocks)) {
    out << " block " << index << ":\n";
    for (const Instruction& instruction : block.instructions) {
      out << "  " << instruction.position.line << ": ";
      print(out, function, instruction.target);
      out << " = " << op_names[static_cast<int>(instruction.op)] << text_of(instruction.callee.name) << '(';
      llvm::interleaveComma(instruction.operands, out, [&](const Operand& operand) { print(out, function, operand); });
      out << ")\n";
    }
    if (block.successors.empty()) continue;
    if (block.condition) out << "  if %" << block.condition;
    llvm::interleaveComma(block.successors, out << "  go to ");
    out << '\n';
  }
  return text;
}

}  // namespace weir::ir
