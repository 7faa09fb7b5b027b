// Turns the state at a function's exits into its summary.
#include "analyzer/flow/interpreter.hpp"

namespace weir::flow {
namespace {

/// The objects that a function makes beyond this many become shared, which keeps summaries small.
constexpr std::size_t max_cells = 24;
/// Every caller pays for a summary's size, and hands most of it on to its own callers.
constexpr std::size_t max_effects = 1000, max_outputs = 400;

bool depends_on_caller(const Value& value) {
  bool depends = false;
  const auto piece_depends = [](const Piece& piece) { return flow::depends_on_caller(piece); };
  walk(value, [&](const Content& node) {
    depends |= has_piece(node.text, piece_depends) || llvm::any_of(node.copies, piece_depends) ||
               llvm::any_of(node.referents, [](Path referent) { return node_of(referent).kind == Root::parameter; });
  });
  return depends;
}

/// The facts that are about an input, as the caller must state them.
Truth about_inputs(const Truth& truth) {
  Truth result;
  for (std::size_t outcome = 0; outcome < std::size(result.when); ++outcome) {
    for (Fact fact : truth.when[outcome].facts) {
      if (!fact.seen || fact.seen->copies.size() + fact.seen->text.size() != 1 || !fact.seen->has_only_slots())
        continue;
      if (fact.seen->copies.empty() && fact.seen->text[0].size() != 1) continue;
      const Piece& seen = fact.seen->copies.empty() ? fact.seen->text[0][0] : fact.seen->copies[0];
      if (seen.kind != Piece::input || seen.loose || node_of(seen.id).kind != Root::parameter || node_of(seen.id).weak)
        continue;
      fact.place = seen.id;
      result.when[outcome].facts.push_back(std::move(fact));
    }
  }
  return result;
}

/// A throw may leave new text in an argument. That it may also leave the old is not kept, as the call does not return.
Value changes_only(Path path, const Value& value) {
  if (!value) return nullptr;
  Parts parts = *value;
  llvm::erase_if(parts.copies, [&](const Piece& copy) { return copy.id == path; });
  for (auto& [selector, field] : parts.fields) field = changes_only(extend(path, selector), field);
  std::erase_if(parts.fields, [](const auto& field) { return !field.second; });
  Value result = make_value(std::move(parts));
  return result && result->has_holes ? result : nullptr;
}

}  // namespace

/// What a throw leaves, and what a loop that never ends, as a worker's, shows to other threads.
std::optional<State> Interpreter::state_without_return() const {
  std::vector<bool> returns(code_.blocks.size());
  returns[ir::return_block] = true;
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t block = returns.size(); block-- > 0;) {
      if (returns[block] ||
          llvm::none_of(code_.blocks[block].successors, [&](std::uint32_t next) { return returns[next]; }))
        continue;
      returns[block] = grew = true;
    }
  }
  std::optional<State> result;
  for (const auto& [block, state] : llvm::enumerate(entering_)) {
    if (!state || returns[block]) continue;
    if (result) {
      result->join_with(*state, /*widen=*/true);
    } else {
      result = state;
    }
  }
  return result;
}

Summary Interpreter::summarise(const std::optional<State>& returned, const std::optional<State>& thrown) {
  Summary summary{.wanted = wanted_,
                  .written_globals = frame_.written_globals,
                  .waits = frame_.waits,
                  .returns = returned.has_value()};
  frame_.state = returned.value_or(thrown.value_or(State()));
  if (returned && thrown) {
    for (const auto& [object, value] : thrown->objects) {
      const PathNode node = node_of(object);
      const bool is_exception = node.kind == Root::local && node.first == ir::exception_variable;
      const Value extra = is_exception ? value : node.kind == Root::parameter ? changes_only(object, value) : nullptr;
      if (extra) frame_.state.objects[object] = join(frame_.peek(object), extra);
    }
  }
  frame_.forget_equalities();
  summary.result = frame_.peek(frame_.local(ir::result_variable));
  if (summary.result && summary.result->truth) {
    summary.truth = about_inputs(*summary.result->truth);
    Parts parts = *summary.result;
    parts.truth.reset();
    summary.result = make_value(std::move(parts));
  }
  summary.thrown = frame_.peek(frame_.local(ir::exception_variable));
  if (summary.thrown && !summary.thrown->has_holes && !summary.thrown->has_referents) summary.thrown = nullptr;
  for (const auto& [object, value] : frame_.state.objects) {
    if (node_of(object).kind == Root::parameter && !same(value, copy_of(object)))
      summary.effects.emplace_back(object, value);
  }
  llvm::sort(summary.effects, llvm::less_first());
  collect_cells(summary, frame_.state);
  if (!frame_.must_restart && summary.size_of_effects() > max_effects && frame_.detail != Detail::unordered)
    throw OverBudget();
  return summary;
}

