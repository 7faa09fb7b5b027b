#include "weir/command.hpp"

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "runtime-guard/mappers/filling.hpp"
#include "runtime-guard/mappers/processes.hpp"
#include "runtime-guard/mappers/shape.hpp"

namespace weir {
namespace {

struct Stage {
  Shape shape;
  CommandOptions options;
  std::optional<Isolation> sandbox;
  /// Outside a sandbox: the file to run, and its confinement.
  std::string program;
  Descriptor ruleset;
};

std::string find_program(const std::string& name) {
  const auto runs = [](const std::string& path) {
    std::error_code ignored;
    return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path, ignored);
  };
  if (name.find('/') != std::string::npos) {
    if (runs(name)) return std::filesystem::absolute(name);
  } else {
    const char* search = std::getenv("PATH");
    for (const auto folder : std::views::split(std::string_view(search ? search : "/usr/bin:/bin"), ':')) {
      const std::string path = std::string(folder.begin(), folder.end()) + "/" + name;
      if (!folder.empty() && path[0] == '/' && runs(path)) return path;
    }
  }
  refuse_declaration("", "not-found", "there is no program '" + name + "'");
}

void check_on_host(const Stage& stage, bool fed) {
  check_runs_no_code(stage.program, stage.shape, stage.options, fed);
  // A link may hide an interpreter. BusyBox is the exception: it acts as the name that it was given.
  const std::filesystem::path real = std::filesystem::canonical(stage.program);
  if (real.filename() != "busybox") check_runs_no_code(real, stage.shape, stage.options, fed);
  const std::optional<Root>& root = stage.options.root;
  if (!root || root->options().read_only) return;
  if (real.native().starts_with(root->directory() + "/") || stage.program.starts_with(root->directory() + "/")) {
    refuse_declaration("", "runs-code", "the program lies in a root that the model can write");
  }
}

/// A sandbox takes one program at a time, so output is held between them.
Result<Output> run_in_turn(const std::vector<std::shared_ptr<const Stage>>& stages, std::vector<Invocation>& calls) {
  Output whole;
  const auto start = std::chrono::steady_clock::now();
  const auto timeout = std::ranges::min_element(calls, {}, &Invocation::timeout)->timeout;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const Stage& stage = *stages[i];
    if (i > 0) calls[i].input = std::move(whole.out);
    const auto spent = std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    calls[i].timeout = std::max(timeout - spent, std::chrono::milliseconds(1));
    const Launch launch{calls[i], stage.program, stage.ruleset.get()};
    Result<Output> part = stage.sandbox ? stage.sandbox->run(calls[i]) : run_processes({&launch, 1});
    if (!part) return part;
    whole.out = std::move(part->out);
    whole.err += part->err;
    if (part->succeeded()) continue;
    whole.status = part->status;
    whole.ending = part->ending;
    if (whole.ending == Output::Ending::time_limit || whole.ending == Output::Ending::output_limit) break;
  }
  return whole;
}

}  // namespace

struct Command::State {
  std::vector<std::shared_ptr<const Stage>> stages;
  std::vector<Slot> slots;

  State(Shape shape, CommandOptions options, std::optional<Isolation> sandbox) {
    check_shape(shape, options);
    for (const auto& element : shape) {
      if (const Slot* slot = std::get_if<Slot>(&element)) add_slot(slots, *slot);
    }
    if (options.input) add_slot(slots, *options.input);
    const auto stage = std::make_shared<Stage>(Stage{std::move(shape), std::move(options), std::move(sandbox)});
    stages.push_back(stage);
    if (stage->sandbox) return;

    if (access("/proc/thread-self/children", R_OK) != 0) {
      refuse_declaration("", "kernel", "ending a process tree needs /proc mounted, and CONFIG_PROC_CHILDREN");
    }
    stage->program = find_program(std::get<std::string>(stage->shape[0]));
    check_on_host(*stage, stage->options.input && stage->options.input->takes_text());
    const bool may_name_files = stage->options.root || std::ranges::any_of(slots, &Slot::takes_text);
    if (may_name_files && !stage->options.dangerously_unconfined) {
      stage->ruleset = confinement_for(stage->program, stage->options);
    }
  }
};

Command::Command(Shape shape, CommandOptions options)
    : state_(std::make_shared<State>(std::move(shape), std::move(options), std::nullopt)) {}

CommandOptions Command::with_root(CommandOptions options, const Root& root) {
  options.root = root;
  return options;
}

Command::Command(Isolation sandbox, Shape shape, CommandOptions options)
    : state_(std::make_shared<State>(std::move(shape), std::move(options), std::move(sandbox))) {}

const std::vector<Slot>& Command::slots() const { return state_->slots; }

Command Command::operator|(const Command& next) const {
  auto joined = std::make_shared<State>(*state_);
  for (const Slot& slot : next.slots()) add_slot(joined->slots, slot);
  for (const auto& stage : next.state_->stages) {
    if (stage->options.input) refuse_declaration(stage->options.input->name, "declaration", "stdin is the pipe");
    if (stage->sandbox) {
      joined->stages.push_back(stage);
      continue;
    }
    check_on_host(*stage, true);
    // Even a command without slots now reads model text, which may name files.
    Stage fed{stage->shape, stage->options, std::nullopt, stage->program};
    if (!fed.options.dangerously_unconfined) fed.ruleset = confinement_for(fed.program, fed.options);
    joined->stages.push_back(std::make_shared<Stage>(std::move(fed)));
  }
  return Command(std::move(joined));
}

Result<std::vector<Invocation>> Command::fill(Values values) const {
  const Result<std::vector<Untrusted>> filled = fill_slots(slots(), std::move(values));
  if (!filled) return filled.refusal();
  const auto value_of = [&](const Slot& slot) -> const Untrusted& {
    return (*filled)[std::ranges::find(slots(), slot.name, &Slot::name) - slots().begin()];
  };
  std::vector<Invocation> calls;
  for (const auto& stage : state_->stages) {
    const CommandOptions& options = stage->options;
    Invocation call{.environment = options.environment,
                    .input = options.input ? spelled(value_of(*options.input)) : "",
                    .root = options.root,
                    .writes = options.writes,
                    .timeout = options.timeout,
                    .max_output_bytes = options.max_output_bytes};
    for (const auto& element : stage->shape) {
      const Slot* slot = std::get_if<Slot>(&element);
      if (!slot) {
        call.arguments.push_back(std::get<std::string>(element));
      } else if (const Result<void> added = add_arguments(*slot, value_of(*slot), options, call.arguments); !added) {
        return added.refusal();
      }
    }
    calls.push_back(std::move(call));
  }
  return calls;
}

Result<Output> Command::run(Values values) const {
  Result<std::vector<Invocation>> calls = fill(std::move(values));
  if (!calls) return calls.refusal();
  const auto& stages = state_->stages;
  std::vector<Launch> launches;
  for (std::size_t i = 0; i < stages.size() && !stages[i]->sandbox; ++i) {
    launches.push_back({(*calls)[i], stages[i]->program, stages[i]->ruleset.get()});
  }
  Result<Output> output = launches.size() == stages.size() ? run_processes(launches) : run_in_turn(stages, *calls);
  if (!output || stages.back()->options.keep_partial_output) return output;
  if (output->ending == Output::Ending::time_limit) return Refusal{"", "time-limit", "the program ran out of time"};
  if (output->ending == Output::Ending::output_limit) {
    return Refusal{"", "output-limit", "the program wrote too much; ask for less"};
  }
  return output;
}

}  // namespace weir
