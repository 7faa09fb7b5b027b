#include "analyzer/cli/commands.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>
#include <unistd.h>

#include "analyzer/cli/console.hpp"
#include "analyzer/cli/pipeline.hpp"
#include "analyzer/fix/fix.hpp"
#include "analyzer/ir/format.hpp"
#include "analyzer/lsp/server.hpp"
#include "analyzer/report/audit/audit.hpp"
#include "analyzer/report/audit/guard_log.hpp"
#include "analyzer/report/explain.hpp"
#include "analyzer/report/report.hpp"
#include "analyzer/report/wording.hpp"
#include "rules/yaml_reader.hpp"

namespace weir::cli {
namespace {

using findings::Outcome;

enum class Format : std::uint8_t { text, json, sarif, github, gitlab, markdown };
constexpr std::array<std::string_view, 6> format_names = {"text", "json", "sarif", "github", "gitlab", "markdown"};
constexpr std::array<std::string_view, 2> audit_format_names = {"html", "json"};

std::size_t choice(std::string_view what, std::string_view word, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, word);
  if (found == choices.end()) throw std::runtime_error(rules::unknown_word(what, word, choices));
  return found - choices.begin();
}

/// The index of each format that is asked for, and its file.
std::vector<std::pair<std::size_t, std::string>> outputs_for(const Arguments& arguments, std::string_view first_format,
                                                             std::span<const std::string_view> formats) {
  std::vector<std::pair<std::size_t, std::string>> outputs{{choice("format", first_format, formats), arguments.output}};
  for (const std::string& also : arguments.also) {
    const auto [format, file] = llvm::StringRef(also).split('=');
    if (file.empty()) throw std::runtime_error("--also takes FORMAT=FILE, not '" + also + "'");
    outputs.emplace_back(choice("format", format, formats), file);
  }
  return outputs;
}

report::Terminal terminal_for(const Arguments& arguments, bool on_terminal) {
  const char* no_colour = std::getenv("NO_COLOR");
  const bool by_default = on_terminal && !(no_colour && *no_colour);
  return {std::filesystem::current_path(), arguments.colour == "auto" ? by_default : arguments.colour == "always",
          arguments.verbose};
}

std::string render(Format format, const Outcome& outcome, const report::Terminal& terminal) {
  switch (format) {
    case Format::json:
      return report::serialise(report::json(outcome));
    case Format::sarif:
      return report::sarif(outcome);
    case Format::github:
      return report::github(outcome);
    case Format::gitlab:
      return report::serialise(report::gitlab(outcome));
    case Format::markdown:
      return report::markdown(outcome);
    case Format::text:
      break;
  }
  return report::text(outcome, terminal);
}

void read_shard(const std::string& text, frontend::Options& options) {
  const auto [index, count] = llvm::StringRef(text).split('/');
  if (!llvm::to_integer(index, options.shard, 10) || !llvm::to_integer(count, options.shard_count, 10) ||
      options.shard == 0 || options.shard > options.shard_count) {
    throw std::runtime_error("--shard takes I/N, with I from 1 to N, not '" + text + "'");
  }
  --options.shard;
}

CheckRequest request_for(const Arguments& arguments) {
  CheckRequest request{.project = {.paths = {arguments.paths.begin(), arguments.paths.end()},
                                   .build_dir = arguments.build_dir,
                                   .flags = arguments.flags},
                       .config = arguments.config,
                       .baseline = arguments.baseline,
                       .base = arguments.base,
                       .policy_from_base = arguments.policy == "base"};
  if (const auto folder = ir::Cache::default_folder(); !arguments.no_cache && !folder.empty()) {
    request.cache_folder = folder;
  }
  request.frontend.jobs = llvm::hardware_concurrency(arguments.jobs).compute_thread_count();
  request.frontend.share_headers = !arguments.no_shared_headers;
  if (arguments.shard) read_shard(*arguments.shard, request.frontend);
  request.flow.process_sources = arguments.sources == "process";
  return request;
}

/// Calls `work` with the request that the arguments make, under a progress bar.
template <class Work>
auto with_progress(const Arguments& arguments, Work work) {
  ProgressBar bar;
  CheckRequest request = request_for(arguments);
  request.frontend.on_progress = std::bind_front(&ProgressBar::show, &bar);
  return work(request);
}

frontend::Lowered lower_only(const CheckRequest& request) { return lower(discover(request), request); }

int fill_cache(const Arguments& arguments) {
  if (arguments.no_cache || !ir::Cache(ir::Cache::default_folder()).lasting()) {
    throw std::runtime_error("--shard only fills the cache, and there is no cache to write; set WEIR_CACHE_DIR");
  }
  const frontend::Lowered lowered = with_progress(arguments, lower_only);
  write_stderr("weir: shard " + *arguments.shard + ": " + report::counted(lowered.units.size(), "file") + " cached, " +
               std::to_string(lowered.skipped.size()) + " skipped; nothing is checked until a run without --shard\n");
  return 0;
}

void write_summary(const Outcome& outcome, const Arguments& arguments) {
  write_stderr(report::summary(outcome, terminal_for(arguments, is_terminal(STDERR_FILENO))));
}

void apply_fixes(const Arguments& arguments) {
  const Outcome outcome = with_progress(arguments, check);
  const auto rewrites = fix::rewrites(request_for(arguments), outcome,
                                      [](const auto& finding) { return finding.status == findings::Status::open; });
  for (const auto& [path, text] : fix::rewritten_files(rewrites, outcome)) {
    const auto permissions = std::filesystem::status(path).permissions();
    write_output(path, text);
    std::filesystem::permissions(path, permissions);
  }
  if (rewrites.empty()) write_stderr("weir: nothing to rewrite: --fix knows only system, popen and SQLite's calls\n");
  for (const fix::Rewrite& each : rewrites) {
    const char* done = each.rule == rules::Rule::sql ? "fixed: the values are bound"
                                                     : "fixed: now a weir::Command; link Weir::command";
    const std::string file = outcome.name_from(std::filesystem::current_path(), each.sink.file);
    write_stderr(report::printable(file + ":" + std::to_string(each.sink.line) + ": " +
                                   (each.edits.empty() ? "not fixed: " + each.why_not : done)) +
                 "\n");
  }
}

}  // namespace

