// What a place may hold. Values are immutable trees, and null is "nothing yet".
//
// A value's `text` and `copies` also stand for everything beneath it that has no entry in `fields`: every member of a
// tainted document is tainted, until the program overwrites it.
#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <memory>

#include "analyzer/flow/text.hpp"

namespace weir::flow {

struct Content;
using Value = llvm::IntrusiveRefCntPtr<const Content>;

/// A function that a value may call, a class that it may have, or a field that it may point to.
struct Target {
  enum Kind : std::uint8_t {
    function,
    external,  ///< A function with no body; `id` is its name.
    class_,
    member,
    object,  ///< In shared memory: it has the fields of the object at the path `id`.
  };
  Kind kind = function;
  std::uint32_t id = 0;

  auto operator<=>(const Target&) const = default;
};

/// What a test proves about a place, for as long as it still holds what the test saw.
struct Fact {
  Path place = 0;
  Value seen = nullptr;
  /// What it is equal to; or null, when a mapper's test clears these rules.
  Value equal_to = nullptr;
  rules::RuleSet cleared = 0;
  Hop mapper;
};

/// What follows from a condition, indexed by its outcome.
struct Truth {
  struct Outcome {
    bool possible = true;
    std::vector<Fact> facts;
    /// The constant that something was found equal to, which may be a tool's name.
    ir::Name label{};
    /// Or which is a protocol's key, so that what is read next is its value.
    const rules::Source* key = nullptr;
  };
  /// False and true; then the two ways in which C's functions say that they did not fail.
  Outcome when[4];
  static constexpr int not_negative = 2, not_minus_one = 3;
};

/// Keeps the facts that both lists prove.
void intersect(std::vector<Fact>& facts, const std::vector<Fact>& other);

struct Parts {
  Text text;
  /// Inputs that it is a copy of, structure and all. A loose one gives only its pointers and elements.
  llvm::SmallVector<Piece, 1> copies;
  /// What it points to.
  Paths referents;
  llvm::SmallVector<Target, 0> targets;
  /// Sorted by selector.
  std::vector<std::pair<Selector, Value>> fields;
  std::optional<std::int64_t> number;
  /// A sequence's length, while every element is at a known index.
  std::optional<std::uint32_t> length;
  std::shared_ptr<const Truth> truth;
  /// It grew too large and was flattened, so its pointers and targets also stand for what is beneath it.
  bool flat = false;

  const Value* find(Selector selector) const;
  bool has_only_slots() const;
  void set(Selector selector, Value value);
};

struct Content : Parts, llvm::RefCountedBase<Content> {
  explicit Content(Parts parts) : Parts(std::move(parts)) {}

  /// These speak of the whole tree.
  bool has_holes = false, has_referents = false, has_tokens = false;
  /// It points or links to objects.
  bool leads_to_objects = false;
  /// No object of the project is directly in it.
  bool is_document = false;
  std::uint8_t depth = 0;
  std::uint32_t size = 0;
};

/// No key leads to this member of a document, so what it holds shows only in the text of the whole.
Selector unread_member();

Value make_value(Parts parts);
Parts parts_of(const Value& value);
Value text_value(Text text);
Value unknown_value();
Value number_value(std::int64_t number);
Value pointer_to(Paths referents);
/// Whatever is at a symbolic path.
Value copy_of(Path path, Trace trace = 0);

/// Returns `value` itself when `more` adds nothing.
Value join(const Value& value, const Value& more, bool widen = false);
bool same(const Value& left, const Value& right);
/// Whether each spelling with a hole in `now` was in `before` too.
bool has_no_new_hole(const Value& now, const Value& before);

Value select(const Value& value, Selector selector);
/// With what is at `selectors` replaced; or added to, if `weak` or a selector is.
Value update(const Value& value, llvm::ArrayRef<Selector> selectors, const Value& inner, bool weak);

/// The text in the tree itself, without following pointers.
Text own_text(const Value& value);
Value change_holes(const Value& value, llvm::function_ref<void(Piece&)> change);
Value with_hop(const Value& value, Hop hop);
Value with_cleared(const Value& value, rules::RuleSet rules, Hop mapper);
/// Calls `visit` on each node of the tree.
void walk(const Value& value, llvm::function_ref<void(const Content&)> visit);

}  // namespace weir::flow
