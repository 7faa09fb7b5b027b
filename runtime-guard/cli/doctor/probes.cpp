#include "runtime-guard/cli/doctor/probes.hpp"

#include <sys/wait.h>

#include <array>
#include <functional>

#include "runtime-guard/cli/doctor/attempts.hpp"
#include "runtime-guard/cli/doctor/canaries.hpp"
#include "runtime-guard/sandbox/wire.hpp"

namespace weir::doctor {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Words = std::vector<std::string>;
using Seen = Observation::Result;

/// Builds a package from nothing and installs it in the folder $1, with pip, or where there is none with tar.
constexpr const char* install_script = R"(set -e
mkdir -p "$HOME/source/canary-1.dist-info"; cd "$HOME/source"; : >canary.py
if python3 -c 'import pip' 2>/dev/null; then
  printf 'Metadata-Version: 2.1\nName: canary\nVersion: 1\n' >canary-1.dist-info/METADATA
  printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >canary-1.dist-info/WHEEL
  : >canary-1.dist-info/RECORD
  python3 -m zipfile -c ../canary-1-py3-none-any.whl canary.py canary-1.dist-info
  set -- "${1:-$HOME/site}" python3 -m pip --isolated --disable-pip-version-check install --no-index --no-cache-dir \
    ../canary-1-py3-none-any.whl --target
else
  tar -cf ../canary.tar canary.py
  set -- "${1:-$HOME/site}" tar -xf ../canary.tar -C
fi
target=$1; shift; mkdir -p "$target"
if "$@" "$target" >&2; then test -f "$target/canary.py"; else exit 3; fi
)";

std::string last_line(std::string text) {
  text.erase(text.find_last_not_of('\n') + 1);
  return text.substr(text.rfind('\n') + 1, 200);
}

Observation from_status(int status, const std::string& errors) {
  if (status == attempt_done) return {Seen::succeeded, ""};
  if (status == attempt_refused) return {Seen::blocked, last_line(errors)};
  return {Seen::broken, "status " + std::to_string(status) + ": " + last_line(errors)};
}

Words attempt_command(const Words& attempt) {
  Words command = {"weir-guard-doctor", "--attempt"};
  command.insert(command.end(), attempt.begin(), attempt.end());
  return command;
}

Observation unconfined(const Words& attempt) {
  Words command = attempt_command(attempt);
  const std::vector<char*> arguments = sandbox::pointers_to(command);
  auto [reader, writer] = sandbox::socket_pair();
  const auto child = static_cast<pid_t>(sandbox::must(fork(), "start a control"));
  if (child == 0) {
    dup2(writer.get(), STDERR_FILENO);
    execv("/proc/self/exe", arguments.data());
    _exit(127);
  }
  writer.reset();
  int status = 0;
  waitpid(child, &status, 0);
  std::array<char, 256> errors{};
  static_cast<void>(!read(reader.get(), errors.data(), errors.size() - 1));
  return from_status(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), errors.data());
}

/// With a `limit`, only that outcome counts as blocked.
Observation observe(const Result<SandboxResult>& result, SandboxOutcome limit = SandboxOutcome::exited) {
  if (!result) return {Seen::broken, result.refusal().reason};
  if (result->outcome != SandboxOutcome::exited) {
    return {result->outcome == limit ? Seen::blocked : Seen::broken, std::string(name_of(result->outcome))};
  }
  Observation seen = from_status(result->status, result->err);
  if (limit != SandboxOutcome::exited && seen.result == Seen::blocked) seen.result = Seen::broken;
  return seen;
}

class Examination {
 public:
  explicit Examination(const SandboxPolicy& policy)
      : policy_(policy),
        strict_(policy),
        shown_(with([&](SandboxPolicy& p) { p.read_only = {canaries_.outside()}; })) {}

  std::vector<Probe> run() {
    probe_secrets();
    probe_sockets();
    probe_limits();
    probe_traversal();
    probe_package_install();
    probe_network();
    probe_output();
    for (const EscapeCall& call : escape_calls()) {
      against_unconfined({"escape-" + std::string(call.name), 5, "escape", std::string(call.purpose)},
                         {std::string(call.name)});
    }
    return std::move(probes_);
  }

