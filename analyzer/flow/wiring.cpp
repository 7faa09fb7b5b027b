#include "analyzer/flow/wiring.hpp"

#include <llvm/ADT/StringExtras.h>

namespace weir::flow {
namespace {

using Kind = ir::Operand::Kind;
using rules::Verb;

constexpr std::size_t max_key_bytes = 64;

enum NodeKind : std::uint32_t { field_node, global_node, library_global_node, first_child_node };

bool carries_code(const ir::Type& type) { return type.is(ir::Type::code); }

/// A stand-in may be anything, so it carries code and yet may be a document.
bool is_no_document(const ir::Type& type) { return carries_code(type) && ir::text_of(type.name) != "untyped"; }

bool carries_context(const ir::Type& type) {
  return type.shape != ir::Shape::number && type.shape != ir::Shape::character && !type.is(ir::Type::opaque);
}

/// A list of literals may be the keys of a path. It is kept as one text, with this before each of them.
constexpr char list_separator = '\1';

void add_to_list(ir::Name& list, ir::Name item) {
  if (ir::text_of(list).size() <= max_key_bytes)
    list = ir::intern(ir::text_of(list).str() + list_separator + ir::text_of(item).str());
}

}  // namespace

bool accepts(const ir::Function& function, std::size_t arguments) {
  const std::size_t parameters =
      function.parameter_count - (function.is(ir::Function::call_operator) && function.is(ir::Function::method));
  // A bound function ignores the arguments that it has no placeholder for.
  const bool takes_more = function.is(ir::Function::variadic) || ir::text_of(function.name).ends_with("(bind)");
  return parameters == arguments || (takes_more && parameters <= arguments + 1);
}

Wiring::Wiring(const Program& program, Catalog& catalog)
    : program_(program), catalog_(catalog), callees_(program.size()), called_(program.size()) {
  for (const rules::Source* source : catalog.sources()) {
    for (const auto* list : {&source->under, &source->beside, &source->not_beside}) {
      for (const std::string& word : *list) words_.try_emplace(word, words_.size() % (arguments_bit / 2));
    }
  }
  for (FunctionId id = 0; id < program.size(); ++id) {
    first_variable_.push_back(first_edge_.size());
    first_edge_.resize(first_edge_.size() + program.function(id).variables.size());
  }
  for (FunctionId id = 0; id < program.size(); ++id) add_function(id);
  propagate();
  choose_key_sources();
  choose_messages();
  choose_source_parameters();
  mark_arguments();
}

Wiring::Node Wiring::new_node() {
  first_edge_.push_back(0);
  return first_edge_.size() - 1;
}

std::optional<Wiring::NodeName> Wiring::name_of(FunctionId id, const ir::Place& place) const {
  for (const ir::Step& step : llvm::reverse(place.steps)) {
    if (step.kind == ir::Step::Kind::field) return NodeName{field_node, static_cast<std::uint32_t>(step.name)};
  }
  if (!place.global) return std::nullopt;
  if (const std::uint32_t global = program_.global_id(id, place.variable)) return NodeName{global_node, global};
  return NodeName{library_global_node, static_cast<std::uint32_t>(program_.function(id).globals[place.variable].name)};
}

Wiring::Node Wiring::known_node(FunctionId id, const ir::Place& place) const {
  if (const auto name = name_of(id, place)) return named_nodes_.lookup(*name);
  const Node variable = first_variable_[id] + place.variable;
  return aliases_.lookup_or(variable, variable);
}

Wiring::Node Wiring::node(FunctionId id, const ir::Place& place) {
  if (const Node known = known_node(id, place)) return known;
  return named_nodes_[*name_of(id, place)] = new_node();
}

Wiring::Node Wiring::node(FunctionId id, const ir::Operand& operand) {
  if (operand.has_place()) return node(id, operand.place);
  if (operand.kind != Kind::function) return 0;
  const Node holder = new_node();
  const FunctionIds bodies = program_.resolve(operand.number, {}, id);
  for (const FunctionIds& functions : {bodies, program_.overrides(operand.number)}) {
    for (const FunctionId function : functions) {
      targets_[holder].push_back({Target::function, function});
      referenced_.insert(function);
      // A lambda is analysed before the function that makes it.
      callees_[id].insert(function);
    }
  }
  if (bodies.empty()) targets_[holder].push_back({Target::external, static_cast<std::uint32_t>(operand.name)});
  llvm::sort(targets_[holder]);
  changed_.insert(holder);
  return holder;
}

void Wiring::connect(Node from, Node to, bool code, bool context) {
  if (!from || !to || from == to || !(code || context)) return;
  edges_.push_back({to, first_edge_[from], code, context});
  first_edge_[from] = edges_.size() - 1;
  if ((code && targets_.contains(from)) || (context && contexts_.contains(from))) changed_.insert(from);
}

void Wiring::add_function(FunctionId id) {
  const ir::Function& function = program_.function(id);
  llvm::DenseMap<Node, ir::Name> literals;
  auto& file_literals = literals_by_file_[function.position.file];
  program_.for_each_instruction(id, [&](const ir::Instruction& instruction, Site site) {
    for (const ir::Operand& operand : instruction.operands) {
      if (operand.kind == Kind::text) file_literals.insert(operand.name);
    }
    // A key is often wrapped, as in `QStringLiteral("key")`, so follow a literal through calls that take only it.
    const bool constructs = instruction.callee.is(ir::Callee::constructor);
    const bool wraps = instruction.op == ir::Op::copy || (instruction.callee.is(ir::Callee::library) &&
                                                          (constructs || !instruction.callee.is(ir::Callee::method)));
    const auto given = llvm::ArrayRef(instruction.operands).drop_front(constructs);
    const ir::Place& made = constructs ? instruction.operands[0].place : instruction.target;
    const bool only_text = !given.empty() && llvm::all_of(given.drop_front(), [](const ir::Operand& each) {
      return each.kind == Kind::number;
    });
    ir::Name literal{};
    const bool is_item = made.steps.size() == 1 && made.steps[0].kind == ir::Step::Kind::index;
    if (wraps && only_text && (made.steps.empty() || is_item)) {
      literal = given[0].kind == Kind::text ? given[0].name
                : given[0].has_place()      ? literals.lookup(node(id, given[0].place))
                                            : literal;
    }
    if (instruction.op == ir::Op::call) add_call(id, instruction, site, literals);
    if (made.steps.empty()) literals[node(id, made)] = literal;
    if (is_item && literal != ir::Name()) add_to_list(literals[node(id, made)], literal);
    if (instruction.op == ir::Op::call) return;

    const Node target = node(id, instruction.target);
    for (const ir::Operand& operand : instruction.operands) {
      const Node source = node(id, operand);
      connect(source, target, carries_code(operand.type), carries_context(operand.type));
      if (operand.kind == Kind::address && operand.type.is(ir::Type::writable))
        connect(target, source, carries_code(operand.type), false);
    }
    for (const ir::Step& step : instruction.target.steps) {
      if (const rules::Source* source = catalog_.source(rules::SourceKind::callback, step.name))
        callbacks_.emplace_back(target, source);
    }
  });
}

void Wiring::add_call(FunctionId id, const ir::Instruction& call, Site site,
                      const llvm::DenseMap<Node, ir::Name>& literals) {
  if (call.callee.is(ir::Callee::indirect)) {
    const Node called = operand_nodes_[{site, call.operands.size() - 1}] = node(id, call.operands.back());
    if (called) callers_[called].push_back({&call, site, false, true});
    return;
  }
  const bool passes_context = !add_key_read(id, call, site, literals);
  const FunctionIds callees = program_.callees(call, id);
  const bool is_stand_in = call.callee.is(ir::Callee::guessed) && call.callee.is(ir::Callee::library);
  for (const FunctionId callee : callees) {
    if (!is_stand_in) called_[callee] = true;
    bind_arguments(id, call, call.operands, callee, 0, passes_context);
  }
  if (callees.empty() || is_stand_in) add_library_call(id, call, site, passes_context);

  llvm::SmallVector<const rules::Source*> sources(llvm::ArrayRef(catalog_.behaviour(call).sources));
  if (call.callee.is(ir::Callee::method)) {
    for (const ir::Step& step : call.operands[0].place.steps)
      sources.push_back(catalog_.source(rules::SourceKind::callback, step.name));
  }
  for (const rules::Source* source : sources) {
    if (!source || source->kind != rules::SourceKind::callback) continue;
    for (const ir::Operand& operand : llvm::drop_begin(call.operands, call.callee.is(ir::Callee::method))) {
      callbacks_.emplace_back(node(id, operand), source);
    }
  }
}

bool Wiring::is_protocol_path(llvm::StringRef list) const {
  const auto keys = llvm::split(list, list_separator);
  return llvm::any_of(keys, [&](llvm::StringRef key) { return catalog_.protocol_key(key); }) ||
         llvm::count_if(keys, [&](llvm::StringRef key) { return words_.contains(key); }) > 1;
}

bool Wiring::add_key_read(FunctionId id, const ir::Instruction& call, Site site,
                          const llvm::DenseMap<Node, ir::Name>& literals) {
  const auto literal_of = [&](const ir::Operand& operand) {
    if (operand.kind == Kind::text) return operand.type.shape == ir::Shape::character ? ir::Name() : operand.name;
    const ir::Name literal = operand.has_place() ? literals.lookup(node(id, operand.place)) : ir::Name();
    const bool is_other_list = ir::text_of(literal).starts_with(list_separator) &&
                               (call.callee.is(ir::Callee::library) || !is_protocol_path(ir::text_of(literal)));
    return is_other_list ? ir::Name() : literal;
  };
  if (call.operands.size() < 2 || call.callee.is(ir::Callee::constructor)) return false;
  const auto is_literal = [&](const ir::Operand& operand) { return literal_of(operand) != ir::Name(); };
  // A document that was made from a literal, such as a file's name, looks like one.
  auto found = llvm::find_if(llvm::drop_begin(call.operands), is_literal);
  if (found == call.operands.end() || call.operands[0].kind == Kind::text)
    found = llvm::find_if(call.operands, is_literal);
  if (found == call.operands.end()) return false;
  llvm::StringRef key = ir::text_of(literal_of(*found));
  if (key.size() > max_key_bytes || key.contains(' ') || ir::text_of(call.callee.name).contains("operator+"))
    return false;

  KeyRead read{.key_operand = static_cast<std::uint32_t>(found - call.operands.begin())};
  read.document_operand = read.key_operand == 0 ? 1 : read.key_operand - 1;
  while (read.document_operand > 0 && !carries_context(call.operands[read.document_operand].type))
    --read.document_operand;
  const ir::Operand& document = call.operands[read.document_operand];
  if (!document.has_place()) return false;

  // A key may be a path, as in "/choices/0/message/content".
  Node holder = node(id, document);
  llvm::SmallVector<llvm::StringRef> words;
  key.split(words, key.starts_with('/') || key.starts_with(list_separator) ? key.front() : '.', -1,
            /*KeepEmpty=*/false);
  llvm::erase_if(words,
                 [](llvm::StringRef word) { return word.find_first_not_of("0123456789") == llvm::StringRef::npos; });
  if (words.empty()) return false;
  for (const llvm::StringRef word : words) {
    add_context(holder, word, /*beside=*/true);
    read.key = ir::intern(word);
    key_reads_[site].first = read;
    key_reads_[site].second.emplace_back(read.key, holder);
    Node& child = named_nodes_[{first_child_node + holder, static_cast<std::uint32_t>(read.key)}];
    if (!child) child = new_node();
    add_context(holder = child, word, /*beside=*/false);
  }
  if (is_no_document(call.callee.result) && call.callee.result.shape != ir::Shape::untyped) return true;
  aliases_[first_variable_[id] + call.target.variable] = holder;
  for (const ir::Operand& later : llvm::drop_begin(call.operands, read.key_operand + 1)) {
    if (later.type.is(ir::Type::writable)) connect(holder, node(id, later), false, true);
  }
  return true;
}

void Wiring::add_library_call(FunctionId id, const ir::Instruction& call, Site site, bool passes_context) {
  const Behaviour& behaviour = catalog_.behaviour(call);
  const rules::Model* model = behaviour.model;
  llvm::SmallVector<Node> nodes;
  for (const ir::Operand& operand : call.operands) nodes.push_back(node(id, operand));
  const ir::Type& result_type = call.callee.result;
  // `*it` or `value.as_object()` is the same document, whose keys are each other's siblings.
  const bool only_numbers =
      !nodes.empty() && llvm::all_of(llvm::drop_begin(call.operands),
                                     [](const ir::Operand& each) { return each.type.shape == ir::Shape::number; });
  if (only_numbers && nodes[0] && !is_no_document(call.operands[0].type) && carries_context(result_type)) {
    aliases_[first_variable_[id] + call.target.variable] = nodes[0];
  }
  const Node result = node(id, call.target);
  if (behaviour.uses(Verb::hook)) add_hooks(call, passes_context ? nodes[0] : result);
  for (const auto& [index, operand] : llvm::enumerate(call.operands)) {
    const bool code = carries_code(operand.type), context = passes_context && carries_context(operand.type);
    connect(nodes[index], result, code && carries_code(result_type), context && carries_context(result_type));
    if (index == 0 && result_type.is(ir::Type::writable)) connect(result, nodes[0], code, false);
    for (const auto& [other_index, other] : llvm::enumerate(call.operands)) {
      if (other.type.is(ir::Type::writable))
        connect(nodes[index], nodes[other_index], code && carries_code(other.type), context);
    }
    if (!code || !nodes[index]) continue;
    operand_nodes_[{site, index}] = nodes[index];
    if (!model || behaviour.uses(Verb::call) || behaviour.uses(Verb::later) || behaviour.uses(Verb::connect))
      callers_[nodes[index]].push_back(
          {&call, site, index > 0 || !call.callee.is(ir::Callee::method), model != nullptr});
  }
}

/// A library hands the document to the project's function that converts it, such as `from_json`.
void Wiring::add_hooks(const ir::Instruction& call, Node document) {
  llvm::SmallVector<ir::Type> types{call.callee.result};
  for (const ir::Operand& operand : call.operands) types.push_back(operand.type);
  for (const ir::Type& type : types) {
    for (const FunctionId hook : program_.converters(type)) {
      connect(document, first_variable_[hook] + ir::first_parameter, false, true);
    }
  }
}

void Wiring::bind_arguments(FunctionId from, const ir::Instruction& call, llvm::ArrayRef<ir::Operand> arguments,
                            FunctionId callee, std::uint32_t first, bool passes_context) {
  const ir::Function& code = program_.function(callee);
  callees_[from].insert(callee);
  for (const auto& [index, operand] : llvm::enumerate(arguments)) {
    if (first + index >= code.parameter_count) break;
    const Node given = node(from, operand), parameter = first_variable_[callee] + ir::first_parameter + first + index;
    connect(given, parameter, carries_code(operand.type), carries_context(operand.type));
    const bool receiver = first + index == 0 && code.is(ir::Function::method);
    if (operand.type.is(ir::Type::writable) && !receiver)
      connect(parameter, given, carries_code(operand.type), passes_context);
  }
  const Node returned = first_variable_[callee] + ir::result_variable, result = node(from, call.target);
  const ir::Type& type = code.variables[ir::result_variable].type;
  connect(returned, result, carries_code(type), passes_context && carries_context(type));
  if (type.is(ir::Type::writable)) connect(result, returned, carries_code(type), false);
}

void Wiring::bind(const Call& call, FunctionId callee) {
  if (!bound_.insert({call.site, callee}).second) return;
  const FunctionId from = program_.function_at(call.site);
  const ir::Function& code = program_.function(callee);
  const std::uint32_t first = code.is(ir::Function::call_operator) && code.is(ir::Function::method);
  const llvm::ArrayRef<ir::Operand> operands = call.instruction->operands;
  if (!call.through_library) {
    const auto arguments =
        call.instruction->callee.is(ir::Callee::indirect) ? operands.drop_back() : operands.drop_front();
    if (!accepts(code, arguments.size())) return;
    bind_arguments(from, *call.instruction, arguments, callee, first, true);
  }
  // Which operand a library hands to which parameter is not known here.
  for (std::uint32_t parameter = first; call.through_library && parameter <= code.parameter_count; ++parameter) {
    for (const ir::Operand& operand : operands) {
      const bool fits = parameter == code.parameter_count || operand.has_place();
      if (fits) bind_arguments(from, *call.instruction, operand, callee, parameter, true);
    }
  }
  if (call.modelled) called_[callee] = true;
}

void Wiring::propagate() {
  // In rounds, so that a registry passes on its handlers together instead of one at a time.
  while (!changed_.empty()) {
    for (const Node from : std::exchange(changed_, llvm::SetVector<Node>())) {
      const auto targets = targets_.lookup(from);
      const Context context = contexts_.lookup(from);
      for (std::uint32_t index = first_edge_[from]; index; index = edges_[index].next) {
        const Edge edge = edges_[index];
        if (edge.code && !targets.empty()) {
          auto& known = targets_[edge.to];
          if (!std::ranges::includes(known, targets)) {
            llvm::SmallVector<Target, 2> both;
            std::ranges::set_union(known, targets, std::back_inserter(both));
            known = std::move(both);
            changed_.insert(edge.to);
          }
        }
        if (edge.context && context.any() && (context & ~contexts_[edge.to]).any()) {
          contexts_[edge.to] |= context;
          changed_.insert(edge.to);
        }
      }
      for (const Call& call : callers_.lookup(from)) {
        for (const Target target : targets) {
          if (target.kind == Target::function) bind(call, target.id);
        }
      }
    }
  }
}

llvm::SmallVector<Target, 2> Wiring::callables(Site site, std::uint32_t operand) const {
  return targets_.lookup(operand_nodes_.lookup({site, operand}));
}

std::vector<FunctionIds> Wiring::components() const {
  // Tarjan's algorithm, with its own stack since call chains can be deep.
  constexpr std::uint32_t finished = ~0U;
  std::vector<FunctionIds> result;
  std::vector<std::uint32_t> order(program_.size()), low(program_.size());
  std::vector<FunctionId> open;
  std::uint32_t count = 0;
  for (FunctionId start = 0; start < program_.size(); ++start) {
    if (order[start]) continue;
    for (std::vector<std::pair<FunctionId, std::uint32_t>> path{{start, 0}}; !path.empty();) {
      const auto [function, next] = path.back();
      ++path.back().second;
      if (next == 0) {
        order[function] = low[function] = ++count;
        open.push_back(function);
      } else {
        low[function] = std::min(low[function], low[callees_[function][next - 1]]);
      }
      if (next < callees_[function].size()) {
        if (!order[callees_[function][next]]) path.emplace_back(callees_[function][next], 0);
        continue;
      }
      path.pop_back();
      if (low[function] != order[function]) continue;
      FunctionIds& component = result.emplace_back();
      while (component.empty() || component.back() != function) {
        component.push_back(open.back());
        low[open.back()] = finished;
        open.pop_back();
      }
    }
  }
  return result;
}

}  // namespace weir::flow
