#include "analyzer/flow/shared_state.hpp"

#include "analyzer/flow/substitution.hpp"

namespace weir::flow {
namespace {

constexpr std::int64_t work_to_settle = 3'000'000'000;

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

}  // namespace

SharedState::SharedState(const Program& program, const Stores& stores, Detail detail)
    : program_(program),
      stores_(split_objects(stores)),
      needed_(stores_),
      memory_(stores_, pools),
      graph_(program, stores),
      budget_(detail == Detail::full ? work_to_settle : -1) {}

void SharedState::apply(const std::vector<std::size_t>& stores) {
  // A pointer has no known target only once every store has been applied.
  for (const bool guessing : {false, true}) {
    memory_.guessing = guessing;
    memory_.pending.insert(stores.begin(), stores.end());
    for (std::size_t next = 0; !memory_.pending.empty(); ++next) {
      const auto found = memory_.pending.lower_bound(next);
      next = memory_.pending.extract(found == memory_.pending.end() ? memory_.pending.begin() : found).value();
      memory_.reader = next;
      Settling settling(memory_, program_);
      const Value value = memory_.coarsened(settling.value(stores_[next].second));
      for (const Path place : settling.places(stores_[next].first)) memory_.write(place, value);
    }
  }
  memory_.reader.reset();
}

std::vector<Use> SharedState::settle(const std::vector<Use>& uses) {
  std::vector<Use> settled;
  if (uses.empty()) return settled;
  if (!is_widened()) {
    try {
      const Budget budget(budget_);
      apply(needed_.add(uses));
      Settling settling(memory_, program_);
      for (const Use& use : uses) settled.push_back(settling.use(use));
      return settled;
    } catch (const OverBudget&) {
      settled.clear();
    }
  }
  for (const Use& use : uses) settled.push_back(graph_.resolve(use, pools));
  return settled;
}

}  // namespace weir::flow
