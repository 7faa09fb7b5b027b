// The command line of `weir`.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>

#include "analyzer/cli/commands.hpp"
#include "analyzer/cli/console.hpp"

namespace weir::cli {
namespace {

void add_project_options(CLI::App& command, Arguments& arguments) {
  command.add_option("PATH", arguments.paths, "Files and folders to scan (default: the working directory)")
      ->type_name("");
  command.add_option("-p", arguments.build_dir, "The folder that holds compile_commands.json")->type_name("BUILD_DIR");
  command.add_option("--config", arguments.config, "The policy (default: the nearest weir.yaml)")->type_name("FILE");
  command.add_option("-o,--output", arguments.output, "Write here, not to stdout")->type_name("FILE");
  command.footer("Compiler flags may follow '--'.");
}

void add_scan_options(CLI::App& command, Arguments& arguments) {
  add_project_options(command, arguments);
  command.add_option("--sources", arguments.sources, "Also distrust argv, the environment, files and sockets")
      ->check(CLI::IsMember({"model", "process"}).description(""))
      ->type_name("process");
  command.add_option("-j,--jobs", arguments.jobs, "Files to parse at once (default: one for each core)")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  command.add_flag("--no-cache", arguments.no_cache, "Neither read nor write the cache");
  command.add_flag("--no-shared-headers", arguments.no_shared_headers, "Parse library headers again for each file");
  command.add_option("--color", arguments.colour, "auto, always or never")
      ->check(CLI::IsMember({"auto", "always", "never"}).description(""))
      ->type_name("WHEN");
  command.add_flag("-v,--verbose", arguments.verbose, "Show whole traces, every gap, and excused findings");
}

void add_gate_options(CLI::App& command, Arguments& arguments) {
  add_scan_options(command, arguments);
  command.add_option("--baseline", arguments.baseline, "Findings recorded here do not fail")->type_name("FILE");
  command.add_option("--also", arguments.also, "Write another format from the same run; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FORMAT=FILE");
}

int run(std::vector<std::string> words) {
  Arguments arguments;
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    arguments.flags.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }

  CLI::App app("Finds model-written text that reaches a shell, SQL, a template, a path or an interpreter.", "weir");
  app.set_version_flag("--version", "weir " WEIR_VERSION);
  app.require_subcommand(0, 1);
  std::map<const CLI::App*, int (*)(const Arguments&)> actions;
  const auto add_command = [&](const char* name, const char* help, int (*action)(const Arguments&)) -> CLI::App& {
    CLI::App* command = app.add_subcommand(name, help);
    actions[command] = action;
    return *command;
  };

  CLI::App& check = add_command("check", "Report each flow from a model to a sink", run_check);
  add_gate_options(check, arguments);
  check.add_option("--format", arguments.format, "text (default), json, sarif, github, gitlab or markdown")
      ->type_name("FORMAT");
  CLI::Option* base =
      check.add_option("--base", arguments.base, "A checkout of the base branch: show how the policy differs")
          ->type_name("DIR");
  check.add_option("--policy", arguments.policy, "Judge by this tree's policy (head, the default) or the base's")
      ->check(CLI::IsMember({"head", "base"}).description(""))
      ->needs(base)
      ->type_name("head|base");
  check.add_option("--shard", arguments.shard, "Only parse part I of N into the cache, and stop")->type_name("I/N");
  check.add_flag("--fix", arguments.fix, "First rewrite the commands and SQL for which that is mechanical")
      ->excludes("--shard");
  check.footer(
      "Compiler flags may follow '--'.\n"
      "Exit status: 0 clean, 1 findings, 2 could not run, 3 no findings from an incomplete scan.");

  add_scan_options(add_command("baseline", "Record today's findings, so that only new ones fail", run_baseline),
                   arguments);

  CLI::App& report = add_command("report", "Write a report for auditors", run_report);
  add_gate_options(report, arguments);
  report.add_option("--format", arguments.format, "html or json (default: by the output's name)")->type_name("FORMAT");
  report.add_option("--doctor", arguments.doctor, "The output of 'weir-guard doctor --format json'")->type_name("FILE");
  report.add_option("--log", arguments.log, "The log of 'weir-guard run'")->type_name("FILE");
  report.add_option("--title", arguments.title, "The name of what is audited")->type_name("TEXT");

  CLI::App& init = add_command("init", "Write weir.yaml and a CI file", run_init);
  init.add_option("--ci", arguments.ci, "github, gitlab or none (default: what the repository uses)")
      ->check(CLI::IsMember({"github", "gitlab", "none"}).description(""))
      ->type_name("NAME");
  init.add_option("--from", arguments.from, "Where CI gets Weir: OWNER/REPOSITORY for GitHub, an image for GitLab")
      ->type_name("SOURCE");

  CLI::App& lsp = add_command("lsp", "Serve findings and fixes to an editor, on stdin and stdout", run_lsp);
  add_scan_options(lsp, arguments);
  lsp.add_option("--baseline", arguments.baseline, "Findings recorded here are only hints")->type_name("FILE");
  // Some editors always pass these. The server ends with its input, so it need not watch the editor's process.
  lsp.add_flag("--stdio")->group("");
  lsp.add_option("--clientProcessId")->group("");

  add_command("explain", "Show a rule with unsafe code and its fix, or list the rules", run_explain)
      .add_option("RULE", arguments.rule)
      ->type_name("");
  add_project_options(add_command("commands", "Print the compile_commands.json that check would use", run_commands),
                      arguments);
  add_scan_options(*add_command("ir", "Print each function as the solver sees it", run_ir).group(""), arguments);

  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(error.what() + std::string("; see --help"));
  }
  if (!app.get_subcommands().empty()) return actions.at(app.get_subcommands().front())(arguments);
  write_stderr(app.help());
  return could_not_run;
}

}  // namespace
}  // namespace weir::cli

int main(int argc, char** argv) {
  // A limit on the size of files is then an error that names the file, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return weir::cli::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    weir::cli::write_error(error.what());
    return weir::cli::could_not_run;
  }
}
