#include "analyzer/flow/program.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>

#include <map>

namespace weir::flow {

Program::Program(std::vector<ir::Unit> units, const rules::Policy& policy) : units_(std::move(units)) {
  resolve_fields(units_, policy);
  index_functions();
  link_classless_methods();
  find_wrapped_classes();
  link_globals();
  find_executables();
}

void Program::index_functions() {
  has_main_.resize(units_.size());
  for (const auto& [unit_index, unit] : llvm::enumerate(units_)) {
    for (const ir::Class& each : unit.classes) {
      if (class_ids_.try_emplace(each.symbol, classes_.size()).second) classes_.push_back(&each);
    }
    for (ir::Function& code : unit.functions) {
      const FunctionId id = functions_.size();
      functions_.push_back({&code, static_cast<std::uint32_t>(unit_index), static_cast<Site>(sites_.size())});
      sites_.push_back({id, ir::entry_block, &code.position});
      for (const auto& [block_index, block] : llvm::enumerate(code.blocks)) {
        for (const ir::Instruction& instruction : block.instructions) {
          sites_.push_back({id, static_cast<std::uint32_t>(block_index), &instruction.position});
        }
      }
      by_symbol_[code.symbol].push_back(id);
      if (code.owner && !code.is(ir::Function::lambda))
        class_symbols_[ir::owner_part(ir::text_of(code.name))] = code.owner;
      if (!code.is(ir::Function::initializer) && !code.is(ir::Function::lambda)) {
        by_simple_name_[ir::intern(ir::last_part(ir::text_of(code.name)))].push_back(id);
      }
      if (code.parameter_count == 2 && code.parameter(1).type.is(ir::Type::own) &&
          code.parameter(1).type.name != ir::Name() && !code.parameter(0).type.is(ir::Type::own) &&
          code.parameter(0).type.is(ir::Type::reference) && !code.is(ir::Function::method))
        converters_[code.parameter(1).type.name].push_back(id);
      for (const ir::Overridden& base : code.overrides) {
        if (base.symbol != 0) overrides_[base.symbol].push_back(id);
      }
      if (ir::text_of(code.name) == "main") has_main_[unit_index] = true;
    }
  }
}

/// Other units call such a method on an object, and may have put its class's stand-in in another namespace.
void Program::link_classless_methods() {
  const auto is_classless = [&](FunctionId id) { return function(id).is(ir::Function::classless); };
  if (llvm::none_of(llvm::seq<FunctionId>(size()), is_classless)) return;
  const auto link = [&](ir::Instruction& call) {
    const llvm::StringRef written = ir::text_of(call.callee.alias == ir::Name() ? call.callee.name : call.callee.alias);
    if (!written.contains("::") || by_symbol_.contains(call.callee.symbol)) return;
    for (const FunctionId id : named(ir::last_part(written))) {
      if (!is_classless(id) || !rules::name_matches(written, ir::text_of(function(id).name))) continue;
      if (call.callee.is(ir::Callee::method)) call.operands.erase(call.operands.begin());
      call.callee = {.name = function(id).name, .flags = ir::Callee::guessed, .result = call.callee.result};
      return;
    }
  };
  for (Entry& entry : functions_) {
    for (ir::Block& block : entry.code->blocks) llvm::for_each(block.instructions, link);
  }
}

void Program::find_wrapped_classes() {
  for (FunctionId id = 0; id < size(); ++id) {
    if (units_[functions_[id].unit].stand_ins.empty()) continue;
    for_each_instruction(id, [&](const ir::Instruction& call, Site /*site*/) {
      if (!call.callee.is(ir::Callee::guessed) || !call.callee.is(ir::Callee::library)) return;
      wrapped_classes_.insert(ir::text_of(call.callee.result.inner));
      if (call.callee.is(ir::Callee::method)) wrapped_classes_.insert(ir::text_of(call.operands[0].type.inner));
    });
  }
}

bool Program::derives(ir::Symbol derived, ir::Symbol base) const {
  llvm::SmallSetVector<ir::Symbol, 8> line;
  line.insert(derived);
  for (std::size_t next = 0; next < line.size(); ++next) {
    if (const std::uint32_t id = class_id(line[next])) line.insert_range(classes_[id]->bases);
  }
  return line.contains(base);
}

FunctionIds Program::guessed_callees(const ir::Instruction& call, FunctionId from) const {
  const ir::Callee& callee = call.callee;
  const bool is_method = callee.is(ir::Callee::method), is_stand_in = callee.is(ir::Callee::library);
  FunctionIds found = is_method ? named(ir::last_part(ir::text_of(callee.name))) : resolve(0, callee.name, from);
  const auto is_wrapped = [&](ir::Name method) {
    return wrapped_classes_.contains(ir::owner_part(ir::text_of(method)));
  };
  llvm::erase_if(found, [&](FunctionId id) {
    const ir::Function& code = function(id);
    if (!is_method || !code.is(ir::Function::method)) return is_method != code.is(ir::Function::method);
    const ir::Type& receiver = call.operands[0].type;
    if (ir::text_of(receiver.name) == "untyped") {
      const auto overrides_one = [&](const ir::Overridden& base) { return is_wrapped(base.name); };
      return !is_wrapped(code.name) && llvm::none_of(code.overrides, overrides_one);
    }
    if (is_stand_in || (receiver.name != ir::Name() && !receiver.is(ir::Type::own))) return true;
    // Only a class with virtual methods, or with a missing base, has its bases listed.
    const ir::Symbol known = class_symbols_.lookup(ir::text_of(receiver.name));
    return class_id(known) != 0 && ir::owner_part(ir::text_of(code.name)) != ir::text_of(receiver.name) &&
           !derives(known, code.owner) && !derives(code.owner, known);
  });
  return found;
}

llvm::StringRef Program::folder_of(std::uint32_t unit) const {
  return llvm::sys::path::parent_path(ir::text_of(units_[unit].file));
}

int Program::affinity(std::uint32_t from, std::uint32_t unit) const {
  constexpr int same_unit = 1000, beside_own_main = -1000;
  if (from == unit) return same_unit;
  if (has_main_[unit] && has_main_[from]) return beside_own_main;
  const llvm::StringRef here = folder_of(from);
  const llvm::StringRef there = folder_of(unit);
  const auto [left, right] = std::mismatch(llvm::sys::path::begin(here), llvm::sys::path::end(here),
                                           llvm::sys::path::begin(there), llvm::sys::path::end(there));
  const auto common = std::distance(llvm::sys::path::begin(here), left);
  const bool same_folder = left == llvm::sys::path::end(here) && right == llvm::sys::path::end(there);
  return (4 * common) + (2 * same_folder) + (has_main_[from] && !has_main_[unit]);
}

FunctionIds Program::resolve(ir::Symbol symbol, ir::Name name, FunctionId from) const {
  FunctionIds found = by_symbol_.lookup(symbol);
  if (found.empty() && name != ir::Name()) {
    // A parameter's type is another in a unit where its header is missing.
    found = named(ir::last_part(ir::text_of(name)));
    llvm::erase_if(found, [&](FunctionId id) { return function(id).name != name; });
  }
  if (found.size() < 2) return found;
  const auto score = [&](FunctionId id) { return affinity(functions_[from].unit, functions_[id].unit); };
  const int best = score(*std::ranges::max_element(found, {}, score));
  llvm::erase_if(found, [&](FunctionId id) { return score(id) < best; });
  return found;
}

FunctionIds Program::callees(const ir::Instruction& call, FunctionId from) const {
  const ir::Callee& callee = call.callee;
  const bool by_name = !callee.is(ir::Callee::library) && !callee.is(ir::Callee::virtual_);
  FunctionIds found = resolve(callee.symbol, by_name ? callee.name : ir::Name(), from);
  if (callee.is(ir::Callee::guessed) && found.empty()) found = guessed_callees(call, from);
  llvm::erase_if(found, [&](FunctionId id) {
    const ir::Function& code = function(id);
    const bool fits = code.parameter_count == call.operands.size() ||
                      (callee.is(ir::Callee::guessed) && code.parameter_count > call.operands.size());
    return code.symbol != callee.symbol && !fits && !code.is(ir::Function::variadic);
  });
  if (callee.is(ir::Callee::virtual_)) llvm::append_range(found, overrides(callee.symbol));
  return found;
}

FunctionIds Program::dispatch(const FunctionIds& candidates, std::uint32_t object_class) const {
  if (object_class == 0) return candidates;
  for (std::vector<ir::Symbol> level{classes_[object_class]->symbol}; !level.empty();) {
    FunctionIds found;
    llvm::copy_if(candidates, std::back_inserter(found),
                  [&](FunctionId id) { return llvm::is_contained(level, function(id).owner); });
    if (!found.empty()) return found;
    for (const ir::Symbol symbol : std::exchange(level, {})) {
      if (const std::uint32_t id = class_id(symbol)) llvm::append_range(level, classes_[id]->bases);
    }
  }
  return {};
}

void Program::link_globals() {
  // Only a definition in a source file is evidence of a separate variable: a header's is in every unit.
  std::map<ir::Symbol, llvm::SmallVector<std::uint32_t, 1>> homes;
  for (FunctionId id = 0; id < size(); ++id) {
    for (const ir::Global& global : function(id).globals) {
      auto& units = homes[global.symbol];
      const std::uint32_t unit = functions_[id].unit;
      if (global.defined_here && has_main_[unit] && !is_in_header(id) && !llvm::is_contained(units, unit))
        units.push_back(unit);
    }
  }
  std::map<std::pair<ir::Symbol, std::uint32_t>, std::uint32_t> ids;
  for (Entry& entry : functions_) {
    for (const ir::Global& global : entry.code->globals) {
      const auto& units = homes[global.symbol];
      const auto score = [&](std::uint32_t unit) { return affinity(entry.unit, unit); };
      const std::uint32_t home = units.size() < 2 ? 0 : *std::ranges::max_element(units, {}, score);
      const auto [known, added] = ids.try_emplace({global.symbol, home}, global.symbol ? global_names_.size() : 0);
      if (added && global.symbol) global_names_.push_back(global.name);
      entry.globals.push_back(known->second);
    }
  }
}

void Program::find_executables() {
  executables_.resize(units_.size());
  const std::size_t count = llvm::count(has_main_, true);
  if (count < 2) return;
  std::vector<llvm::SmallDenseSet<std::uint32_t>> needs(units_.size());
  for (FunctionId id = 0; id < size(); ++id) {
    const auto need = [&](const FunctionIds& targets) {
      for (const FunctionId target : targets) {
        if (!has_main_[functions_[target].unit]) needs[functions_[id].unit].insert(functions_[target].unit);
      }
    };
    for_each_instruction(id, [&](const ir::Instruction& instruction, Site /*site*/) {
      if (instruction.callee.symbol && !instruction.callee.is(ir::Callee::virtual_))
        need(resolve(instruction.callee.symbol, {}, id));
      for (const ir::Operand& operand : instruction.operands) {
        if (operand.kind == ir::Operand::Kind::function) need(resolve(operand.number, {}, id));
      }
    });
  }
  std::size_t executable = 0;
  for (std::uint32_t main = 0; main < units_.size(); ++main) {
    if (!has_main_[main]) continue;
    main_folders_.insert(folder_of(main));
    for (std::vector<std::uint32_t> pending{main}; !pending.empty();) {
      const std::uint32_t unit = pending.back();
      pending.pop_back();
      executables_[unit].resize(count);
      if (executables_[unit].test(executable)) continue;
      executables_[unit].set(executable);
      llvm::append_range(pending, needs[unit]);
    }
    ++executable;
  }
}

bool Program::may_link(FunctionId one, FunctionId other) const {
  const std::uint32_t first = functions_[one].unit, second = functions_[other].unit;
  if (first == second || is_in_header(one) || is_in_header(other)) return true;
  if (executables_[first].none() || executables_[second].none() || executables_[first].anyCommon(executables_[second]))
    return true;
  // A unit may be linked only for its virtual methods, or to register itself, so the layout must agree.
  const auto beside_its_main = [&](std::uint32_t unit) {
    return has_main_[unit] || main_folders_.contains(folder_of(unit));
  };
  const bool apart = folder_of(first) != folder_of(second) && beside_its_main(first) && beside_its_main(second);
  return !apart && !(has_main_[first] && has_main_[second]);
}

ir::Name Program::name_of(Path place) const {
  const PathNode node = node_of(last_member(place));
  if (node.depth > 0 || node.kind == Root::field)
    return ir::intern(field_name(static_cast<ir::Name>(node.depth > 0 ? node.selector.id : node.first)));
  if (node.kind == Root::object) return name_of(node.second);
  if (node.kind == Root::global) return node.second ? static_cast<ir::Name>(node.first) : global_names_[node.first];
  if (node.kind != Root::local && node.kind != Root::parameter) return {};
  const auto& variables = function(node.second).variables;
  const std::uint32_t variable = node.first + (node.kind == Root::parameter ? ir::first_parameter : 0);
  return variable < variables.size() ? variables[variable].name : ir::Name();
}

void Program::for_each_instruction(FunctionId id, llvm::function_ref<void(const ir::Instruction&, Site)> visit) const {
  Site site = site_of(id);
  for (const ir::Block& block : function(id).blocks) {
    for (const ir::Instruction& instruction : block.instructions) visit(instruction, ++site);
  }
}

}  // namespace weir::flow
