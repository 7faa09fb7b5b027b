// One-use isolation, for when code really must run. Each task gets a new sandbox, which is destroyed when it ends.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "weir/invocation.hpp"
#include "weir/result.hpp"
#include "weir/sandbox_limits.hpp"
#include "weir/scan.hpp"

#ifdef WEIR_HELPER_DIR
/// Where the build or the package has put Weir's helper programs. It is defined here, in the user's own code, because
/// the folder is not known when the library is compiled.
extern "C" [[gnu::weak, gnu::used]] const char weir_helper_dir[] = WEIR_HELPER_DIR;
#endif

namespace weir {

namespace sandbox {
class Runner;
}

/// Declared by the program. No part of it may come from the model.
struct SandboxPolicy {
  SandboxLimits limits;
  SandboxTier tier = SandboxTier::full;
  /// More files and folders of the host to show, read-only and at the same path, such as a toolchain in /opt.
  std::vector<std::filesystem::path> read_only;
  /// The origins that tasks may reach, through a proxy outside: "https://pypi.org". With none there is no network.
  std::vector<std::string> allowed_origins;
  /// Private addresses that those names may resolve to: "10.0.0.0/8". See NetworkPolicy.
  std::vector<std::string> allowed_addresses;
  /// For /out, stdout and stderr.
  ScanOptions scan;
  /// How many sandboxes to keep made ahead. Each still serves one task.
  std::size_t pool = 0;
  /// A delegated cgroup to make the tasks' cgroups in. By default this process's own, if that is allowed.
  std::filesystem::path cgroup;
  /// Lower it to see how tasks fare on an older kernel.
  int newest_landlock_abi = 9;
};

struct SandboxTask {
  /// The program and its arguments. It and the next two may hold untrusted text.
  std::vector<std::string> command;
  std::string input;
  /// "NAME=value". PATH, HOME and LANG are set unless given here, and nothing is inherited.
  std::vector<std::string> environment;

  /// A folder of the host, to show read-only at /in.
  std::filesystem::path in;
  /// The folder of the host that receives what passes the scan of /out. Without one, /out is discarded.
  std::filesystem::path out;
  /// A compiled program of the host to run in place of the one that `command` names. Its folder is not shown.
  std::filesystem::path host_program;
  /// A descriptor to copy to stdin after `input`. The task gets a pipe, never the descriptor.
  int input_descriptor = -1;
};

struct SandboxResult {
  SandboxOutcome outcome = SandboxOutcome::exited;
  /// As a shell gives it: the exit status, 128 plus a signal, 124 for wall time, 137 for another limit, 126 or 127.
  int status = 0;
  /// What the scan flagged in these is replaced by "[held back: HAZARD]".
  std::string out;
  std::string err;
  /// The files written to the task's `out`, relative to it.
  std::vector<std::string> exported;
  /// Why each other file, or a piece of stdout or stderr, was held back.
  std::vector<ScanFinding> held_back;
  /// "host:port: reason" for the first requests that the proxy turned down. Safe to print.
  std::vector<std::string> refused_connections;
  /// The task left files in /out, and had no `out`.
  bool files_discarded = false;

  std::chrono::microseconds wall_time{};
  std::chrono::microseconds cpu_time{};
  MemoryEnforcer memory_enforcer = MemoryEnforcer::watchdog;
  int landlock_abi = 0;
  /// The protections that a weaker tier went without. Empty for the full tier.
  std::vector<std::string> lacked;

  bool succeeded() const { return outcome == SandboxOutcome::exited && status == 0; }
};

/// Thread-safe. Copies share one helper process and one pool; the last to go ends them.
class Sandbox {
 public:
  /// Throws Refused for a policy that makes no sense.
  explicit Sandbox(const SandboxPolicy& policy = {});

  /// Waits until the pool is full, or without a pool until one sandbox has been made. Call it at start-up to learn
  /// early that this host cannot make them.
  Result<void> prepare() const;

  /// Returns when every process of the task is gone. A refusal means that the task did not run, or that its output
  /// could not be scanned; a broken limit is an outcome.
  Result<SandboxResult> run(const SandboxTask& task) const;

  /// For `Command(sandbox, {...})`. The command's root is its working folder, and is all that it sees of the host.
  operator Isolation() const;

  /// Runs the scanner's parsers in sandboxes of this tier, for scan_paths() and export_scanned().
  ScannerRunner scanner() const;

 private:
  std::shared_ptr<sandbox::Runner> runner_;
};

}  // namespace weir
