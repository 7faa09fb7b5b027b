#include "analyzer/flow/summary.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

namespace weir::flow {
namespace {

/// More variants of one use than this are joined.
constexpr std::size_t max_variants = 12;
/// A token's low bits count its renamings.
constexpr std::uint32_t max_renamings = 3;

std::size_t size_of(const Value& value) { return value ? value->size : 0; }

bool is_relevant(const Use& use) {
  const auto names_something = [](const Piece& piece) { return piece.kind != Piece::unknown; };
  switch (use.kind) {
    case Use::write:
      return has_piece(use.texts[0], names_something) && has_hole(use.texts[1]);
    case Use::copy:
      return has_piece(use.texts[0], names_something) && has_piece(use.texts[1], names_something);
    case Use::sink:
      // A constant command may still run a file.
      return use.rule == rules::Rule::shell || has_hole(use.texts[0]);
    default:
      return true;
  }
}

void merge(Use& into, const Use& use) {
  if (into.texts.size() != use.texts.size() || use.open_ended) into.open_ended = true;
  while (into.texts.size() > std::max<std::size_t>(use.texts.size(), 3)) {
    const Text last = std::move(into.texts.back());
    into.texts.pop_back();
    join_into(into.texts.back(), last, Join::keeping_holes);
  }
  if (into.texts.size() < std::min<std::size_t>(use.texts.size(), 3)) into.texts.emplace_back();
  for (const auto& [index, text] : llvm::enumerate(use.texts))
    join_into(into.texts[std::min(index, into.texts.size() - 1)], text, Join::keeping_holes);
}

}  // namespace

void Uses::add(Use use) {
  if (!is_relevant(use)) return;
  auto& variants = by_site_[{use.site, use.kind, use.rule}];
  if (llvm::any_of(variants, [&](std::uint32_t index) { return uses_[index].texts == use.texts; })) return;
  // A lone text has no other to be confused with.
  const bool lone = use.kind == Use::sink && use.texts.size() == 1 && use.rule != rules::Rule::shell &&
                    use.rule != rules::Rule::network;
  if (variants.size() >= (lone ? 1 : max_variants)) return merge(uses_[variants.back()], use);
  variants.push_back(uses_.size());
  uses_.push_back(std::move(use));
}

bool Summary::add_contents(llvm::DenseSet<std::size_t>& seen) const {
  const std::size_t before = seen.size();
  const auto add = [&](std::size_t holder, auto content) { seen.insert(llvm::hash_combine(holder, content) >> 1U); };
  const auto add_text = [&](std::size_t holder, const Text& text) {
    for (const Spelling& spelling : text) {
      for (const Piece& piece : spelling) {
        if (piece.is_hole()) add(holder, piece);
      }
    }
  };
  const auto add_value = [&](std::size_t holder, const Value& value) {
    walk(value, [&](const Content& node) {
      add_text(holder, node.text);
      for (const Piece& copy : node.copies) add(holder, copy);
      for (const Path referent : node.referents) add(holder, node_of(referent).symbolic() ? referent : 0);
      for (const Target target : node.targets) add(holder, target.id);
    });
  };
  add_value(0, result);
  add_value(1, thrown);
  for (const auto& [place, value] : effects) add_value(place + 3, value);
  for (const auto& [place, value] : stores) add_value(place + 3, value);
  for (const auto& cell : cells) add_value(2, cell.second);
  for (const Use& use : uses) {
    for (const Text& text : use.texts) add_text(~std::size_t(use.site), text);
  }
  add(3, std::tuple(returns, bool(result), result && result->number));
  return seen.size() > before;
}

std::size_t Summary::size_of_effects() const {
  std::size_t size = size_of(result) + size_of(thrown);
  for (const auto& entry : llvm::concat<const std::pair<Path, Value>>(effects, cells)) size += size_of(entry.second);
  return size;
}

std::size_t Summary::size_of_outputs() const {
  std::size_t size = 0;
  for (const auto& store : stores) size += size_of(store.second);
  for (const Use& use : uses) {
    for (const Text& text : use.texts) size += 1 + text.size();
  }
  return size;
}

bool depends_on_caller(const Piece& piece) {
  if (piece.kind == Piece::token) return (piece.id & max_renamings) < max_renamings;
  return piece.entry == picked_by_caller || (piece.kind == Piece::input && node_of(piece.id).kind == Root::parameter);
}

std::uint32_t new_token(Site site) { return site << 2U; }

std::uint32_t token_in_caller(std::uint32_t token, Site call) {
  const std::uint32_t renamings = token & max_renamings;
  if (renamings == max_renamings) return token;
  const std::uint32_t pair[] = {token, call};
  return (llvm::xxh3_64bits({reinterpret_cast<const std::uint8_t*>(pair), sizeof pair}) << 2U) | (renamings + 1);
}

}  // namespace weir::flow
