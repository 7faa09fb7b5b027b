#include "weir/sandbox.hpp"

#include <fcntl.h>

#include "runtime-guard/sandbox/runner.hpp"

namespace weir {
namespace {

/// Before the task runs, so that a bad destination does not cost its work.
void prepare_destination(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  errno = error.value();
  if (error || faccessat(AT_FDCWD, folder.c_str(), W_OK | X_OK, AT_EACCESS) < 0) {
    sandbox::refuse_task("out", sandbox::cannot("be written to"));
  }
}

}  // namespace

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
    if (task.out.empty()) return runner_->run(std::move(job), nullptr);
    prepare_destination(task.out);
    return runner_->run(std::move(job), [&](int files, SandboxResult& result) {
      runner_->export_to(files, task.out, runner_->scan_options(), result);
    });
  });
}

ScannerRunner Sandbox::scanner() const {
  return [runner = runner_](const ScannerJob& job) { return runner->run_scanner(job); };
}

}  // namespace weir
