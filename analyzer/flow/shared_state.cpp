#include "analyzer/flow/shared_state.hpp"

#include <llvm/ADT/SetVector.h>

#include <set>

#include "analyzer/flow/needed_stores.hpp"
#include "analyzer/flow/substitution.hpp"

namespace weir::flow {
namespace {

/// Objects nested deeper than this in shared state are known only by their fields.
constexpr unsigned max_nested_objects = 3;
/// So is whatever is added to an object that is already this large.
constexpr std::uint32_t max_object_size = 400;
const std::int64_t work_to_settle = getenv("WS") ? atoll(getenv("WS")) : 500'000'000;
constexpr unsigned changes_before_widening = 40;
/// A pointer to more places than this, or to a deeper one, is taken to point to any object.
constexpr std::size_t max_referents = 12, max_referent_depth = 4;

/// An object that is not known, or a pointer to one.
Value unknown_object() { return make_value({.text = unknown_text(), .referents = {world_path}}); }

Value pruned(const Value& value, unsigned objects) {
  if (!value || value->is_document || value->fields.empty()) return value;
  Parts parts = *value;
  const auto is_member = [](const auto& field) { return field.first.kind == Selector::field; };
  if (objects == 0 && std::erase_if(parts.fields, is_member) > 0) add_path(parts.referents, world_path);
  for (auto& field : parts.fields) field.second = pruned(field.second, objects - is_member(field));
  return make_value(std::move(parts));
}

class SharedMemory final : public Memory {
 public:
  using Memory::peek;

  Value peek(Path place) override {
    const PathNode node = node_of(place);
    if (node.kind == Root::world) return unknown_object();
    Value value = root(node.root);
    if (node.kind == Root::field)
      value = join(value, root(extend(world_path, filling_of({Selector::field, node.first}))));
    for (const Selector selector : selectors_of(place)) {
      const bool is_unknown = value && llvm::is_contained(value->referents, world_path);
      value = select(value, selector);
      if (selector.kind == Selector::field) {
        value = join(value, root(root_path(is_unknown ? Root::field : Root::blind, selector.id)));
      } else if (is_unknown) {
        value = join(value, unknown_object());
      }
    }
    return value;
  }

  Value with_few_referents(const Value& value) {
    if (!value || !value->has_referents) return value;
    Parts parts = *value;
    const auto is_deep = [](Path referent) { return node_of(referent).depth > max_referent_depth; };
    if (parts.referents.size() > max_referents || llvm::any_of(parts.referents, is_deep)) {
      // An object's members are still found by their fields, but plain text would be lost.
      join_into(parts.text, loosen(flatten(pointer_to(parts.referents), [this](Path place) { return peek(place); })));
      parts.referents = {world_path};
    }
    for (auto& field : parts.fields) field.second = with_few_referents(field.second);
    return make_value(std::move(parts));
  }

  Paths reachable(const Paths& /*places*/, Selector /*field*/) override { return {world_path}; }

  void write(Path place, const Value& value) {
    const PathNode node = node_of(place);
    if (!value) return;
    if (node.kind == Root::world) {
      for (const auto& [selector, field] : value->fields) write(extend(place, selector), field);
      return;
    }
    const auto selectors = selectors_of(place);
    add(node.root, selectors, value);
    if (node.kind == Root::field) add(root_path(Root::blind, node.first), selectors, value);
    // A pointer whose target is not known may point to any object on the way, or inside the value.
    for (const auto& [index, selector] : llvm::enumerate(selectors)) {
      if (selector.kind == Selector::field)
        add(root_path(Root::field, selector.id), llvm::ArrayRef(selectors).drop_front(index + 1), value);
    }
    walk(value, [&](const Content& inner) {
      for (const auto& [selector, field] : inner.fields) {
        if (selector.kind == Selector::field) add(root_path(Root::field, selector.id), {}, field);
      }
    });
  }

  /// The store being applied, which is applied again when something that it read changes.
  std::optional<std::size_t> reader;
  std::set<std::size_t> pending;
  bool guessing = false;

 private:
  bool guesses_targets() const override { return guessing; }

  Value root(Path path) {
    if (reader) readers_[path].insert(*reader);
    return roots_.lookup(path);
  }

  void add(Path root, llvm::ArrayRef<Selector> selectors, const Value& value) {
    Value& held = roots_[root];
    const unsigned objects = max_nested_objects - (node_of(root).kind >= Root::field);
    const bool is_large = held && held->size > max_object_size;
    const Value joined = join(held, pruned(update(nullptr, selectors, value, /*weak=*/true), is_large ? 0 : objects));
    if (joined == held) return;
    held = joined;
    // A value that keeps changing its shape is read again only when it holds something new.
    auto& [changes, contents] = growth_[root];
    if (++changes > changes_before_widening && !Summary{.result = joined}.add_contents(contents)) return;
    pending.insert(readers_[root].begin(), readers_[root].end());
  }

  llvm::DenseMap<Path, Value> roots_;
  /// By root: how often it has changed, and the holes and pointers that it has held.
  llvm::DenseMap<Path, std::pair<unsigned, llvm::DenseSet<std::size_t>>> growth_;
  llvm::DenseMap<Path, llvm::SmallSetVector<std::size_t, 4>> readers_;
};

class Settling final : public Substitution {
 public:
  Settling(SharedMemory& memory, const Program& program) : Substitution(memory), program_(program) {}

 private:
  std::optional<Paths> root(Path root) override { return Paths{node_of(root).shared() ? root : world_path}; }

  std::optional<Hop> crossing(const Piece& input) override {
    // Its position is that of the next hop, where the value is first used.
    return Hop{TraceStep::Kind::shared, 0, program_.name_of(input.id)};
  }

  void pick(Piece& /*hole*/) override {}

  const Program& program_;
};

std::vector<Use> settle_by_object(const Program& program, const Stores& stores, const std::vector<Use>& uses) {
  SharedMemory memory;
  const std::vector<std::pair<Path, Value>> list = needed_stores(stores, uses);
  // A pointer has no known target only once every store has been applied.
  for (const bool guessing : {false, true}) {
    memory.guessing = guessing;
    for (std::size_t index = 0; index < list.size(); ++index) memory.pending.insert(index);
    for (std::size_t next = 0; !memory.pending.empty(); ++next) {
      auto found = memory.pending.lower_bound(next);
      next = memory.pending.extract(found == memory.pending.end() ? memory.pending.begin() : found).value();
      memory.reader = next;
      Settling settling(memory, program);
      const Value value = memory.with_few_referents(settling.value(list[next].second));
      for (const Path place : settling.places(list[next].first)) memory.write(place, value);
    }
  }
  memory.reader.reset();
  Settling settling(memory, program);
  std::vector<Use> settled;
  settled.reserve(uses.size());
  for (const Use& use : uses) settled.push_back(settling.use(use));
  return settled;
}

}  // namespace

SharedState::SharedState(const Program& program, const Stores& stores, Detail detail)
    : program_(program),
      stores_(stores),
      graph_(program, stores),
      budget_(detail == Detail::full ? work_to_settle : -1) {}

std::vector<Use> SharedState::settle(std::vector<Use> uses) {
  if (uses.empty()) return uses;
  try {
    const Budget budget(budget_);
    if (!is_widened()) return settle_by_object(program_, stores_, uses);
  } catch (const OverBudget&) {
    budget_ = -1;
  }
  for (Use& use : uses) use = graph_.resolve(std::move(use));
  return uses;
}

}  // namespace weir::flow
