// A filled Command, what comes of running it, and the seam through which a Sandbox runs it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "weir/result.hpp"
#include "weir/root.hpp"

namespace weir {

struct Invocation {
  /// The first is the program, as it was declared.
  std::vector<std::string> arguments;
  /// All of it, as "NAME=value".
  std::vector<std::string> environment;
  std::string input;
  /// The working directory, to which path arguments are relative.
  std::optional<Root> root;
  /// Whether the program may change files beneath the root.
  bool writes = false;
  std::chrono::milliseconds timeout{};
  /// For each of stdout and stderr.
  std::size_t max_output_bytes = 0;
};

struct Output {
  enum class Ending : std::uint8_t { exited, signalled, time_limit, output_limit };

  Ending ending = Ending::exited;
  /// The exit status, or 128 plus the signal.
  int status = 0;
  std::string out;
  std::string err;

  bool succeeded() const { return ending == Ending::exited && status == 0; }
};

class Sandbox;

/// A sandbox, as a Command sees it. Only Sandbox can make one, so nothing else lifts the refusal of interpreters.
class Isolation {
 public:
  Result<Output> run(const Invocation& invocation) const { return run_(invocation); }

 private:
  friend class Sandbox;
  explicit Isolation(std::function<Result<Output>(const Invocation&)> run) : run_(std::move(run)) {}

  std::function<Result<Output>(const Invocation&)> run_;
};

}  // namespace weir
