// The units, linked: which function a call names, which methods override it, and which programs each belongs to.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallBitVector.h>
#include <llvm/ADT/StringSet.h>

#include "analyzer/flow/path.hpp"
#include "analyzer/flow/trace.hpp"
#include "analyzer/ir/ir.hpp"

namespace weir::flow {

using FunctionId = std::uint32_t;
using FunctionIds = llvm::SmallVector<FunctionId, 2>;

class Program {
 public:
  Program(std::vector<ir::Unit> units, const rules::Policy& policy);

  const std::vector<ir::Unit>& units() const { return units_; }
  std::size_t size() const { return functions_.size(); }
  const ir::Function& function(FunctionId id) const { return *functions_[id].code; }

  /// The function's own site. Its instructions follow, block by block.
  Site site_of(FunctionId id) const { return functions_[id].first_site; }
  FunctionId function_at(Site site) const { return sites_[site].function; }
  std::uint32_t block_at(Site site) const { return sites_[site].block; }
  const ir::Position& position_of(Site site) const { return *sites_[site].position; }
  void for_each_instruction(FunctionId id, llvm::function_ref<void(const ir::Instruction&, Site)> visit) const;

  /// The definitions that a use in `from` may mean; several where that is not clear.
  FunctionIds resolve(ir::Symbol symbol, ir::Name name, FunctionId from) const;
  /// For a virtual call: with every override, or only the one that `object_class` has.
  FunctionIds callees(const ir::Instruction& call, FunctionId from) const;
  FunctionIds overrides(ir::Symbol method) const { return overrides_.lookup(method); }
  FunctionIds dispatch(const FunctionIds& candidates, std::uint32_t object_class) const;
  FunctionIds named(llvm::StringRef simple_name) const { return by_simple_name_.lookup(ir::intern(simple_name)); }
  /// The free functions that take a library's object, and then the own class that the type is or holds.
  FunctionIds converters(const ir::Type& type) const {
    return converters_.lookup(type.is(ir::Type::own) ? type.name : type.inner);
  }

  std::uint32_t class_id(ir::Symbol symbol) const { return class_ids_.lookup(symbol); }
  /// Tells the globals of the whole program apart. 0 for a library's.
  std::uint32_t global_id(FunctionId from, std::uint32_t index) const { return functions_[from].globals[index]; }
  /// What a trace calls a place: its last field, or else its variable.
  ir::Name name_of(Path place) const;

  /// False when no executable holds both.
  bool may_link(FunctionId one, FunctionId other) const;

 private:
  struct Entry {
    ir::Function* code = nullptr;
    std::uint32_t unit = 0;
    Site first_site = 0;
    std::vector<std::uint32_t> globals;
  };
  struct SiteEntry {
    FunctionId function = 0;
    std::uint32_t block = 0;
    const ir::Position* position = nullptr;
  };

  void index_functions();
  void link_classless_methods();
  void find_wrapped_classes();
  bool derives(ir::Symbol derived, ir::Symbol base) const;
  /// By name, for a call that Clang could not resolve or that a stand-in took. Its receiver rules most namesakes out.
  FunctionIds guessed_callees(const ir::Instruction& call, FunctionId from) const;
  void link_globals();
  void find_executables();
  /// How well a definition in `unit` suits a use in `from`; higher is better.
  int affinity(std::uint32_t from, std::uint32_t unit) const;
  llvm::StringRef folder_of(std::uint32_t unit) const;
  bool is_in_header(FunctionId id) const { return function(id).position.file != units_[functions_[id].unit].file; }

  std::vector<ir::Unit> units_;
  std::vector<Entry> functions_;
  std::vector<SiteEntry> sites_{1};
  llvm::DenseMap<ir::Symbol, FunctionIds> by_symbol_, overrides_;
  llvm::DenseMap<ir::Name, FunctionIds> by_simple_name_, converters_;
  llvm::DenseMap<ir::Symbol, std::uint32_t> class_ids_;
  std::vector<const ir::Class*> classes_{nullptr};
  std::vector<ir::Name> global_names_{ir::Name()};
  /// By unit. An empty set of executables means any.
  std::vector<bool> has_main_;
  std::vector<llvm::SmallBitVector> executables_;
  llvm::StringSet<> main_folders_;
  /// The own classes that a missing library's templates hold, such as its smart pointers and containers.
  llvm::StringSet<> wrapped_classes_;
  llvm::DenseMap<llvm::StringRef, ir::Symbol> class_symbols_;
};

/// Rewrites the fields of library structs, and those known only by name, into steps that the solver understands.
void resolve_fields(std::vector<ir::Unit>& units, const rules::Policy& policy);

/// `field` of `Class::field@…`.
llvm::StringRef field_name(ir::Name field);

}  // namespace weir::flow
