// A fixed program with a fixed argument shape. There is no shell, and a value is exactly one argument or is refused.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "weir/invocation.hpp"
#include "weir/root.hpp"
#include "weir/slot.hpp"

namespace weir {

/// The program, then its arguments: each a constant or a slot.
using Shape = std::vector<std::variant<std::string, Slot>>;

struct CommandOptions {
  /// The working directory, and all that the program can open besides the system's programs and libraries.
  std::optional<Root> root;
  /// Lets the program change files beneath the root.
  bool writes = false;
  /// More files and folders that the program may read and run.
  std::vector<std::string> readable;
  /// The slot that becomes stdin, which is otherwise empty. It comes last in the order of values.
  std::optional<Slot> input;
  /// "NAME=value". Nothing is inherited.
  std::vector<std::string> environment;
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
  /// For each of stdout and stderr.
  std::size_t max_output_bytes = std::size_t{8} << 20U;
  /// At a limit, give the output so far, marked by its `ending`, in place of a refusal.
  bool keep_partial_output = false;
  /// The weaker tier, for kernels without Landlock: path slots are checked, but the program can open any file.
  bool dangerously_unconfined = false;
};

/// Constructors declare, and throw Refused for an unsafe shape. Thread-safe, and cheap to copy.
class Command {
 public:
  explicit Command(Shape shape, CommandOptions options = {});
  /// A template only so that GCC does not take the shape `{"ls"}` for a Root.
  template <class R, std::enable_if_t<std::is_base_of_v<Root, R>, int> = 0>
  Command(const R& root, Shape shape, CommandOptions options = {})
      : Command(std::move(shape), with_root(std::move(options), root)) {}
  /// Runs only in the sandbox, so slots may reach an interpreter. Pass a weir::Sandbox.
  Command(Isolation sandbox, Shape shape, CommandOptions options = {});

  /// Returns when the program has ended, and every process that it started.
  Result<Output> run(Values values = {}) const;
  /// What run() would start, for each command of a pipeline.
  Result<std::vector<Invocation>> fill(Values values) const;

  /// In the order that values fill them. A name that is used twice is one slot.
  const std::vector<Slot>& slots() const;

  /// Declares a pipeline. It has the slots of both, the shortest time-out, and the last status that is not zero.
  Command operator|(const Command& next) const;

 private:
  struct State;
  static CommandOptions with_root(CommandOptions options, const Root& root);
  explicit Command(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

}  // namespace weir
