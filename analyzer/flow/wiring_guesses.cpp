// The code that would call a handler may be missing. Then its shape, and the words around it, are all there is to go
// by.
#include "analyzer/flow/wiring.hpp"
#include "analyzer/flow/words.hpp"

namespace weir::flow {
namespace {

using rules::SourceKind;

bool speaks_of_tools(llvm::StringRef name) {
  return has_word(name, {"tool", "tools"}) &&
         !has_word(name, {"bar", "tip", "button", "box", "menu", "window", "chain", "kit", "list", "changed", "error"});
}

/// As `server.add_tool(…)`, `Tool(…)` and `ToolBuilder().handler(…)` do.
bool registers_tool(const ir::Callee& callee) {
  return callee.is(ir::Callee::guessed) &&
         (speaks_of_tools(ir::text_of(callee.name)) || speaks_of_tools(ir::owner_part(ir::text_of(callee.alias))));
}

/// Whether it may be the method of a missing base class by which its library sets an object to work.
bool starts_work(const ir::Overridden& base) {
  const llvm::StringRef method = ir::last_part(ir::text_of(base.name));
  return base.symbol == 0 && (method == "operator()" || has_word(method, {"execute", "exec", "run", "call", "invoke"}));
}

bool runs_tool(const ir::Overridden& base) {
  return starts_work(base) && speaks_of_tools(ir::owner_part(ir::text_of(base.name)));
}

bool may_hold_arguments(const ir::Variable& parameter) {
  const auto is_plumbing = [](llvm::StringRef name) {
    return has_word(name, {"context", "ctx", "session", "id", "token", "callback", "progress", "result", "response",
                           "out", "output", "parent", "server", "self"});
  };
  const ir::Type& type = parameter.type;
  return type.shape != ir::Shape::number && !type.is(ir::Type::opaque) && !is_plumbing(ir::text_of(parameter.name)) &&
         !ir::text_of(type.name).ends_with("function");
}

}  // namespace

void Wiring::guess_handlers() {
  const auto guess =
      llvm::find_if(catalog_.sources(), [](const auto* each) { return each->kind == SourceKind::handler; });
  if (guess == catalog_.sources().end()) return;
  for (FunctionId id = 0; id < program_.size(); ++id) {
    program_.for_each_instruction(id, [&](const ir::Instruction& call, Site site) {
      if (call.op != ir::Op::call || !registers_tool(call.callee)) return;
      for (std::uint32_t operand = call.callee.is(ir::Callee::method); operand < call.operands.size(); ++operand) {
        for (const Target target : callables(site, operand)) {
          if (target.kind == Target::function) guess_arguments(target.id, **guess);
        }
      }
    });
  }
  for (FunctionId id = 0; id < program_.size(); ++id) {
    const ir::Function& function = program_.function(id);
    // The library calls an override, whatever else does.
    if (called_[id] && llvm::none_of(function.overrides, starts_work)) continue;
    // A verb with more words after it may be a helper's name.
    const bool is_bare_verb = words_in(ir::text_of(function.name)).size() == 1;
    if ((!called_[id] || is_bare_verb) && llvm::any_of(function.overrides, runs_tool)) guess_arguments(id, **guess);
    for (std::uint32_t index = function.is(ir::Function::method); index < function.parameter_count; ++index) {
      const ir::Variable& parameter = function.parameter(index);
      const rules::Source* source = catalog_.source(SourceKind::handler, parameter.name);
      const auto is_type = [&](const std::string& type) {
        return rules::name_matches(type, ir::text_of(parameter.type.name));
      };
      if (source && llvm::any_of(source->types, is_type)) source_parameters_.try_emplace({id, index}, source);
    }
  }
}

/// A parameter with one of the usual names is the arguments. Failing that, any may be.
void Wiring::guess_arguments(FunctionId handler, const rules::Source& source) {
  const ir::Function& function = program_.function(handler);
  llvm::SmallVector<std::uint32_t> named, others;
  for (std::uint32_t index = function.is(ir::Function::method); index < function.parameter_count; ++index) {
    if (source_parameters_.contains({handler, index})) return;
    const ir::Variable& parameter = function.parameter(index);
    if (!may_hold_arguments(parameter)) continue;
    const bool is_text =
        parameter.type.shape == ir::Shape::c_string || ir::text_of(parameter.type.name).contains("string");
    (catalog_.source(SourceKind::handler, parameter.name) && !is_text ? named : others).push_back(index);
  }
  for (const std::uint32_t index : named.empty() ? others : named) source_parameters_[{handler, index}] = &source;
}

}  // namespace weir::flow
