#include "analyzer/flow/path.hpp"

#include <algorithm>

namespace weir::flow {
namespace {

constexpr unsigned max_symbolic_depth = 12, max_concrete_depth = 8, max_nested_elements = 5;
/// What a widened path keeps of its start and of its end.
constexpr unsigned kept_prefix = 4, kept_suffix = 7;

struct Table {
  std::vector<PathNode> nodes{1};
  llvm::DenseMap<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, Path> roots, children;
  llvm::DenseMap<std::uint32_t, ir::Name> fillings;
};

Table table;

Path child(Path parent, Selector selector) {
  const auto [entry, added] = table.children.try_emplace({parent, selector.kind, selector.id}, table.nodes.size());
  if (!added) return entry->second;
  PathNode node = table.nodes[parent];
  node.parent = parent;
  node.selector = selector;
  node.spread = false;
  ++node.depth;
  node.weak |= selector.is_weak();
  if (selector.kind == Selector::key) node.key = selector.name();
  if (selector.kind >= Selector::pointee) node.object = entry->second;
  table.nodes.push_back(node);
  return entry->second;
}

/// The start of the path, up to `start` at most, then `anywhere`.
Path anywhere_beneath(Path start) {
  for (Path at = start; table.nodes[at].depth > 0; at = table.nodes[at].parent) {
    const PathNode& node = table.nodes[at];
    if (node.depth > kept_prefix || node.selector.kind == Selector::anywhere) start = node.parent;
  }
  return child(start, {Selector::anywhere});
}

/// Replaces the middle of a path that is too long, keeping it from its last field on.
Path shortened(Path path, Selector selector) {
  llvm::SmallVector<Selector, 8> suffix{selector};
  Path at = path;
  for (; suffix.back().kind != Selector::field; at = table.nodes[at].parent) {
    if (table.nodes[at].depth == 0 || suffix.size() == kept_suffix) return child(path, {Selector::part});
    suffix.push_back(table.nodes[at].selector);
  }
  Path result = anywhere_beneath(at);
  for (const Selector each : llvm::reverse(suffix)) result = child(result, each);
  return result;
}

}  // namespace

Path root_path(Root kind, std::uint32_t first, std::uint32_t second) {
  const auto [entry, added] =
      table.roots.try_emplace({static_cast<std::uint32_t>(kind), first, second}, table.nodes.size());
  const Path path = entry->second;
  if (added) table.nodes.push_back({.object = path, .root = path, .kind = kind, .first = first, .second = second});
  return path;
}

Path extend(Path path, Selector selector) {
  Budget::spend(8);
  const PathNode node = table.nodes[path];
  if (node.kind == Root::world) return selector.kind == Selector::field ? root_path(Root::field, selector.id) : path;
  if (node.depth > 0 && node.selector.kind == Selector::part) return path;
  if (selector.kind == Selector::holder) {
    if (node.depth > 0 && node.selector.kind <= Selector::member && node.selector.id == selector.id) return node.parent;
    // Only for an object behind a pointer is it not yet known what holds it.
    if (node.object != path || node.depth == 0 || node.selector == selector) return path;
  }
  if (!node.symbolic()) {
    // Anything deeper is taken as a part of what is at the limit.
    return child(path, node.depth < max_concrete_depth ? selector : Selector{Selector::part});
  }
  if (selector.kind == Selector::anywhere) return anywhere_beneath(path);

  // A recursive structure shows as a field that repeats, and a recursive walk of a document as a long row of elements.
  unsigned elements = 0, unknown_elements = 0;
  for (Path at = path; table.nodes[at].depth > 0; at = table.nodes[at].parent) {
    const Selector earlier = table.nodes[at].selector;
    if (selector.kind == Selector::field && earlier == selector)
      return child(anywhere_beneath(table.nodes[at].parent), selector);
    if (selector.kind != Selector::field && earlier.kind == Selector::field) break;
    elements += earlier.is_element() || earlier.kind == Selector::member;
    unknown_elements += earlier.kind == Selector::any;
  }
  const bool too_nested = elements >= max_nested_elements || (selector.kind == Selector::any && unknown_elements == 3);
  if (too_nested && selector.kind != Selector::field && selector.kind != Selector::slot)
    return child(path, {Selector::part});
  if (selector.kind == Selector::pointee && node.depth > 2 && node.selector == selector &&
      table.nodes[node.parent].selector == selector &&
      table.nodes[table.nodes[node.parent].parent].selector == selector) {
    return path;
  }
  return node.depth < max_symbolic_depth ? child(path, selector) : shortened(path, selector);
}

Path enclosing_member(Path path) {
  while (table.nodes[path].object != path && table.nodes[path].selector.kind != Selector::field)
    path = table.nodes[path].parent;
  return path;
}

Path last_member(Path path) {
  while (table.nodes[path].depth > 0 && table.nodes[path].selector.kind != Selector::field)
    path = table.nodes[path].parent;
  return path;
}

bool is_behind_pointer(Path path) { return enclosing_member(path) != last_member(path); }

Path name_of(Path path) {
  const PathNode member = table.nodes[last_member(path)];
  return member.depth > 0 ? extend(world_path, member.selector) : member.root;
}

llvm::SmallVector<Path> names_on(Path path) {
  llvm::SmallVector<Path> names;
  for (path = last_member(path); table.nodes[path].depth > 0; path = last_member(table.nodes[path].parent))
    names.push_back(name_of(path));
  if (table.nodes[path].shared() && path != world_path) names.push_back(path);
  return names;
}

Selector filling_of(Selector field) {
  const auto [entry, added] = table.fillings.try_emplace(field.id);
  if (added) entry->second = ir::intern(ir::owner_part(ir::text_of(field.name()).split('@').first).str() + "::");
  return Selector::named(Selector::field, entry->second);
}

Path filling_of(Path field) { return extend(world_path, filling_of({Selector::field, table.nodes[field].first})); }

PathNode node_of(Path path) { return table.nodes[path]; }

void mark_spread(Path path) { table.nodes[path].spread = true; }

llvm::SmallVector<Selector, 4> selectors_of(Path path) {
  llvm::SmallVector<Selector, 4> result;
  for (; path != table.nodes[path].object; path = table.nodes[path].parent)
    result.push_back(table.nodes[path].selector);
  std::ranges::reverse(result);
  return result;
}

bool is_beneath(Path path, Path ancestor) {
  while (table.nodes[path].depth > table.nodes[ancestor].depth) path = table.nodes[path].parent;
  return path == ancestor;
}

void reset_paths() {
  table = Table();
  root_path(Root::world);
}

}  // namespace weir::flow
