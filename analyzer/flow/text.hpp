// What a string may be: a few spellings, each a row of pieces. A piece that may be untrusted is a hole.
//
// Joining never loses a hole. Past a limit it loses spellings that bring no new one.
#pragma once

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>

#include "analyzer/flow/path.hpp"
#include "analyzer/flow/trace.hpp"

namespace weir::flow {

/// As a hole's entry: the key was a parameter, so the caller that wrote it is the entry.
inline constexpr Site picked_by_caller = ~0U - 2;

struct Piece {
  enum Kind : std::uint8_t {
    constant,  ///< `id` is a Name.
    unknown,   ///< Trusted, but not constant.
    token,     ///< A trusted name that is made up at run time, as by mkstemp. `id` tells such names apart.
    source,    ///< `id` counts the places where a source is read.
    input,     ///< Whatever text is at or beneath the symbolic path `id`.
  };

  Kind kind = unknown;
  /// Only some of its characters, or a transformation of them: its own constants no longer hold.
  bool loose = false;
  /// The rules for which a mapper has made it safe.
  rules::RuleSet cleared = 0;
  std::uint32_t id = 0;
  /// The key by which it was last picked out of a larger value, and where.
  ir::Name argument{};
  Site entry = 0;
  /// Not part of its identity.
  Trace trace = 0;

  /// Nothing is known of the world, so it is no hole.
  bool is_hole() const { return kind == source || (kind == input && id != world_path); }
  llvm::StringRef text() const { return ir::text_of(static_cast<ir::Name>(id)); }
  bool same_origin(const Piece& other) const {
    return id == other.id && kind == other.kind && cleared == other.cleared && argument == other.argument &&
           entry == other.entry;
  }
  bool operator==(const Piece& other) const { return same_origin(other) && loose == other.loose; }
};

using Spelling = llvm::SmallVector<Piece, 2>;
/// With no spelling, it is not yet anything.
using Text = llvm::SmallVector<Spelling, 1>;

Text constant_text(llvm::StringRef text);
Text unknown_text();

enum class Join : std::uint8_t {
  plain,
  widening,       ///< Only new holes are added, so that loops end soon.
  keeping_holes,  ///< However many holes there are, each keeps its argument and entry.
};

/// Adds to `text`, and says whether that changed it.
bool join_into(Text& text, const Text& more, Join how = Join::plain);
Text concatenate(const Text& left, const Text& right);
/// Where `replacement` gives no spelling, the piece is not yet anything.
Text replace_pieces(const Text& text, Join how, llvm::function_ref<Text(const Piece&)> replacement);
/// What is left of a text when it is cut up or transformed: its holes.
Text loosen(const Text& text);

std::optional<ir::Name> only_constant(const Text& text);
bool has_piece(const Text& text, llvm::function_ref<bool(const Piece&)> wanted);
bool has_hole(const Text& text);
/// Whether any of it is not constant.
bool is_open(const Text& text);
void for_each_hole(Text& text, llvm::function_ref<void(Piece&)> change);
llvm::hash_code hash_value(const Piece& piece);
llvm::hash_code hash_of(const Text& text);

}  // namespace weir::flow