int run_check(const Arguments& arguments) {
  if (arguments.shard) return fill_cache(arguments);
  const auto outputs = outputs_for(arguments, arguments.format.value_or("text"), format_names);
  if (arguments.fix) apply_fixes(arguments);
  const Outcome outcome = with_progress(arguments, check);
  for (const auto& [format, file] : outputs) {
    write_output(file, render(static_cast<Format>(format), outcome,
                              terminal_for(arguments, file == "-" && is_terminal(STDOUT_FILENO))));
  }
  write_summary(outcome, arguments);
  const std::filesystem::path usual = outcome.repository / "weir-baseline.json";
  if (std::error_code unreadable;
      !arguments.baseline && outcome.count(findings::Status::open) > 0 && exists(usual, unreadable)) {
    write_stderr("weir: to fail only on new findings, add --baseline " +
                 report::printable(findings::shown_name(usual, std::filesystem::current_path())) + "\n");
  }
  return static_cast<int>(outcome.verdict());
}

int run_baseline(const Arguments& arguments) {
  Outcome outcome = with_progress(arguments, check);
  if (outcome.coverage.analysed == 0) throw std::runtime_error("no C or C++ file was analysed; no baseline is written");
  std::vector<findings::BaselineRow> rows;
  for (findings::Finding& finding : outcome.findings) {
    // A waived finding stays out, so that it fails again when its waiver expires.
    if (finding.status != findings::Status::open) continue;
    rows.push_back(findings::row_for(finding, outcome.stored_name(finding.sink().position.file)));
    // The summary then says what a check with this baseline will.
    finding.status = findings::Status::baselined;
  }
  write_output(arguments.output, findings::baseline_text(rows));
  outcome.stale_rows.emplace();
  write_summary(outcome, arguments);
  write_stderr("weir: recorded " + report::counted(rows.size(), "finding") +
               (arguments.output == "-" ? "" : "; check with --baseline " + report::printable(arguments.output)) +
               "\n");
  return 0;
}

int run_report(const Arguments& arguments) {
  const char* by_name = arguments.output.ends_with(".json") ? "json" : "html";
  const auto outputs = outputs_for(arguments, arguments.format.value_or(by_name), audit_format_names);
  std::optional<report::Doctor> doctor;
  if (arguments.doctor) doctor = report::load_doctor(*arguments.doctor);
  llvm::json::Value guard_log = nullptr;
  if (arguments.log) guard_log = report::load_guard_log(*arguments.log);
  const Outcome outcome = with_progress(arguments, check);
  for (const auto& [format, file] : outputs) {
    llvm::json::Value facts = report::audit(outcome, doctor, arguments.title.value_or(""), guard_log);
    write_output(
        file, audit_format_names[format] == "json" ? report::serialise(facts) : report::audit_page(std::move(facts)));
  }
  write_summary(outcome, arguments);
  return 0;
}

int run_commands(const Arguments& arguments) {
  write_output(arguments.output, project::compile_commands(discover(request_for(arguments))));
  return 0;
}

int run_explain(const Arguments& arguments) {
  write_output("-", arguments.rule.empty()
                        ? report::list_rules()
                        : report::explain(static_cast<rules::Rule>(choice("rule", arguments.rule, rules::rule_names))));
  return 0;
}

int run_lsp(const Arguments& arguments) { return lsp::serve(request_for(arguments)); }

int run_ir(const Arguments& arguments) {
  const frontend::Lowered lowered = with_progress(arguments, lower_only);
  std::string out;
  const auto add_line = [&](const llvm::Twine& line) { out += report::printable(line.str()) + "\n"; };
  for (const auto& [file, reason] : lowered.skipped) add_line("skipped " + llvm::Twine(file) + ": " + reason);
  for (const ir::Unit& unit : lowered.units) {
    add_line("unit " + ir::text_of(unit.file) + ": " + report::counted(unit.error_count, "error"));
    for (const auto& [at, message] : unit.errors) {
      add_line("  " + ir::text_of(at.file) + ":" + llvm::Twine(at.line) + ":" + llvm::Twine(at.column) +
               ": error: " + ir::text_of(message));
    }
    for (const ir::Name header : unit.missing_headers) add_line("  missing header " + ir::text_of(header));
    for (const ir::Name name : unit.stand_ins) add_line("  stand-in for " + ir::text_of(name));
    for (const ir::Function& function : unit.functions) {
      const std::string listing = ir::listing(function);
      for (const llvm::StringRef line : llvm::split(listing, '\n')) add_line(line);
    }
  }
  write_output(arguments.output, out);
  return 0;
}

}  // namespace weir::cli
