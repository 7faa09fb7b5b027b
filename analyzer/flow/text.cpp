#include "analyzer/flow/text.hpp"

#include <llvm/ADT/STLExtras.h>

namespace weir::flow {
namespace {

constexpr std::size_t max_spellings = 6, max_product = 24, max_pieces = 16, max_constant_bytes = 400;
/// Past this many spellings, a new input stands for the whole member that holds it.
constexpr std::size_t max_distinct_inputs = 16;
constexpr std::size_t max_distinct_sources = 1000;

void append(Spelling& spelling, const Piece& piece) {
  if (piece.kind == Piece::input && !piece.is_hole()) return append(spelling, {});
  Piece* last = spelling.empty() ? nullptr : &spelling.back();
  if (last && last->kind == Piece::unknown && piece.kind == Piece::unknown) return;
  if (piece.kind == Piece::constant && piece.id == 0) return;
  if (last && last->kind == Piece::constant && piece.kind == Piece::constant &&
      last->text().size() + piece.text().size() <= max_constant_bytes) {
    last->id = static_cast<std::uint32_t>(ir::intern((last->text() + piece.text()).str()));
  } else {
    spelling.push_back(piece);
  }
}

/// The start says most about a command or a URL, so the rest keeps only its distinct holes.
void shorten(Spelling& spelling) {
  if (spelling.size() <= max_pieces) return;
  Spelling kept(spelling.begin(), spelling.begin() + (max_pieces / 2));
  append(kept, {});
  for (const Piece& piece : llvm::drop_begin(spelling, max_pieces / 2)) {
    if (piece.kind >= Piece::token && !llvm::is_contained(kept, piece)) kept.push_back(piece);
  }
  spelling = std::move(kept);
}

bool holds(const Text& text, const Piece& piece, bool at_start) {
  Budget::spend(text.size() * (at_start ? 1 : 3));
  return llvm::any_of(text, [&](const Spelling& spelling) {
    const auto same = [&](const Piece& other) { return other.same_origin(piece); };
    return at_start ? !spelling.empty() && same(spelling.front()) : llvm::any_of(spelling, same);
  });
}

/// Findings differ by entry and argument, not by which source the text first came from. Text that no entry picked out,
/// or that very many did, is kept once for each source.
bool is_represented(const Text& text, const Piece& piece, Join how) {
  const bool by_source = piece.entry == 0 || (text.size() >= max_distinct_sources && how != Join::keeping_holes);
  return llvm::any_of(text, [&](const Spelling& spelling) {
    if (spelling.empty() || spelling[0].kind != Piece::source || spelling[0].cleared != piece.cleared) return false;
    return by_source ? spelling[0].id == piece.id
                     : spelling[0].entry == piece.entry && spelling[0].argument == piece.argument;
  });
}

bool add(Text& text, const Spelling& spelling, Join how) {
  Budget::spend(4 + (text.size() * (spelling.size() + 1)));
  if (llvm::is_contained(text, spelling)) return false;
  if (text.empty() || (how != Join::widening && text.size() < max_spellings)) {
    text.push_back(spelling);
    return true;
  }
  bool has_identity = false, changed = false;
  for (const Piece& piece : spelling) {
    if (piece.kind < Piece::token) continue;
    has_identity = true;
    if (holds(text, piece, &piece == spelling.begin())) continue;
    const bool is_crowded = text.size() >= max_distinct_inputs;
    if (is_crowded && piece.kind == Piece::source && is_represented(text, piece, how)) continue;
    if (!is_crowded || piece.kind != Piece::input || how == Join::keeping_holes) {
      text.push_back(spelling);
      return true;
    }
    const Piece coarse{Piece::input, true, piece.cleared, enclosing_member(piece.id), {}, 0, piece.trace};
    if (holds(text, coarse, true)) continue;
    text.push_back({coarse});
    changed = true;
  }
  if (has_identity || llvm::is_contained(text, Spelling{Piece()})) return changed;
  text.push_back({Piece()});
  return true;
}

}  // namespace

Text constant_text(llvm::StringRef text) {
  Text result(1);
  append(result[0], {.kind = Piece::constant, .id = static_cast<std::uint32_t>(ir::intern(text))});
  return result;
}

Text unknown_text() { return {{Piece()}}; }

bool join_into(Text& text, const Text& more, Join how) {
  if (text.empty()) {
    text = more;
    return !more.empty();
  }
  bool changed = false;
  for (const Spelling& spelling : more) changed |= add(text, spelling, how);
  return changed;
}

Text concatenate(const Text& left, const Text& right) {
  if (left.empty() || right.empty()) return left.empty() ? right : left;
  const bool all_pairs = left.size() * right.size() <= max_product;
  Text result;
  for (const Spelling& start : left) {
    for (const Spelling& end : right) {
      Spelling whole = start;
      for (const Piece& piece : end) append(whole, piece);
      shorten(whole);
      add(result, whole, Join::keeping_holes);
      if (!all_pairs && &start != left.begin()) break;
    }
  }
  return result;
}

Text replace_pieces(const Text& text, Join how, llvm::function_ref<Text(const Piece&)> replacement) {
  Text result;
  for (const Spelling& spelling : text) {
    Text rewritten(1);
    bool possible = true;
    for (const Piece& piece : spelling) {
      const Text actual = replacement(piece);
      possible &= !actual.empty() || spelling.size() > 1;
      rewritten = concatenate(rewritten, actual.empty() ? unknown_text() : actual);
    }
    if (possible) join_into(result, rewritten, how);
  }
  return result;
}

Text loosen(const Text& text) {
  const auto is_loose = [](const Spelling& spelling) {
    return !spelling.empty() && (spelling[0].loose || spelling[0].kind == Piece::unknown) &&
           (spelling.size() == 1 || (spelling.size() == 2 && spelling[1].kind == Piece::unknown));
  };
  if (llvm::all_of(text, is_loose)) return text;
  Text result;
  for (const Spelling& spelling : text) {
    bool has_identity = false;
    for (Piece piece : spelling) {
      if (piece.kind < Piece::token) continue;
      has_identity = true;
      piece.loose = piece.is_hole();
      if (!holds(result, piece, true))
        result.push_back(spelling.size() == 1 ? Spelling{piece} : Spelling{piece, Piece()});
    }
    if (!has_identity) add(result, {Piece()}, Join::widening);
  }
  return result;
}

std::optional<ir::Name> only_constant(const Text& text) {
  if (text.size() != 1 || text[0].size() > 1) return std::nullopt;
  if (text[0].empty()) return ir::Name();
  return text[0][0].kind == Piece::constant ? std::optional(static_cast<ir::Name>(text[0][0].id)) : std::nullopt;
}

bool has_piece(const Text& text, llvm::function_ref<bool(const Piece&)> wanted) {
  return llvm::any_of(text, [&](const Spelling& spelling) { return llvm::any_of(spelling, wanted); });
}

bool has_hole(const Text& text) {
  return has_piece(text, [](const Piece& piece) { return piece.is_hole(); });
}

bool is_open(const Text& text) {
  return has_piece(text, [](const Piece& piece) { return piece.kind != Piece::constant; });
}

void for_each_hole(Text& text, llvm::function_ref<void(Piece&)> change) {
  for (Spelling& spelling : text) {
    for (Piece& piece : spelling) {
      if (piece.is_hole()) change(piece);
    }
  }
}

llvm::hash_code hash_value(const Piece& piece) {
  return llvm::hash_combine(piece.kind, piece.id, piece.cleared, piece.argument, piece.entry);
}

llvm::hash_code hash_of(const Text& text) {
  llvm::hash_code hash = 0;
  for (const Spelling& spelling : text) hash = llvm::hash_combine(hash, llvm::hash_combine_range(spelling));
  return hash;
}

}  // namespace weir::flow
