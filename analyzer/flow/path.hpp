// A path names a piece of memory: a root, then selectors. Paths are interned, so they compare as numbers.
//
// Under a local or a cell, a path is concrete: the function being analysed knows what it holds. Under any other root
// it is symbolic, and stands for what the caller, or the rest of the program, keeps there.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

#include "analyzer/flow/budget.hpp"
#include "analyzer/ir/names.hpp"

namespace weir::flow {

using Path = std::uint32_t;
using Paths = llvm::SmallVector<Path, 2>;

struct Selector {
  enum Kind : std::uint8_t {
    field,   ///< Of an own class.
    member,  ///< Of a library's class.
    slot,    ///< What a model keeps in an object without it being the object's text, such as a stream's file.
    key,
    index,
    any,   ///< Some element.
    rest,  ///< Some element after those at known indexes.
    part,  ///< Some characters.
    pointee,
    holder,    ///< The object of which it is the field `id`.
    anywhere,  ///< Anything reachable: what a path that grew too long is widened to.
  };

  Kind kind = any;
  std::uint32_t id = 0;

  static Selector named(Kind kind, ir::Name name) { return {kind, static_cast<std::uint32_t>(name)}; }
  ir::Name name() const { return static_cast<ir::Name>(id); }
  bool is_element() const { return kind >= key && kind <= rest; }
  bool is_weak() const { return kind == any || kind == rest || kind == part || kind == anywhere; }
  auto operator<=>(const Selector&) const = default;
};

enum class Root : std::uint8_t {
  local,
  cell,       ///< An object that an instruction made.
  parameter,  ///< From here on, symbolic.
  global,     ///< From here on, shared by the whole program.
  object,     ///< A local or cell that another thread or a stored callback can reach.
  field,      ///< That field of every shared object.
  blind,      ///< That field, as written through pointers whose target is not known.
  world,      ///< An object that is not known. Its fields are the `field` roots.
};

struct PathNode {
  Path parent = 0;
  /// The start of the object that holds it: the root, or the last pointee.
  Path object = 0;
  Path root = 0;
  Selector selector;
  Root kind = Root::local;
  std::uint8_t depth = 0;
  /// It stands for several places, so a write leaves the old value too.
  bool weak = false;
  /// A pointee that was indexed: it stands for its neighbours in an array too.
  bool spread = false;
  /// The last key on the way.
  ir::Name key{};
  /// What tells roots of one kind apart.
  std::uint32_t first = 0, second = 0;

  bool symbolic() const { return kind >= Root::parameter; }
  bool shared() const { return kind >= Root::global; }
};

inline constexpr Path world_path = 1;

Path root_path(Root kind, std::uint32_t first = 0, std::uint32_t second = 0);
Path extend(Path path, Selector selector);
PathNode node_of(Path path);
/// The innermost own field that holds the place, or else its object.
Path enclosing_member(Path path);
/// The innermost own field on the whole way, past pointers too, or else the root.
Path last_member(Path path);
/// Whether a pointer is followed after its last member.
bool is_behind_pointer(Path path);
/// A shared place's name is the `field` root of its last member, or else its own root.
Path name_of(Path path);
/// With the names of what holds it, the innermost first.
llvm::SmallVector<Path> names_on(Path path);
/// A field that no object of the field's class has, so that reading it gives the text that fills such an object whole.
Selector filling_of(Selector field);
/// The same, from one `field` root to another.
Path filling_of(Path field);
void mark_spread(Path path);
/// From the path's object down to it.
llvm::SmallVector<Selector, 4> selectors_of(Path path);
bool is_beneath(Path path, Path ancestor);

/// Forgets every path, before a new analysis.
void reset_paths();

}  // namespace weir::flow
