// weir-guard: a table of subcommands.
//
// This program is linked statically and kept small, because `weir-guard sandbox` runs once for every task. A subcommand
// that needs a library of any weight is a program of its own, named weir-guard-NAME, which replaces this process.
#include <unistd.h>

#include <cstdio>
#include <exception>

#include "runtime-guard/cli/commands.hpp"
#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/sandbox/helper_process.hpp"

namespace weir::cli {
namespace {

struct Subcommand {
  const char* name;
  const char* summary;
  /// Null for one that weir_guard_subcommand() builds as its own program.
  int (*run)(std::span<char*> arguments) = nullptr;
  /// The exit status when it cannot run at all.
  int error_status = 2;
};

constexpr Subcommand subcommands[] = {
    {"sandbox", "Run a command in a one-use sandbox", sandbox_command, 125},
    {"scan", "Find what a later tool would run in these files", scan_command},
    {"doctor", "Show that attempts to get out of a sandbox fail on this host"},
    {"serve", "Serve the typed tools of a YAML file over MCP"},
    {"run", "Stop untrusted text at the sinks of a stdio MCP server", nullptr, 125},
    {"judge", "Give the decisions of `run` on recorded input"},
};

void print_usage(std::FILE* stream) {
  std::fputs("usage: weir-guard SUBCOMMAND [OPTION...]\n\n", stream);
  for (const Subcommand& subcommand : subcommands)
    std::fprintf(stream, "  %-10s%s\n", subcommand.name, subcommand.summary);
  std::fputs("\nEach takes --help.\n", stream);
}

int run(const Subcommand& subcommand, std::span<char*> arguments) {
  try {
    if (subcommand.run) return subcommand.run(arguments);
    std::string program = sandbox::find_helper(std::string("weir-guard-") + subcommand.name);
    arguments[0] = program.data();
    execv(program.c_str(), arguments.data());
    throw sandbox::Failure(sandbox::cannot("start " + program));
  } catch (const UsageError& error) {
    std::fprintf(stderr, "weir-guard: %s. See `weir-guard %s --help`.\n", error.what(), subcommand.name);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weir-guard: %s\n", error.what());
  }
  return subcommand.error_status;
}

}  // namespace
}  // namespace weir::cli

int main(int count, char** arguments) {
  using namespace weir::cli;
  const std::string_view word = count > 1 ? arguments[1] : "";
  for (const Subcommand& subcommand : subcommands) {
    if (word == subcommand.name) return run(subcommand, std::span(arguments + 1, count - 1));
  }
  if (word == "--version") return std::puts("weir-guard " WEIR_VERSION) < 0 ? 2 : 0;
  const bool wants_help = word == "--help" || word == "-h" || word == "help";
  if (!wants_help && count > 1) std::fprintf(stderr, "weir-guard: unknown subcommand '%s'\n", arguments[1]);
  print_usage(wants_help ? stdout : stderr);
  return wants_help ? 0 : 2;
}
