// Lines, JSON's quoting and the relay. Input: lines, each of which passes the relay both ways.
#include "runtime-guard/enforce/relay.hpp"
#include "runtime-guard/messages/lines.hpp"
#include "tests/fuzz/target.hpp"

namespace weir::test {
namespace {

/// Each line, or the outline of a long one, when the input arrives in pieces of this size.
std::vector<std::string> split(std::string_view input, std::size_t piece) {
  std::vector<std::string> found;
  Lines lines(
      100, [&](std::string_view line) { found.emplace_back(line); },
      [&](const Outline& line) { found.push_back("long " + line.text()); });
  for (std::size_t at = 0; at < input.size(); at += piece) lines.add(input.substr(at, piece));
  lines.end_line();
  return found;
}

void check_answer(const std::optional<std::string>& line) {
  if (!line || line->empty()) return;
  require(line->find('\n') == line->size() - 1 && Json::accept(*line), "the guard's own message is one line of JSON");
}

void check_answer(const std::optional<enforcement::Relay::Errors>& errors) {
  if (!errors) return;
  check_answer(errors->for_client);
  check_answer(errors->for_server);
}

}  // namespace

void fuzz(std::string_view input) {
  require(quote(input) == dump(input), "text is quoted as the library does");
  require(split(input, 7) == split(input, input.size()), "lines do not depend on how they arrive");

  static enforcement::Session session({.roots = {"/usr/share"}, .dangerously_without_landlock = true}, {});
  enforcement::Relay relay(session);
  while (!input.empty()) {
    const std::string line = take(input) + '\n';
    const Outline outline = Outline().add(line);
    if (const Result<Json> whole = parse_json(line, 32); whole && whole->contains("id") && line.size() < 2000) {
      const Json& id = whole->at("id");
      require(id.is_structured() || member(*parse_json(outline.text(), 1), "id") == id, "an outline keeps the id");
    }
    check_answer(relay.from_server(line));
    check_answer(relay.long_line_from_server(outline));
    check_answer(relay.from_client(line));
    check_answer(enforcement::Relay::long_line_from_client(outline));
  }
}

}  // namespace weir::test
