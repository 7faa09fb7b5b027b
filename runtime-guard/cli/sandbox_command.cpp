#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "runtime-guard/cli/commands.hpp"
#include "runtime-guard/mappers/writing.hpp"
#include "runtime-guard/sandbox/failure.hpp"
#include "weir/sandbox.hpp"

namespace weir::cli {
namespace {

void print(int stream, std::string_view text) {
  errno = write_all(stream, text);
  if (errno != 0) throw sandbox::Failure(sandbox::cannot("write the task's output"));
}

void note(const std::string& text) { print(STDERR_FILENO, "weir-guard: " + text + "\n"); }

const char* option_for(SandboxOutcome outcome) {
  switch (outcome) {
    case SandboxOutcome::wall_time_limit:
      return "--timeout";
    case SandboxOutcome::cpu_limit:
      return "--cpu";
    case SandboxOutcome::memory_limit:
      return "--memory";
    case SandboxOutcome::process_limit:
      return "--processes";
    case SandboxOutcome::file_size_limit:
      return "--file-size";
    case SandboxOutcome::file_count_limit:
      return "--files";
    case SandboxOutcome::disk_limit:
      return "--disk";
    case SandboxOutcome::output_limit:
      return "--max-output";
    default:
      return nullptr;
  }
}

void explain(const SandboxResult& result) {
  const std::string outcome(name_of(result.outcome));
  if (const char* option = option_for(result.outcome)) {
    note(outcome + ": the task broke this limit, which " + option + " sets");
  } else if (result.outcome == SandboxOutcome::not_found) {
    note(outcome + ": the sandbox has no such program. It sees the system's programs, /in and any --read-only path");
  } else if (result.outcome == SandboxOutcome::not_executable) {
    note(outcome + ": the program lacks the execute bit, a #! line or a format that this kernel runs");
  } else if (result.outcome == SandboxOutcome::violation) {
    note(outcome + ": the task made a system call of another architecture");
  }
  for (const std::string& refusal : result.refused_connections) note("the proxy refused " + refusal);
  for (const ScanFinding& finding : result.held_back) note("held back " + to_string(finding));
  if (result.files_discarded) note("the files in /out were discarded. Keep them with --out DIR");
  if (result.lacked.empty()) return;
  std::string lacked = "this tier lacks:";
  for (const std::string& protection : result.lacked) lacked.append(" ").append(protection);
  note(lacked);
}

/// A closed stream's number would go to the next descriptor that is opened, and the task's output with it.
void fill_closed_streams() {
  for (int stream = 0; stream < 3; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) sandbox::must(open("/dev/null", O_RDWR), "open /dev/null");
  }
}

/// A host's init does that. A container's first process may not.
bool orphans_are_reaped() {
  constexpr ino_t first_pid_namespace = 0xEFFFFFFC;
  struct stat own{};
  return stat("/proc/self/ns/pid", &own) == 0 && own.st_ino == first_pid_namespace;
}

/// Reading a terminal from the background would stop this process.
bool may_read_stdin() {
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return foreground < 0 || foreground == getpgrp();
}

}  // namespace

int sandbox_command(std::span<char*> arguments) {
  SandboxPolicy policy;
  SandboxLimits& limits = policy.limits;
  SandboxTask task;
  using Text = const std::string&;
  const std::vector<Option> options = {
      {"in", "DIR", "Show this folder, read-only, at /in", [&](Text path) { task.in = path; }},
      {"out", "DIR", "Receive the files in /out that pass the scan", [&](Text path) { task.out = path; }},
      {"timeout", "SECONDS", "Wall time (60)", [&](Text time) { limits.wall_time = parse_seconds(time); }},
      {"cpu", "SECONDS", "CPU time (twice the wall time)", [&](Text time) { limits.cpu_time = parse_seconds(time); }},
      {"memory", "SIZE", "Memory, files included (1G)", [&](Text size) { limits.memory_bytes = parse_size(size); }},
      {"processes", "N", "Processes and threads (256)", [&](Text count) { limits.processes = parse_count(count); }},
      {"file-size", "SIZE", "The largest file (256M)", [&](Text size) { limits.file_bytes = parse_size(size); }},
      {"files", "N", "Files and folders (50000)", [&](Text count) { limits.files = parse_count(count); }},
      {"disk", "SIZE", "All files together (512M)", [&](Text size) { limits.disk_bytes = parse_size(size); }},
      {"max-output", "SIZE", "Stdout and stderr (16M)", [&](Text size) { limits.output_bytes = parse_size(size); }},
      {"env", "NAME=VALUE", "Set a variable; none is inherited",
       [&](Text entry) { task.environment.push_back(entry); }},
      {"read-only", "PATH", "Show this too, at the same path", [&](Text path) { policy.read_only.emplace_back(path); }},
      {"allow-origin", "ORIGIN", "Let the task reach, say, https://pypi.org",
       [&](Text origin) { policy.allowed_origins.push_back(origin); }},
      {"allow-address", "RANGE", "Let an origin resolve to, say, 10.0.0.0/8",
       [&](Text range) { policy.allowed_addresses.push_back(range); }},
      hazard_option("Let such output through, say executable", policy.scan.allow),
      {"cgroup", "DIR", "A delegated cgroup to limit memory in", [&](Text path) { policy.cgroup = path; }},
      tier_option(policy.tier),
  };
  const auto command = parse_options(arguments, "weir-guard sandbox [OPTION...] -- COMMAND...", options);
  if (!command) return 0;
  if (command->empty()) throw UsageError("no command was given");
  task.command = *command;
  fill_closed_streams();
  if (may_read_stdin()) task.input_descriptor = STDIN_FILENO;

  const Sandbox sandbox(policy);
  const SandboxResult result = sandbox.run(task).value();
  print(STDOUT_FILENO, result.out);
  print(STDERR_FILENO, result.err);
  explain(result);
  // The task is gone, and the helper unmounts the rest by itself, as it does when its caller is killed.
  if (policy.tier != SandboxTier::weaker_without_namespaces && orphans_are_reaped()) _exit(result.status);
  return result.status;
}

}  // namespace weir::cli
