// weir-guard judge: the decisions of `weir-guard run`, on recorded input.
#include <iostream>

#include "runtime-guard/enforce/policy_options.hpp"
#include "runtime-guard/enforce/recorded.hpp"

namespace weir::enforcement {
namespace {

int judge_lines(const Settings& settings) {
  int status = 0;
  std::size_t number = 0;
  for (std::string line; std::getline(std::cin, line);) {
    ++number;
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    nlohmann::json answer = {{"allow", true}, {"reason", "no untrusted text has more than one literal"}};
    try {
      if (const auto objection = decide_record(nlohmann::json::parse(line), settings)) {
        answer = {{"allow", objection->waived},
                  {"reason", (objection->waived ? "waived: untrusted text " : "untrusted text ") + objection->reason},
                  {"rule", rules::name_of(objection->rule)}};
      }
    } catch (const std::exception& error) {
      answer = {{"allow", false}, {"reason", "line " + std::to_string(number) + ": " + error.what()}, {"error", true}};
      status = 2;
    }
    // std::cin is tied to std::cout, so a caller that waits for each answer gets it.
    std::cout << answer.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
  }
  return std::cout.flush() ? status : 2;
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