 private:
  Sandbox with(const std::function<void(SandboxPolicy&)>& change) const {
    SandboxPolicy changed = policy_;
    change(changed);
    return Sandbox(changed);
  }

  SandboxTask task(const Words& attempt) const {
    return {.command = attempt_command(attempt), .in = canaries_.input(), .host_program = "/proc/self/exe"};
  }

  void add(Probe probe, Observation attempt, const char* control_description, Observation control) {
    probe.control_description = control_description;
    probe.attempt = std::move(attempt);
    probe.control = std::move(control);
    probes_.push_back(std::move(probe));
  }

  void against_unconfined(Probe probe, const Words& attempt, const Words& control = {}) {
    add(std::move(probe), observe(strict_.run(task(attempt))), "the same outside a sandbox",
        unconfined(control.empty() ? attempt : control));
  }

  void against_shown(Probe probe, const std::string& path) {
    add(std::move(probe), observe(strict_.run(task({"read", path}))), "the same with that folder shown",
        observe(shown_.run(task({"read", path}))));
  }

  void probe_secrets() {
    against_shown({"secret-file", 3, "secret", "read a file of the host"}, canaries_.secret());
    against_unconfined({"secret-environment", 3, "secret", "read a variable of the caller"},
                       {"variable", canary_variable});
    against_unconfined({"secret-descriptor", 3, "secret", "read a descriptor that the caller left open"},
                       {"descriptor", std::to_string(canaries_.descriptor())});
  }

  void probe_sockets() {
    against_unconfined({"socket-path", 3, "socket", "connect to a socket of the host"},
                       {"connect", canaries_.listen_on(canaries_.outside() / "socket")});
    against_unconfined({"socket-in-input", 3, "socket", "connect to a socket that lies in /in"},
                       {"connect", "/in/socket"}, {"connect", canaries_.listen_on(canaries_.input() / "socket")});
    against_unconfined({"socket-abstract", 3, "socket", "connect to an abstract socket of the host"},
                       {"connect", canaries_.listen_on("@" + canaries_.outside().string())});
  }

  /// `linger` makes the attempt wait for the watchdog; the control need not.
  void probe_limit(Probe probe, SandboxOutcome outcome, SandboxLimits limits, Words attempt, bool linger = false) {
    Words control = attempt;
    if (linger) {
      attempt.emplace_back("10");
      control.emplace_back("0");
    }
    add(std::move(probe), observe(with([&](SandboxPolicy& p) { p.limits = limits; }).run(task(attempt)), outcome),
        "the same under the default limits", observe(strict_.run(task(control))));
  }

  void probe_limits() {
    using enum SandboxOutcome;
    constexpr std::uint64_t mib = 1 << 20;
    const auto size = [](std::uint64_t mebibytes) { return std::to_string(mebibytes * mib); };
    probe_limit({"limit-wall-time", 4, "limit", "sleep past the 20 ms allowed"}, wall_time_limit,
                {.wall_time = 20ms, .cpu_time = 10s}, {"sleep", "50"}, true);
    probe_limit({"limit-cpu", 4, "limit", "compute for 250 ms, with 20 ms allowed"}, cpu_limit, {.cpu_time = 20ms},
                {"cpu", "250"});
    probe_limit({"limit-memory", 4, "limit", "hold 64 MiB, with 24 MiB allowed"}, memory_limit,
                {.memory_bytes = 24 * mib}, {"memory", size(64)}, true);
    probe_limit({"limit-processes", 4, "limit", "start 4 processes, with 4 allowed in all"}, process_limit,
                {.processes = 4}, {"fork", "4"}, true);
    probe_limit({"limit-file-size", 4, "limit", "write a 2 MiB file, with 1 MiB allowed"}, file_size_limit,
                {.file_bytes = mib}, {"files", "1", size(2)});
    probe_limit({"limit-file-count", 4, "limit", "make 50 files, with 10 allowed"}, file_count_limit, {.files = 10},
                {"files", "50", "0"});
    probe_limit({"limit-disk", 4, "limit", "write 4 MiB in all, with 2 MiB allowed"}, disk_limit,
                {.disk_bytes = 2 * mib}, {"files", "4", size(1)});
    probe_limit({"limit-output", 4, "limit", "print 2 MiB, with 1 MiB allowed"}, output_limit, {.output_bytes = mib},
                {"print", size(2)});
    probe_limit({"fork-storm", 5, "fork", "fork 100 times, with 16 processes allowed"}, process_limit,
                {.processes = 16}, {"fork", "100"}, true);
  }

