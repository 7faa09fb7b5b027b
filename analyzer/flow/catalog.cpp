#include "analyzer/flow/catalog.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

#include "rules/yaml_reader.hpp"

namespace weir::flow {
namespace {

using rules::SourceKind;

bool type_fits(llvm::StringRef word, const ir::Type& type) {
  using ir::Shape;
  if (word == "_") return true;
  if (word == "number") return type.shape == Shape::number;
  if (word == "char") return type.shape == Shape::character;
  if (word == "c_string") return type.shape == Shape::c_string;
  if (word == "pointer") return type.is_pointer();
  if (word == "object") return type.shape == Shape::object;
  if (word == "own") return type.is(ir::Type::own);
  if (word == "callable") return type.is(ir::Type::code) && !type.is(ir::Type::opaque);
  if (word == "writable") return type.is(ir::Type::writable);
  if (word == "iterator")
    return type.is_pointer() || ir::text_of(type.name).contains_insensitive("iter") ||
           ir::text_of(type.name).contains("_wrap");
  return rules::name_matches(word, ir::text_of(type.name));
}

bool fits(const rules::Signature& signature, const ir::Instruction& call) {
  if (!signature.parameters) return true;
  llvm::ArrayRef<ir::Operand> arguments = llvm::ArrayRef(call.operands).drop_front(call.callee.is(ir::Callee::method));
  for (const std::string& word : *signature.parameters) {
    if (word == "*") return true;
    if (arguments.empty() || !type_fits(word, arguments.consume_front().type)) return false;
  }
  return arguments.empty();
}

void note_verbs(const std::vector<rules::Effect>& effects, Behaviour& behaviour) {
  for (const rules::Effect& effect : effects) {
    behaviour.verbs.set(static_cast<std::size_t>(effect.verb));
    note_verbs(effect.operands, behaviour);
  }
}

llvm::StringRef root_of(llvm::StringRef name) { return name.split("::").first; }

/// An annotation holds what the row in weir.yaml would, without the function.
rules::Mapper read_annotation(const ir::Annotation& annotation) {
  llvm::StringRef text = ir::text_of(annotation.text);
  const std::string file = ir::text_of(annotation.position.file).str();
  if (!text.consume_front("mapper")) throw rules::ConfigError("x:0: an annotation starts with 'weir: mapper'");
  rules::Policy policy;
  const std::string row = "mappers: {function: x, " + text.trim(" ,:{}").str() + "}";
  rules::read_pack(rules::YamlValue::parse(row, "x"), /*built_in=*/false, policy);
  rules::Mapper mapper = std::move(policy.mappers.at(0));
  mapper.functions = {{"::" + ir::text_of(annotation.function).str()}};
  mapper.where = file + ":" + std::to_string(annotation.position.line);
  return mapper;
}

}  // namespace

Catalog::Catalog(const rules::Policy& policy, const Options& options, const std::vector<ir::Unit>& units,
                 Result& result)
    : policy_(policy) {
  std::set<std::pair<ir::Name, ir::Name>> seen;
  for (const ir::Unit& unit : units) {
    for (const ir::Annotation& annotation : unit.annotations) {
      if (!seen.emplace(annotation.function, annotation.text).second) continue;
      try {
        result.annotated_mappers.push_back(annotated_.emplace_back(read_annotation(annotation)));
      } catch (const rules::ConfigError& error) {
        result.bad_annotations.push_back(
            {annotation.position, ir::intern(llvm::StringRef(error.what()).split(": ").second)});
      }
    }
  }
  for (const rules::Model& model : policy.models) add(model.functions, {.model = &model});
  for (const rules::Sink& sink : policy.sinks) add(sink.functions, {.sink = &sink});
  for (const rules::Mapper& mapper : policy.mappers) add(mapper.functions, {.mapper = &mapper});
  for (const rules::Mapper& mapper : annotated_) add(mapper.functions, {.mapper = &mapper});
  for (const rules::Source& source : policy.sources) {
    if (source.process && !options.process_sources) continue;
    sources_.push_back(&source);
    if (source.kind == SourceKind::function || source.kind == SourceKind::callback)
      add(source.names, {.source = &source});
  }
  find_scopes(units);
}

void Catalog::find_scopes(const std::vector<ir::Unit>& units) {
  llvm::StringSet<> known;
  for (const auto& rows : rows_) {
    for (const Row& row : rows.second) known.insert(root_of(row.signature->name));
  }
  for (const rules::Source* source : sources_) {
    for (const rules::Signature& signature : source->names) known.insert(root_of(signature.name));
  }
  for (const ir::Unit& unit : units) {
    if (unit.stand_ins.empty()) continue;
    Scopes scopes;
    const auto note = [&](ir::Name name) {
      if (known.contains(root_of(ir::text_of(name)))) scopes.roots.insert(root_of(ir::text_of(name)));
    };
    llvm::for_each(unit.stand_ins, note);
    for (const ir::Function& function : unit.functions) {
      note(function.name);
      for (const ir::Overridden& base : function.overrides) {
        if (base.symbol == 0) scopes.bases.insert(ir::last_part(ir::owner_part(ir::text_of(base.name))));
      }
    }
    for (const ir::Name name : unit.stand_ins) {
      Scopes& all = scopes_[ir::text_of(name)];
      all.roots.insert_range(scopes.roots);
      all.bases.insert_range(scopes.bases);
    }
  }
}

bool Catalog::matches(llvm::StringRef pattern, llvm::StringRef name) const {
  if (rules::name_matches(pattern, name)) return true;
  const auto found = scopes_.find(root_of(name));
  if (found == scopes_.end() || !found->second.roots.contains(root_of(pattern))) return false;
  if (!name.contains("::")) {
    // A bare function is a namespace's, or is inherited.
    const llvm::StringRef owner = ir::last_part(ir::owner_part(pattern));
    const bool is_in_reach = owner == owner.lower() || found->second.bases.contains(owner);
    return is_in_reach && ir::last_part(pattern) == name;
  }
  if (pattern.consume_back("::*")) name = ir::owner_part(name);
  return pattern.consume_back(name) && pattern.ends_with("::");
}

void Catalog::add(const std::vector<rules::Signature>& signatures, Row row) {
  for (const rules::Signature& signature : signatures) {
    row.signature = &signature;
    rows_[ir::last_part(signature.name)].push_back(row);
  }
}

void Catalog::add_rows_for(llvm::StringRef name, llvm::StringRef last, std::vector<Row>& rows) const {
  const auto found = rows_.find(last);
  if (name.empty() || found == rows_.end()) return;
  // A model for some overloads wins over one for all, and a later one, such as the project's, over an earlier.
  for (const bool picks_overloads : {true, false}) {
    for (const Row& row : llvm::reverse(found->second)) {
      if (row.signature->parameters.has_value() == picks_overloads && matches(row.signature->name, name))
        rows.push_back(row);
    }
  }
}

const Behaviour& Catalog::behaviour(const ir::Instruction& call) {
  if (const Behaviour* known = by_call_.lookup(&call)) return *known;
  const auto [entry, added] = candidates_.try_emplace({call.callee.name, call.callee.alias});
  for (const bool wildcard : {false, true}) {
    for (const llvm::StringRef name : {ir::text_of(call.callee.alias), ir::text_of(call.callee.name)}) {
      if (added) add_rows_for(name, wildcard ? "*" : ir::last_part(name), entry->second);
    }
  }
  Behaviour found;
  std::vector<const rules::Signature*> key;
  const auto add_once = [](auto& list, const auto* item) {
    if (item && !llvm::is_contained(list, item)) list.push_back(item);
  };
  for (const Row& row : entry->second) {
    if ((row.model && found.model) || !fits(*row.signature, call)) continue;
    key.push_back(row.signature);
    if (row.model) found.model = row.model;
    add_once(found.sinks, row.sink);
    add_once(found.mappers, row.mapper);
    add_once(found.sources, row.source);
  }
  matched_.insert(key.begin(), key.end());
  const auto [kept, is_new] = behaviours_.try_emplace(std::move(key), std::move(found));
  Behaviour& behaviour = kept->second;
  if (is_new && behaviour.model) note_verbs(behaviour.model->effects, behaviour);
  return *(by_call_[&call] = &behaviour);
}

const rules::Source* Catalog::source(SourceKind kind, ir::Name name) {
  const auto [entry, added] = named_sources_.try_emplace({static_cast<unsigned>(kind), name});
  if (!added || name == ir::Name()) return entry->second;
  for (const rules::Source* source : sources_) {
    for (const rules::Signature& signature : source->names) {
      if (source->kind != kind) continue;
      llvm::StringRef written = ir::text_of(name).split('@').first;
      const bool of_any_stand_in =
          written.consume_front("untyped::") && signature.name == "untyped::" + ir::last_part(written).str();
      if (!of_any_stand_in && !matches(signature.name, written)) continue;
      matched_.insert(&signature);
      entry->second = source;
    }
  }
  return entry->second;
}

const rules::Source* Catalog::protocol_key(llvm::StringRef key) const {
  const auto found = llvm::find_if(sources_, [&](const rules::Source* source) {
    return source->kind == SourceKind::key && source->under.empty() && source->beside.empty() &&
           source->mentions.empty() &&
           llvm::any_of(source->names, [&](const rules::Signature& each) { return each.name == key; });
  });
  return found == sources_.end() ? nullptr : *found;
}

const rules::Source* Catalog::searched_for(llvm::StringRef needle,
                                           llvm::function_ref<bool(const rules::Source&)> is_mentioned) const {
  // A key may be escaped once more, in a pattern or in a document inside a string.
  std::string plain = needle.str();
  std::erase(plain, '\\');
  const auto found = llvm::find_if(sources_, [&](const rules::Source* source) {
    const bool is_key = source->kind == SourceKind::key && source->under.empty() && source->beside.empty();
    const auto is_in_needle = [&](const rules::Signature& each) {
      return plain.find(is_key ? '"' + each.name + '"' : each.name) != std::string::npos;
    };
    return (is_key || source->kind == SourceKind::marker) && llvm::any_of(source->names, is_in_needle) &&
           is_mentioned(*source);
  });
  return found == sources_.end() ? nullptr : *found;
}

std::vector<std::string> Catalog::unmatched() const {
  std::set<std::string> names;
  const auto check = [&](const std::vector<rules::Signature>& signatures) {
    for (const rules::Signature& signature : signatures) {
      if (!matched_.contains(&signature)) names.insert(signature.name);
    }
  };
  for (const rules::Sink& sink : policy_.sinks) {
    if (!sink.built_in) check(sink.functions);
  }
  for (const rules::Mapper& mapper : policy_.mappers) {
    if (!mapper.built_in) check(mapper.functions);
  }
  for (const rules::Source* source : sources_) {
    if (!source->built_in && source->kind < SourceKind::key) check(source->names);
  }
  return {names.begin(), names.end()};
}

}  // namespace weir::flow
