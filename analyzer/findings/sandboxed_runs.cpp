#include "analyzer/findings/sandboxed_runs.hpp"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace weir::findings {
namespace {

/// What holds a Command: a variable of one function, a global, or a field of every object of a class.
struct Holder {
  enum class Kind : std::uint8_t { any, local, global, field };
  Kind kind = Kind::any;
  ir::Symbol owner = 0;
  std::uint32_t index = 0;

  auto operator<=>(const Holder&) const = default;
};

constexpr Holder any;

Holder holder_of(const ir::Place& place, const ir::Function& function) {
  if (!place.steps.empty()) {
    const ir::Step& last = place.steps.back();
    if (last.kind != ir::Step::Kind::field) return any;
    return {Holder::Kind::field, 0, static_cast<std::uint32_t>(last.name)};
  }
  if (place.global) return {Holder::Kind::global, function.globals[place.variable].symbol};
  if (place.variable < ir::first_parameter + function.parameter_count) return any;
  return {Holder::Kind::local, function.symbol, place.variable};
}

class Commands {
 public:
  void read(const ir::Instruction& instruction, const ir::Function& function) {
    const auto holder = [&](const ir::Operand& operand) {
      return operand.has_place() ? holder_of(operand.place, function) : any;
    };
    const ir::Name callee = instruction.callee.name;
    const std::vector<ir::Operand>& operands = instruction.operands;
    if (callee == declare_ && operands.size() > 1) {
      (operands[1].type.name == isolation_ ? in_sandbox_ : on_host_).insert(holder(operands[0]));
    } else if (callee == run_ && !operands.empty()) {
      runs_.emplace_back(instruction.position, holder(operands[0]));
    } else if (callee == pipe_ || instruction.op == ir::Op::copy || instruction.op == ir::Op::merge) {
      for (const ir::Operand& operand : operands) {
        if (operand.type.name == command_ && operand.has_place())
          copies_.emplace(holder(operand), holder_of(instruction.target, function));
      }
    } else if (instruction.callee.result.name == command_) {
      copies_.emplace(any, holder_of(instruction.target, function));
    }
    if (callee == declare_ || callee == run_) return;
    // Whoever has its address may put another in its place.
    for (const ir::Operand& operand : operands) {
      if (operand.kind == ir::Operand::Kind::address && operand.type.name == command_ &&
          operand.type.is(ir::Type::writable)) {
        copies_.emplace(any, holder(operand));
      }
    }
  }

  std::vector<ir::Position> sandboxed() const {
    const std::set<Holder> in_sandbox = reached_from(in_sandbox_), on_host = reached_from(on_host_);
    std::vector<ir::Position> found, others;
    for (const auto& [position, holder] : runs_) {
      // One that nothing was seen to fill, such as a field that a library copies, may be any.
      const Holder& known = in_sandbox.contains(holder) || on_host.contains(holder) ? holder : any;
      (in_sandbox.contains(known) && !on_host.contains(known) ? found : others).push_back(position);
    }
    // The instances of a template share their positions.
    std::erase_if(found, [&](const ir::Position& each) { return llvm::is_contained(others, each); });
    return found;
  }

 private:
  std::set<Holder> reached_from(const std::set<Holder>& declared) const {
    std::vector<Holder> pending(declared.begin(), declared.end());
    if (!pending.empty()) pending.push_back(any);
    std::set<Holder> reached;
    while (!pending.empty()) {
      const Holder next = pending.back();
      pending.pop_back();
      if (!reached.insert(next).second) continue;
      llvm::append_range(pending, llvm::make_second_range(llvm::make_range(copies_.equal_range(next))));
    }
    return reached;
  }

  const ir::Name command_ = ir::intern("weir::Command"), isolation_ = ir::intern("weir::Isolation"),
                 declare_ = ir::intern("weir::Command::Command"), run_ = ir::intern("weir::Command::run"),
                 pipe_ = ir::intern("weir::Command::operator|");
  std::set<Holder> in_sandbox_, on_host_;
  std::multimap<Holder, Holder> copies_;
  std::vector<std::pair<ir::Position, Holder>> runs_;
};

}  // namespace

std::vector<ir::Position> sandboxed_runs(const std::vector<ir::Unit>& units) {
  Commands commands;
  for (const ir::Unit& unit : units) {
    for (const ir::Function& function : unit.functions) {
      for (const ir::Block& block : function.blocks) {
        for (const ir::Instruction& instruction : block.instructions) commands.read(instruction, function);
      }
    }
  }
  return commands.sandboxed();
}

}  // namespace weir::findings