void Interpreter::collect_cells(Summary& summary, const State& state) {
  std::vector<Value> values{summary.result, summary.thrown};
  llvm::append_range(values, llvm::make_second_range(summary.effects));
  llvm::SmallDenseSet<Path> seen;
  for (std::size_t next = 0; next < values.size(); ++next) {
    const Value value = values[next];
    if (!value || !value->has_referents) continue;
    walk(value, [&](const Content& node) {
      for (const Path referent : node.referents) {
        const PathNode target = node_of(referent);
        if (target.symbolic() || !seen.insert(target.root).second) continue;
        if (summary.cells.size() >= max_cells) {
          frame_.share(target.root);
          continue;
        }
        values.push_back(summary.cells.emplace_back(target.root, state.objects.lookup(target.root)).second);
      }
    });
  }
}

void Interpreter::collect_outputs(Summary& summary, bool has_caller) {
  Uses uses;
  for (const BlockOutput& output : outputs_) {
    for (const Use& use : output.uses.all()) {
      const auto depends = [](const Text& text) {
        return has_piece(text, [](const Piece& piece) { return flow::depends_on_caller(piece); });
      };
      has_caller&& llvm::any_of(use.texts, depends) ? uses.add(use) : solver_.finish(use);
    }
    for (const auto& [place, value] : output.stores) {
      if (has_caller && depends_on_caller(value)) {
        summary.stores[place] = join(summary.stores[place], value);
      } else {
        solver_.finish(place, value);
      }
    }
  }
  summary.uses = uses.all();
  if (summary.size_of_outputs() > max_outputs) detach_outputs(summary);
  if (summary.size_of_outputs() > max_outputs && frame_.detail != Detail::unordered) throw OverBudget();
}

/// Callers store each input in a shared place of its own, from which the uses and stores read it.
/// That loses only which inputs came together in one call.
void Interpreter::detach_outputs(Summary& summary) {
  Stores inputs;
  const auto passed = [&](Path input, bool as_pointer) {
    const Path place = root_path(Root::object, (2 * function_) + as_pointer, input);
    inputs[place] = as_pointer ? pointer_to({input}) : copy_of(input);
    return place;
  };
  const auto detach_hole = [&](Piece& hole) {
    if (hole.kind == Piece::input && node_of(hole.id).kind == Root::parameter) hole.id = passed(hole.id, false);
  };
  const auto detach = [&](const auto& self, const Value& value) -> Value {
    if (!value || !(value->has_holes || value->has_referents)) return value;
    Parts parts = *value;
    for_each_hole(parts.text, detach_hole);
    llvm::for_each(parts.copies, detach_hole);
    llvm::erase_if(parts.referents, [&](Path referent) {
      if (node_of(referent).kind != Root::parameter) return false;
      parts.copies.push_back({.kind = Piece::input, .id = passed(referent, true)});
      return true;
    });
    for (auto& field : parts.fields) field.second = self(self, field.second);
    return make_value(std::move(parts));
  };
  for (const auto& [place, value] : summary.stores) {
    node_of(place).kind == Root::world ? void(inputs[place] = value) : solver_.finish(place, detach(detach, value));
  }
  // A made-up file name, or a key that a caller chose, means nothing until the caller is known.
  std::erase_if(summary.uses, [&](Use& use) {
    const auto needs_caller = [](const Text& text) {
      return has_piece(
          text, [](const Piece& piece) { return piece.kind == Piece::token || piece.entry == picked_by_caller; });
    };
    if (llvm::any_of(use.texts, needs_caller) && frame_.detail != Detail::unordered) return false;
    for (Text& text : use.texts) for_each_hole(text, detach_hole);
    solver_.finish(std::move(use));
    return true;
  });
  summary.stores = std::move(inputs);
}

void Interpreter::call_from_outside(const Summary& summary) {
  frame_.site = solver_.program.site_of(function_);
  do {
    frame_.must_restart = false;
    frame_.state = State();
    outputs_.assign(1, {});
    output_ = outputs_.data();
    frame_.stores = &output_->stores;
    // A callback may be handed any shared object. A function that nothing uses works on one, its first parameter.
    const bool is_callback = solver_.wiring.is_referenced(function_) || !code_.overrides.empty();
    scratch_count_ = 0;
    std::vector<Paths> parameters;
    parameters.reserve(code_.parameter_count);
    for (std::uint32_t index = 0; index < code_.parameter_count; ++index) {
      parameters.push_back({index == 0 || is_callback ? world_path : scratch(unknown_value())});
    }
    frame_.escape(apply(function_, summary, parameters, false));
  } while (frame_.must_restart);
  Summary nothing;
  collect_outputs(nothing, /*has_caller=*/false);
}

}  // namespace weir::flow
