// weir-guard judge: the decisions of `weir-guard run`, on recorded input.
#include <unistd.h>

#include <iostream>

#include "runtime-guard/enforce/policy_options.hpp"
#include "runtime-guard/enforce/recorded.hpp"
#include "runtime-guard/messages/json.hpp"
#include "runtime-guard/messages/lines.hpp"
#include "runtime-guard/sandbox/failure.hpp"

namespace weir::enforcement {
namespace {

Json answer_for(std::string_view line, const Settings& settings) {
  // PowerShell and Notepad save this way.
  if (line.find('\0') != std::string_view::npos) throw std::invalid_argument("the record holds a NUL; is it UTF-16?");
  const Result<Json> record = parse_json(line, 32, 100'000);
  if (!record)
    throw std::invalid_argument("the record " + record.refusal().reason +
                                "; give one JSON object on each line, ended by LF or CRLF");
  const auto objection = decide_record(*record, settings);
  if (!objection) return {{"allow", true}, {"reason", "no untrusted text has more than one literal"}};
  return {{"allow", objection->waived},
          {"reason", (objection->waived ? "waived: untrusted text " : "untrusted text ") + objection->reason},
          {"rule", rules::name_of(objection->rule)}};
}

int judge_lines(const Settings& settings) {
  int status = 0;
  std::size_t number = 0;
  const auto refuse = [&](const std::string& why) {
    const std::string reason = "line " + std::to_string(number) + ": " + why;
    std::cout << dump({{"allow", false}, {"reason", reason}, {"error", true}}) << '\n';
    status = 2;
  };
  const auto answer = [&](std::string_view line) {
    ++number;
    try {
      if (!is_blank_line(line)) std::cout << dump(answer_for(line, settings)) << '\n';
    } catch (const std::exception& error) {
      refuse(error.what());
    }
  };
  Lines lines(64U << 20U, answer, [&](const Outline&) {
    ++number;
    refuse("the record is longer than 64 MiB");
  });
  // A caller may wait for each answer before it sends more.
  for (char bytes[65536]; std::cout.flush();) {
    const long size = sandbox::must(TEMP_FAILURE_RETRY(read(STDIN_FILENO, bytes, sizeof bytes)), "read the records");
    if (size == 0) break;
    lines.add({bytes, static_cast<std::size_t>(size)});
  }
  lines.end_line();
  if (!std::cout.flush()) throw sandbox::Failure(sandbox::cannot("write the answers"));
  return status;
}

}  // namespace
}  // namespace weir::enforcement

int main(int count, char** arguments) try {
  using namespace weir::enforcement;
  std::ios::sync_with_stdio(false);
  weir::EnforceOptions options;
  const auto operands =
      weir::cli::parse_options({arguments, static_cast<std::size_t>(count)},
                               "weir-guard judge [OPTION...] < RECORDS.jsonl", policy_options(options));
  if (!operands) return 0;
  if (!operands->empty()) throw weir::cli::UsageError("records come on standard input");
  const Settings settings = read_settings(options, true);
  for (const std::string& note : settings.notes) std::cerr << "weir-guard: " << note << '\n';
  return judge_lines(settings);
} catch (const std::exception& error) {
  std::cerr << "weir-guard: " << error.what() << '\n';
  return 2;
}
