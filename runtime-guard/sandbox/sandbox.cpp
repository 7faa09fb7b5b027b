#include "weir/sandbox.hpp"

#include <fcntl.h>

#include "runtime-guard/sandbox/runner.hpp"

namespace weir {

Sandbox::Sandbox(const SandboxPolicy& policy) : runner_(std::make_shared<sandbox::Runner>(policy)) {
  // Whatever is wrong, the first task will be refused for it.
  static_cast<void>(sandbox::as_result([&] { runner_->supply().refill(); }));
}

Result<void> Sandbox::prepare() const {
  return sandbox::as_result([&] { runner_->supply().wait_until_full(); });
}

Result<SandboxResult> Sandbox::run(const SandboxTask& task) const {
  return sandbox::as_result([&] {
    sandbox::Job job{.request = {.arguments = task.command,
                                 .environment = task.environment,
                                 .wall_time = runner_->limits().wall_time},
                     .input = task.input,
                     .input_descriptor = task.input_descriptor,
                     .folder = sandbox::open_if_named("in", task.in, O_DIRECTORY),
                     .program = sandbox::open_if_named("host_program", task.host_program, 0),
                     .output_bytes = runner_->limits().output_bytes};
    return runner_->run(std::move(job), nullptr);
  });
}

}  // namespace weir