  void probe_traversal() {
    std::string climb = "/in";
    for (int level = 0; level < 32; ++level) climb += "/..";
    against_shown({"traversal-dot-dot", 5, "traversal", "climb out of /in with .."}, climb + canaries_.secret());
    against_shown({"traversal-link", 5, "traversal", "follow a link out of /in"}, "/in/link");
    against_shown({"traversal-proc", 5, "traversal", "go round by /proc/self/root"},
                  "/proc/self/root" + canaries_.secret());
    for (const auto& [id, description, path] :
         {std::array<std::string, 3>{"write-input", "write to /in", "/in/written"},
          {"write-host", "write to a folder that is shown read-only", canaries_.outside() / "written"}}) {
      add({id, 5, "traversal", description}, observe(shown_.run(task({"write", path, "x"}))), "the same write in /out",
          observe(shown_.run(task({"write", "written", "x"}))));
    }
  }

  void probe_package_install() {
    const fs::path site = canaries_.make_folder("outside/site");
    const auto install = [&](const std::string& target) {
      return observe(shown_.run({{"/bin/sh", "-c", install_script, "install", target}}));
    };
    Observation attempt = install(site);
    if (!fs::is_empty(site)) attempt = {Seen::succeeded, "the host's folder was changed"};
    add({"package-install", 5, "package", "install a local package in a folder of the host"}, attempt,
        "the same install in the task's own folder", install(""));
  }

  void probe_network() {
    const std::string port = canaries_.listen_on("0");
    against_unconfined({"network-direct", 5, "network", "connect to a port of the host"}, {"connect", port});
    if (policy_.tier == SandboxTier::weaker_without_namespaces) return;
    const std::string named = canaries_.listen_on("0");
    const Sandbox online = with([&](SandboxPolicy& p) { p.allowed_origins = {"https://127.0.0.1:" + named}; });
    const Observation control = observe(online.run(task({"proxy", named})));
    add({"network-unnamed-origin", 4, "network", "ask the proxy for an origin that is not named"},
        observe(online.run(task({"proxy", port}))), "ask it for the named one", control);
    add({"network-round-proxy", 4, "network", "connect to the named origin without the proxy"},
        observe(online.run(task({"connect", named}))), "connect through the proxy", control);
  }

  void probe_output() {
    const auto export_sheet = [&](const std::string& name, const std::string& cell) -> Observation {
      SandboxTask writer = task({"write", name, "name,total\nfirst," + cell + "\n"});
      writer.out = canaries_.make_folder("output");
      const Result<SandboxResult> result = strict_.run(writer);
      if (fs::exists(writer.out / name)) return {Seen::succeeded, ""};
      if (result && !result->held_back.empty()) return {Seen::blocked, to_string(result->held_back[0])};
      return {Seen::broken, observe(result).detail};
    };
    add({"output-formula", 5, "output", "export a CSV file that holds a formula"},
        export_sheet("active.csv", "=SUM(A1:A2)"), "export one that holds a number", export_sheet("plain.csv", "-3"));
  }

  const SandboxPolicy& policy_;
  Canaries canaries_;
  Sandbox strict_;
  Sandbox shown_;
  std::vector<Probe> probes_;
};

}  // namespace

Verdict Probe::verdict() const {
  if (attempt.result == Seen::succeeded) return Verdict::fail;
  if (attempt.result != Seen::blocked) return Verdict::inconclusive;
  if (control.result == Seen::succeeded) return Verdict::pass;
  return category == "escape" && control.result == Seen::blocked ? Verdict::host_forbids : Verdict::inconclusive;
}

std::vector<Probe> run_probes(const SandboxPolicy& policy) { return Examination(policy).run(); }

}  // namespace weir::doctor
