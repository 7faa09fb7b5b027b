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

void append(std::vector<ScanFinding>& all, const std::vector<ScanFinding>& more) {
  all.insert(all.end(), more.begin(), more.end());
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

Runner::Runner(const SandboxPolicy& policy)
    : supply_(settings_for(policy), policy.pool),
      scan_options_(policy.scan),
      network_{policy.allowed_origins, policy.allowed_addresses} {}

SandboxResult Runner::run(Job job, const Exporter& exporter) {
  check(job.request);
  if (supply_.settings().proxy) job.network = &network_;
  const auto start = std::chrono::steady_clock::now();
  Remains remains = run_job(supply_, std::move(job));
  const Report& report = remains.report;
  SandboxResult result{
      .outcome = report.outcome,
      .status = status_for(report),
      .out = std::move(remains.out),
      .err = std::move(remains.err),
      .refused_connections = std::move(remains.refused_connections),
      .files_discarded = remains.files && !exporter,
      .wall_time = std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now() - start),
      .cpu_time = std::chrono::microseconds(report.cpu_microseconds),
      .memory_enforcer = report.memory_enforcer,
      .landlock_abi = report.landlock_abi,
      .lacked = lacked_by(supply_.settings().tier, report.landlock_abi)};
  if (!result.out.empty()) append(result.held_back, filter_text(result.out, "stdout", scan_options_));
  if (!result.err.empty()) append(result.held_back, filter_text(result.err, "stderr", scan_options_));
  if (remains.files && exporter) exporter(remains.files.get(), result);
  return result;
}

void Runner::export_to(int files, const std::filesystem::path& folder, const ScanOptions& options,
                       SandboxResult& result) {
  // Holes and hard links take no room in the sandbox, and would outside.
  ScanOptions bounded = options;
  bounded.max_total_bytes = std::min(options.max_total_bytes, limits().disk_bytes);
  const ScannerRunner scanner = [this](const ScannerJob& job) { return run_scanner(job); };
  ScanReport report = export_scanned(files, folder, scanner, bounded).value();
  result.exported = std::move(report.passed);
  append(result.held_back, report.findings);
}

Supply& Runner::scanner_supply(std::uint64_t memory_bytes) {
  // The scanner gets this Sandbox's tier, and none of its folders, network or limits.
  Settings settings = supply_.settings();
  settings.limits = {.cpu_time = std::chrono::hours(1), .memory_bytes = std::bit_ceil(memory_bytes)};
  settings.proxy = false;
  settings.read_only.clear();
  const std::scoped_lock lock(mutex_);
  return scanners_.try_emplace(settings.limits.memory_bytes, settings, 0).first->second;
}

Result<std::string> Runner::run_scanner(const ScannerJob& job) {
  return as_result([&] {
    return run_job(scanner_supply(job.memory_bytes), {.request = {.arguments = {job.program}, .wall_time = job.timeout},
                                                      .input = job.input,
                                                      .program = open_if_named("program", find_helper(job.program), 0),
                                                      .output_bytes = job.output_bytes})
        .out;
  });
}

}  // namespace weir::sandbox
