// The sources that depend on the wiring: keys in a protocol's context, and the parameters of handlers.
#include "analyzer/flow/wiring.hpp"

namespace weir::flow {

using rules::SourceKind;

void Wiring::add_context(Node node, llvm::StringRef word, bool beside) {
  const auto found = words_.find(word);
  if (found == words_.end()) return;
  contexts_[node].set((2 * found->second) + beside);
  changed_.insert(node);
}

bool Wiring::has_context(Node node, llvm::ArrayRef<std::string> words, bool beside) const {
  const Context context = contexts_.lookup(node);
  return llvm::any_of(words, [&](const std::string& word) { return context.test((2 * words_.lookup(word)) + beside); });
}

bool Wiring::is_mentioned(llvm::ArrayRef<std::string> words, const llvm::DenseSet<ir::Name>& literals) {
  return words.empty() || llvm::any_of(words, [&](const std::string& word) {
           return llvm::any_of(literals, [&](ir::Name literal) { return ir::text_of(literal).contains(word); });
         });
}

const rules::Source* Wiring::searched_for(ir::Name needle) const {
  return catalog_.searched_for(ir::text_of(needle),
                               [&](const rules::Source& source) { return mentioned_.contains(&source); });
}

void Wiring::choose_key_sources() {
  llvm::DenseMap<ir::Name, llvm::SmallVector<std::pair<const rules::Source*, bool>>> by_key;
  for (const rules::Source* source : catalog_.sources()) {
    const auto mentions_it = [&](const auto& file) { return is_mentioned(source->mentions, file.second); };
    if (llvm::any_of(literals_by_file_, mentions_it)) mentioned_.insert(source);
    if (source->kind != SourceKind::key && source->kind != SourceKind::holder) continue;
    for (const rules::Signature& key : source->names) {
      llvm::StringRef name = key.name;
      const bool is_list = source->kind == SourceKind::holder && name.consume_back("[]");
      by_key[ir::intern(name)].emplace_back(source, is_list);
    }
  }
  for (auto& [site, entry] : key_reads_) {
    auto& [read, words] = entry;
    const auto& literals = literals_by_file_[program_.function(program_.function_at(site)).position.file];
    for (const auto& [word, document] : words) {
      for (const auto& [source, is_list] : by_key.lookup(word)) {
        const bool placed = (source->under.empty() && source->beside.empty()) ||
                            has_context(document, source->under, false) || has_context(document, source->beside, true);
        if (read.source || !placed || has_context(document, source->not_beside, true) ||
            !is_mentioned(source->mentions, literals))
          continue;
        if (source->kind == SourceKind::key) {
          read.source = source;
        } else if (word == read.key) {
          read.held = source;
          read.is_list = is_list;
        }
      }
    }
  }
}

void Wiring::choose_messages() {
  for (const auto& [file, literals] : literals_by_file_) {
    for (const rules::MessageSink& sink : catalog_.policy().message_sinks) {
      if (is_mentioned(sink.words, literals)) messages_[file].push_back(&sink);
    }
  }
}

llvm::ArrayRef<const rules::MessageSink*> Wiring::messages_in(ir::Name file) const {
  const auto found = messages_.find(file);
  return found == messages_.end() ? llvm::ArrayRef<const rules::MessageSink*>() : found->second;
}

const KeyRead* Wiring::key_read(Site site) const {
  const auto found = key_reads_.find(site);
  return found == key_reads_.end() ? nullptr : &found->second.first;
}

void Wiring::mark_callback(Target target, const rules::Source& source) {
  if (target.kind != Target::function) return;
  const bool has_receiver = program_.function(target.id).is(ir::Function::method);
  for (const int position : source.positions) source_parameters_[{target.id, position + has_receiver}] = &source;
  called_[target.id] = true;
}

void Wiring::choose_source_parameters() {
  for (const auto& [holder, source] : callbacks_) {
    for (const Target target : targets_.lookup(holder)) mark_callback(target, *source);
  }
  for (FunctionId id = 0; id < program_.size(); ++id) {
    const ir::Function& function = program_.function(id);
    llvm::SmallVector<ir::Name> names{function.name};
    for (const ir::Overridden& base : function.overrides) names.push_back(base.name);
    for (const ir::Name name : names) {
      if (const rules::Source* source = catalog_.source(SourceKind::override_, name))
        mark_callback({Target::function, id}, *source);
    }
    for (std::uint32_t index = function.is(ir::Function::method); index < function.parameter_count; ++index) {
      const rules::Source* source = catalog_.source(SourceKind::type, function.parameter(index).type.name);
      if (source) source_parameters_[{id, index}] = source;
    }
  }
  const auto is_broken = [](const ir::Unit& unit) { return unit.error_count > 0 || !unit.stand_ins.empty(); };
  if (llvm::any_of(program_.units(), is_broken)) guess_handlers();
}

void Wiring::mark_arguments() {
  const auto mark = [&](Node node, const rules::Source* source) {
    if (!node || !source || !source->gives_arguments()) return;
    contexts_[node].set(arguments_bit);
    changed_.insert(node);
  };
  for (const auto& [parameter, source] : source_parameters_) {
    if (parameter.second < program_.function(parameter.first).parameter_count)
      mark(first_variable_[parameter.first] + ir::first_parameter + parameter.second, source);
  }
  for (FunctionId id = 0; id < program_.size(); ++id) {
    program_.for_each_instruction(id, [&](const ir::Instruction& instruction, Site site) {
      if (const KeyRead* read = key_read(site)) mark(known_node(id, instruction.target), read->source);
      for (const ir::Operand& operand : instruction.operands) {
        for (const ir::Step& step : operand.place.steps)
          mark(known_node(id, operand.place), catalog_.source(SourceKind::field, step.name));
      }
    });
  }
  propagate();
}

std::vector<Site> Wiring::takers_of_arguments() const {
  std::vector<Site> sites;
  for (FunctionId id = 0; id < program_.size(); ++id) {
    const auto holds_arguments = [&](Node node) { return contexts_.lookup(node).test(arguments_bit); };
    for (std::uint32_t index = 0; index < program_.function(id).parameter_count; ++index) {
      if (holds_arguments(first_variable_[id] + ir::first_parameter + index)) sites.push_back(program_.site_of(id));
    }
    program_.for_each_instruction(id, [&](const ir::Instruction& instruction, Site site) {
      const auto is_arguments = [&](const ir::Operand& operand) {
        return operand.has_place() && holds_arguments(known_node(id, operand.place));
      };
      if (instruction.op == ir::Op::call && llvm::any_of(instruction.operands, is_arguments)) sites.push_back(site);
    });
  }
  return sites;
}

}  // namespace weir::flow
