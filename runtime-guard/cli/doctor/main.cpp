// weir-guard doctor: runs the probes, and reports them as text or as JSON for an audit.
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <ctime>
#include <nlohmann/json.hpp>

#include "runtime-guard/cli/doctor/attempts.hpp"
#include "runtime-guard/cli/doctor/probes.hpp"
#include "runtime-guard/cli/options.hpp"

namespace weir::doctor {
namespace {

using Json = nlohmann::ordered_json;

/// Raise it when a field is removed or changes its meaning. docs/doctor.md describes each.
constexpr int schema_version = 1;
constexpr std::array verdict_names = {"pass", "fail", "host-forbids", "inconclusive"};
constexpr std::array result_names = {"succeeded", "blocked", "broken"};

struct Findings {
  SandboxTier tier;
  Result<SandboxResult> trial;
  std::vector<Probe> probes;

  /// The worst verdict among the probes for a question, or among all for 0.
  Verdict verdict(int question = 0) const {
    Verdict worst = trial ? Verdict::pass : Verdict::inconclusive;
    for (const Probe& probe : probes) {
      if (question != 0 && probe.question != question && !(question == 5 && probe.category == "secret")) continue;
      if (probe.verdict() == Verdict::fail) return Verdict::fail;
      if (probe.verdict() == Verdict::inconclusive) worst = Verdict::inconclusive;
    }
    return worst;
  }
};

const char* name_of(Verdict verdict) { return verdict_names.at(static_cast<std::size_t>(verdict)); }

Json to_json(const Observation& seen) {
  return {{"result", result_names.at(static_cast<std::size_t>(seen.result))}, {"detail", seen.detail}};
}

Json to_json(const Probe& probe) {
  Json control = to_json(probe.control);
  control["description"] = probe.control_description;
  return {{"id", probe.id},
          {"question", probe.question},
          {"category", probe.category},
          {"description", probe.description},
          {"verdict", name_of(probe.verdict())},
          {"attempt", to_json(probe.attempt)},
          {"control", control}};
}

Json describe_sandbox(const Findings& findings) {
  Json sandbox = {{"available", findings.trial.ok()}, {"tier", name_of(findings.tier)}};
  if (!findings.trial) {
    sandbox["refusal"] = findings.trial.refusal().reason;
    return sandbox;
  }
  sandbox["lacked"] = findings.trial->lacked;
  sandbox["landlock_abi"] = findings.trial->landlock_abi;
  sandbox["memory_enforcer"] = name_of(findings.trial->memory_enforcer);
  return sandbox;
}

void print_json(const Findings& findings) {
  utsname system{};
  uname(&system);
  std::array<char, 32> now{};
  const std::time_t seconds = std::time(nullptr);
  std::strftime(now.data(), now.size(), "%FT%TZ", std::gmtime(&seconds));
  Json report = {{"schema", "weir-doctor"},
                 {"schema_version", schema_version},
                 {"weir_version", WEIR_VERSION},
                 {"time", now.data()},
                 {"host", {{"kernel", system.release}, {"architecture", system.machine}, {"user_id", geteuid()}}},
                 {"sandbox", describe_sandbox(findings)},
                 {"ok", findings.verdict() == Verdict::pass},
                 {"questions", Json::array()},
                 {"probes", Json::array()}};
  for (const int question : {3, 4, 5}) {
    report["questions"].push_back({{"number", question}, {"verdict", name_of(findings.verdict(question))}});
  }
  for (const Probe& probe : findings.probes) report["probes"].push_back(to_json(probe));
  std::puts(report.dump(2, ' ', true, Json::error_handler_t::replace).c_str());
}

void print_text(const Findings& findings) {
  if (!findings.trial) {
    std::printf("No sandbox can be made here: %s.\n", findings.trial.refusal().reason.c_str());
    return;
  }
  std::printf("Tier %s, Landlock ABI %d, memory limited by the %s.\n", std::string(name_of(findings.tier)).c_str(),
              findings.trial->landlock_abi, std::string(name_of(findings.trial->memory_enforcer)).c_str());
  for (const std::string& protection : findings.trial->lacked) std::printf("This tier lacks %s.\n", protection.c_str());
  std::puts("");
  std::array<int, verdict_names.size()> counts{};
  for (const Probe& probe : findings.probes) {
    const Verdict verdict = probe.verdict();
    ++counts.at(static_cast<std::size_t>(verdict));
    std::printf("%-13s %-24s %s: %s\n", name_of(verdict), probe.id.c_str(), probe.description.c_str(),
                verdict == Verdict::fail ? "it succeeded" : probe.attempt.detail.c_str());
    if (probe.control.result != Observation::Result::succeeded) {
      std::printf("%38s the control (%s) failed: %s\n", "", probe.control_description.c_str(),
                  probe.control.detail.c_str());
    }
  }
  std::printf("\n%d passed, %d failed, %d forbidden by the host too, %d inconclusive.\n", counts[0], counts[1],
              counts[2], counts[3]);
}

int run(std::span<char*> arguments) {
  if (arguments.size() > 2 && std::string_view(arguments[1]) == "--attempt") {
    return run_attempt(std::vector<std::string>(arguments.begin() + 2, arguments.end()));
  }
  SandboxPolicy policy;
  bool json = false;
  const auto take_format = [&](const std::string& format) {
    json = format == "json";
    if (!json && format != "text") throw cli::UsageError("is not text or json");
  };
  const auto operands = cli::parse_options(arguments, "weir-guard doctor [OPTION...]",
                                           {{"format", "FORMAT", "text or json", take_format},
                                            {"cgroup", "DIR", "A delegated cgroup to limit memory in",
                                             [&](const std::string& path) { policy.cgroup = path; }},
                                            cli::tier_option(policy.tier)});
  if (!operands) return 0;
  if (!operands->empty()) throw cli::UsageError("unexpected argument " + operands->front());

  Findings findings{policy.tier, Sandbox(policy).run({{"/bin/sh", "-c", ":"}}), {}};
  if (findings.trial) findings.probes = run_probes(policy);
  json ? print_json(findings) : print_text(findings);
  if (!findings.trial || std::fflush(stdout) != 0) return 2;
  return findings.verdict() == Verdict::pass ? 0 : 1;
}

}  // namespace
}  // namespace weir::doctor

int main(int count, char** arguments) {
  try {
    return weir::doctor::run(std::span(arguments, count));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weir-guard: %s\n", error.what());
    return 2;
  }
}
