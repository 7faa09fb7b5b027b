#include "analyzer/flow/field_graph.hpp"

#include <llvm/ADT/SetVector.h>

#include <deque>

namespace weir::flow {
namespace {

/// The nearest sources and constants that one input is given.
constexpr std::size_t max_sources = 64, max_constants = 4, max_constant_search = 200;

/// Each name has three nodes in a row: what it holds or points to; that and its members; and what is written through
/// it.
constexpr std::uint32_t with_members = 1, written_through = 2, nodes_per_name = 3;

}  // namespace

FieldGraph::FieldGraph(const Program& program, const Stores& stores) : program_(program) {
  for (const auto& [place, value] : stores) {
    const Node holder = node(name_of(place));
    add_value(holder, holder + (is_behind_pointer(place) ? written_through : 0), value);
    for (Path member = last_member(place); node_of(member).depth > 0 && !is_behind_pointer(node_of(member).parent);) {
      const Node inner = node(name_of(member));
      member = last_member(node_of(member).parent);
      connect(inner + with_members, node(name_of(member)) + with_members, {}, false);
    }
  }
  spread_witnesses();
}

FieldGraph::Node FieldGraph::node(Path name) {
  const auto [entry, added] = nodes_.try_emplace(name, vertices_.size());
  const Node first = entry->second;
  if (!added) return first;
  vertices_.resize(first + nodes_per_name);
  connect(first + written_through, first);
  connect(first, first + with_members);
  if (node_of(name).kind == Root::field) connect(node(filling_of(name)), first, {}, false);
  return first;
}

void FieldGraph::connect(Node from, Node to, Piece via, bool exact) {
  if (from == to ||
      !known_edges_.insert({from, to, llvm::hash_combine(via.cleared, via.entry, via.argument, exact)}).second)
    return;
  vertices_[from].out.push_back(edges_.size());
  vertices_[to].in.push_back(edges_.size());
  edges_.push_back({from, to, via, exact});
}

/// A place inherits the text of what holds it.
void FieldGraph::connect_input(const Piece& input, Node to, bool as_text, bool exact) {
  for (const auto& [index, name] : llvm::enumerate(names_on(input.id)))
    connect(node(name) + (as_text && index == 0 ? with_members : 0), to, input, exact && index == 0 && !input.loose);
}

void FieldGraph::add_value(Node holder, Node target, const Value& value) {
  if (!value) return;
  for (Spelling spelling : value->text) {
    for (Piece& piece : spelling) {
      if (piece.kind == Piece::source) vertices_[target].sources.push_back(piece);
      if (piece.kind == Piece::input) connect_input(piece, target, /*as_text=*/true, spelling.size() == 1);
      if (piece.kind >= Piece::source) piece = {};
    }
    if (spelling != Spelling{Piece()}) join_into(vertices_[target].constants, {spelling});
  }
  const auto alias = [&](const Piece& other) {
    connect_input(other, target, /*as_text=*/false, /*exact=*/true);
    for (const auto names = names_on(other.id); const Path name : llvm::ArrayRef(names).take_front()) {
      const Node first = node(name);
      connect(first + with_members, holder + with_members, other, false);
      connect(holder + written_through, first + written_through, {.kind = Piece::input, .id = other.id});
    }
  };
  llvm::for_each(value->copies, alias);
  for (const Path referent : value->referents) alias({.kind = Piece::input, .id = referent});
  for (const auto& [selector, field] : value->fields) {
    if (selector.kind != Selector::field) {
      add_value(holder, target, field);
      continue;
    }
    const Node member = node(extend(world_path, selector));
    connect(member + with_members, holder + with_members, {}, false);
    add_value(member, member, field);
  }
}

Piece FieldGraph::crossed(Piece hole, const Piece& via) const {
  if (via.kind != Piece::input) return hole;
  hole.trace = then(hole.trace, {TraceStep::Kind::shared, 0, program_.name_of(via.id)});
  return continued(hole, via);
}

void FieldGraph::spread_witnesses() {
  std::deque<std::pair<Node, Piece>> pending;
  const auto is_news = [&](Node to, rules::RuleSet cleared) {
    return llvm::none_of(vertices_[to].witnesses, [&](const Piece& known) { return (known.cleared & ~cleared) == 0; });
  };
  const auto reach = [&](Node to, const Piece& hole) {
    pending.emplace_back(to, vertices_[to].witnesses.emplace_back(hole));
  };
  for (Node each = 0; each < vertices_.size(); ++each) {
    for (const Piece& source : vertices_[each].sources) {
      if (is_news(each, source.cleared)) reach(each, source);
    }
  }
  for (; !pending.empty(); pending.pop_front()) {
    const auto [from, hole] = pending.front();
    for (const std::uint32_t index : vertices_[from].out) {
      const Edge& edge = edges_[index];
      if (is_news(edge.to, hole.cleared | edge.via.cleared)) reach(edge.to, crossed(hole, edge.via));
    }
  }
}

llvm::SmallVector<FieldGraph::Node> FieldGraph::nodes_read(Path place) const {
  llvm::SmallVector<Node> nodes;
  for (const auto& [index, name] : llvm::enumerate(names_on(place))) {
    if (const auto found = nodes_.find(name); found != nodes_.end()) {
      nodes.push_back(found->second + (index == 0 ? with_members : 0));
    } else if (node_of(name).kind == Root::field) {
      const auto filling = nodes_.find(filling_of(name));
      if (filling != nodes_.end()) nodes.push_back(filling->second);
    }
  }
  return nodes;
}

bool FieldGraph::may_be_untrusted(const Text& text) const {
  const auto is_untrusted = [&](Node each) { return !vertices_[each].witnesses.empty(); };
  return has_piece(text, [&](const Piece& piece) {
    return piece.kind == Piece::source ||
           (piece.kind == Piece::input && llvm::any_of(nodes_read(piece.id), is_untrusted));
  });
}

/// Searches backwards, as far as the last key that picks the text out, since what lies beyond gives the same finding.
std::vector<Piece> FieldGraph::sources_of(llvm::ArrayRef<Node> starts) const {
  struct Visit {
    Node node = 0;
    rules::RuleSet cleared = 0;
    /// The way back to the start.
    const Edge* edge = nullptr;
    std::size_t next = 0;
  };
  std::vector<Visit> visits;
  for (const Node start : starts) visits.push_back({start});
  llvm::DenseSet<std::pair<Node, std::uint32_t>> seen;
  llvm::DenseSet<std::tuple<std::uint32_t, Site, ir::Name, int>> identities;
  std::vector<Piece> sources;
  const auto found = [&](Piece hole, std::size_t at) {
    const auto identity =
        std::tuple(hole.entry ? 0 : hole.id, hole.entry, hole.argument, hole.cleared | visits[at].cleared);
    if (sources.size() == max_sources || !identities.insert(identity).second) return;
    for (; visits[at].edge; at = visits[at].next) hole = crossed(hole, visits[at].edge->via);
    sources.push_back(hole);
  };
  for (std::size_t at = 0; at < visits.size() && sources.size() < max_sources; ++at) {
    const Vertex& vertex = vertices_[visits[at].node];
    for (const Piece& source : vertex.sources) found(source, at);
    for (const std::uint32_t index : vertex.in) {
      const Edge& edge = edges_[index];
      const rules::RuleSet cleared = visits[at].cleared | edge.via.cleared;
      if (edge.via.argument != ir::Name()) {
        for (const Piece& witness : vertices_[edge.from].witnesses) found(crossed(witness, edge.via), at);
      } else if (!vertices_[edge.from].witnesses.empty() && seen.insert({edge.from, cleared}).second) {
        visits.push_back({edge.from, cleared, &edge, at});
      }
    }
  }
  return sources;
}

Text FieldGraph::constants_of(llvm::ArrayRef<Node> starts) const {
  Text text;
  llvm::SetVector<Node> visits(starts.begin(), starts.end());
  for (std::size_t at = 0; at < std::min(visits.size(), max_constant_search) && text.size() < max_constants; ++at) {
    join_into(text, vertices_[visits[at]].constants);
    for (const std::uint32_t index : vertices_[visits[at]].in) {
      if (edges_[index].exact) visits.insert(edges_[index].from);
    }
  }
  return text.empty() ? unknown_text() : text;
}

Use FieldGraph::resolve(Use use, SourcePools& pools) {
  for (Text& text : use.texts) {
    text = replace_pieces(text, Join::keeping_holes, [&](const Piece& input) -> Text {
      if (input.kind != Piece::input) return {{input}};
      const llvm::SmallVector<Node> starts = nodes_read(input.id);
      const auto [known, added] = texts_.try_emplace(starts);
      if (added) {
        known->second = constants_of(llvm::ArrayRef(starts).take_front());
        const std::vector<Piece> sources = sources_of(starts);
        Piece pool = pools.make();
        for (const Piece& source : sources) pools.add(pool, source);
        pool.loose = true;
        if (!sources.empty()) known->second.push_back({pool, Piece()});
      }
      Text actual = input.loose ? loosen(known->second) : known->second;
      for_each_hole(actual, [&](Piece& hole) { hole = crossed(hole, input); });
      return actual;
    });
  }
  return use;
}

}  // namespace weir::flow
