#include "runtime-guard/sandbox/runner.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <bit>
#include <csignal>

#include "runtime-guard/sandbox/policy.hpp"

namespace weir::sandbox {
namespace {

void check(const Request& request) {
  if (request.arguments.empty() || request.arguments[0].empty()) refuse_task("command", "names no program");
  std::size_t bytes = 0;
  for (const auto& [name, texts] : {std::pair{"command", &request.arguments}, {"environment", &request.environment}}) {
    for (const std::string& text : *texts) {
      if (text.find('\0') != std::string::npos) refuse_task(name, "holds a NUL byte");
      if (text.size() >= 128U << 10U) refuse_task(name, "holds a string of 128 KiB or more. Pass it on stdin");
      bytes += text.size() + 1 + sizeof(char*);
      if (bytes > 2U << 20U) refuse_task(name, "is longer than 2 MiB");
    }
  }
  for (const std::string& entry : request.environment) {
    if (entry.find('=') == std::string::npos || entry[0] == '=')
      refuse_task("environment", "must hold NAME=value entries");
  }
}

int status_for(const Report& report) {
  switch (report.outcome) {
    case SandboxOutcome::exited:
      return WEXITSTATUS(report.status);
    case SandboxOutcome::signalled:
    case SandboxOutcome::violation:
      return 128 + WTERMSIG(report.status);
    case SandboxOutcome::wall_time_limit:
      return 124;
    case SandboxOutcome::not_executable:
      return 126;
    case SandboxOutcome::not_found:
      return 127;
    default:
      return 128 + SIGKILL;
  }
}

}  // namespace

[[noreturn]] void refuse_task(const char* argument, const std::string& reason) {
  throw Refused({argument, "bad-task", reason});
}

Descriptor open_if_named(const char* argument, const std::filesystem::path& path, int flags) {
  if (path.empty()) return {};
  Descriptor opened(open(path.c_str(), O_PATH | O_CLOEXEC | flags));
  if (!opened) refuse_task(argument, cannot("be opened"));
  return opened;
}

Runner::Runner(const SandboxPolicy& policy) : supply_(settings_for(policy), policy.pool) {}

SandboxResult Runner::run(Job job, const Exporter& exporter) {
  check(job.request);
  const auto start = std::chrono::steady_clock::now();
  Remains remains = run_job(supply_, std::move(job));
  const Report& report = remains.report;
  SandboxResult result{
      .outcome = report.outcome,
      .status = status_for(report),
      .out = std::move(remains.out),
      .err = std::move(remains.err),
      .files_discarded = remains.files && !exporter,
      .wall_time = std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now() - start),
      .cpu_time = std::chrono::microseconds(report.cpu_microseconds),
      .memory_enforcer = report.memory_enforcer,
      .landlock_abi = report.landlock_abi,
      .lacked = lacked_by(supply_.settings().tier, report.landlock_abi)};
  if (remains.files && exporter) exporter(remains.files.get(), result);
  return result;
}

}  // namespace weir::sandbox
