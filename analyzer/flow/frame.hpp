// The memory of one function while it is analysed.
#pragma once

#include "analyzer/flow/memory.hpp"
#include "analyzer/flow/summary.hpp"

namespace weir::flow {

/// What is known at one point of a function.
struct State {
  /// By object. An object with no entry is empty if concrete, and as the function found it if symbolic.
  llvm::DenseMap<Path, Value> objects;
  /// What the branches taken so far prove.
  std::vector<Fact> proved;

  /// Says whether that changed this state.
  bool join_with(const State& other, bool widen);
};

class Frame final : public Memory {
 public:
  Frame(std::uint32_t function, Detail detail) : detail(detail), function_(function) {}

  using Memory::peek;
  Value peek(Path place) override;
  /// Like peek, for an instruction of the function: it is the entry of what it picks out.
  Value read(Path place);
  Value read(const Paths& places);
  void pick(Piece& hole) const;
  Text flatten(const Value& value);
  Paths reachable(const Paths& places, Selector having) override;

  void write(const Paths& places, const Value& value, bool weak = false);
  /// A weak write, which says whether these places now hold a hole or pointer that they did not.
  bool add_holes(const Paths& places, const Value& value);
  /// Changes what is known of a place without the program writing to it. False if nothing is kept for that place.
  bool refine(const Paths& places, const Value& value);
  /// Refines it to what a test found it equal to.
  void equate(Path place, const Value& value);
  /// An input that was equal to something on only some ways through the function has not changed for the caller.
  void forget_equalities();
  /// Other code can reach what the value points to, at any time.
  void escape(const Value& value);
  void publish(Path place, const Value& value);
  /// Other code has run, and may have written these globals; or, if it `waited`, anything that is not local.
  void disturb(std::uint64_t globals, bool waited);

  Path local(std::uint32_t variable) const { return relocated(root_path(Root::local, variable, function_)); }
  Path cell(Site site, std::uint32_t which) const { return relocated(root_path(Root::cell, site, which)); }
  /// If the object that the last pass of a loop made is still in use, the cell stands for both.
  void note_made_again(Path cell);
  /// Drops what no later block can refer to. `lasts` says which variables are used beyond their block.
  void drop_temporaries(const std::vector<bool>& lasts);
  /// Makes a local or cell shared, or stops remembering what a global holds. The analysis must then start again.
  void share(Path root);

  const Detail detail;
  State state;
  Site site = 0;
  /// Where writes to shared state go.
  Stores* stores = nullptr;
  /// Keys that are constant only because the caller's are.
  llvm::SmallVector<ir::Name> callers_keys;
  /// Something has escaped since this was last cleared.
  bool must_restart = false;
  std::uint64_t written_globals = 0;
  bool waits = false;

 private:
  Path field_of(Path holder, Selector field) override;
  bool remembers(Path place) const;
  Path relocated(Path root) const;
  bool is_volatile(Path place) const;
  void forget_tests_of(Path place);
  void change(Path place, const Value& value, bool weak);
  void escape_input(Path input, Paths& escaped);
  void escape_referents(const Value& value);

  std::uint32_t function_;
  /// Roots, and symbolic objects, that other code can reach.
  llvm::SmallDenseSet<Path, 4> escaped_;
  Paths escaped_inputs_, escaped_pointers_;
  /// The places of which some flag proves something.
  Paths tested_;
  /// What inputs were found equal to, and the objects of inputs that the function writes to.
  llvm::SmallDenseMap<Path, Value> equated_;
  llvm::SmallDenseSet<Path> written_inputs_;
};

}  // namespace weir::flow
