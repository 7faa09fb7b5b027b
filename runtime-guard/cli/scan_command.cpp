#include <cstdio>
#include <set>

#include "runtime-guard/cli/commands.hpp"
#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/scan/finding.hpp"
#include "weir/sandbox.hpp"

namespace weir::cli {
namespace {

/// Printable text is valid UTF-8 with no controls, which leaves two characters to escape.
std::string json_string(std::string_view printable) {
  std::string text = "\"";
  for (const char c : printable) text.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
  return text + '"';
}

std::string as_json(const ScanReport& report) {
  std::string text = "{\"passed\": [";
  for (const std::string& path : report.passed) {
    text.append(text.ends_with('[') ? "\n  " : ",\n  ").append(json_string(scan::printable(path)));
  }
  text += "],\n\"findings\": [";
  for (const ScanFinding& finding : report.findings) {
    text.append(text.ends_with('[') ? "\n  " : ",\n  ");
    text.append("{\"path\": ").append(json_string(finding.path));
    text.append(", \"member\": ").append(json_string(finding.member));
    text.append(", \"hazard\": ").append(json_string(name_of(finding.hazard)));
    text.append(", \"reason\": ").append(json_string(finding.reason)).append("}");
  }
  return text + "]}\n";
}

std::string as_text(const ScanReport& report) {
  std::string text;
  for (const ScanFinding& finding : report.findings) text.append(to_string(finding)).append("\n");
  return text;
}

}  // namespace

int scan_command(std::span<char*> arguments) {
  SandboxPolicy policy;
  // Nothing is copied, so there is no destination to fill.
  ScanOptions scan{.max_total_bytes = UINT64_MAX};
  bool json = false;
  using Text = const std::string&;
  const std::vector<Option> options = {
      hazard_option("Do not report this, say formula", scan.allow),
      {"format", "text|json", "How to print the findings (text)",
       [&](Text format) {
         if (format != "text" && format != "json") throw UsageError("is not text or json");
         json = format == "json";
       }},
      {"file-size", "SIZE", "The largest file to inspect (512M)",
       [&](Text size) { scan.max_file_bytes = parse_size(size); }},
      tier_option(policy.tier),
  };
  const auto paths = parse_options(arguments, "weir-guard scan [OPTION...] [--] PATH...", options);
  if (!paths) return 0;
  if (paths->empty()) throw UsageError("no path was given");

  const auto report = scan_paths({paths->begin(), paths->end()}, Sandbox(policy).scanner(), scan);
  if (!report) throw sandbox::Failure(report.refusal().reason);
  const std::string text = json ? as_json(*report) : as_text(*report);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw sandbox::Failure(sandbox::cannot("write the findings"));
  }
  std::set<std::string_view> held;
  for (const ScanFinding& finding : report->findings) held.insert(finding.path);
  std::fprintf(stderr, "weir-guard: %zu passed, %zu held back\n", report->passed.size(), held.size());
  return report->clean() ? 0 : 1;
}

}  // namespace weir::cli
