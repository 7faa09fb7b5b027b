#include "analyzer/flow/shared_state.hpp"

#include "analyzer/flow/needed_stores.hpp"
#include "analyzer/flow/substitution.hpp"

namespace weir::flow {
namespace {

const std::int64_t work_to_settle = getenv("WS") ? atoll(getenv("WS")) : 500'000'000;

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

std::vector<Use> settle_by_object(const Program& program, const Stores& stores, const std::vector<Use>& uses,
                                  SourcePools& pools) {
  SharedMemory memory(pools);
  const StoreList list = needed_stores(split_objects(stores), uses);
  // A pointer has no known target only once every store has been applied.
  for (const bool guessing : {false, true}) {
    memory.guessing = guessing;
    for (std::size_t index = 0; index < list.size(); ++index) memory.pending.insert(index);
    for (std::size_t next = 0; !memory.pending.empty(); ++next) {
      auto found = memory.pending.lower_bound(next);
      next = memory.pending.extract(found == memory.pending.end() ? memory.pending.begin() : found).value();
      memory.reader = next;
      Settling settling(memory, program);
      const Value value = memory.coarsened(settling.value(list[next].second));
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
    if (!is_widened()) return settle_by_object(program_, stores_, uses, pools);
  } catch (const OverBudget&) {
    budget_ = -1;
  }
  for (Use& use : uses) use = graph_.resolve(std::move(use), pools);
  return uses;
}

}  // namespace weir::flow
