// Shell words, SQL tokens, argument lists, paths, formats and URLs, as `run` judges them.
// Input: a line of untrusted strings, with 0x1F between them, then the text.
#include "runtime-guard/enforce/judge/judge.hpp"

#include "runtime-guard/enforce/judge/shell_syntax.hpp"
#include "runtime-guard/enforce/judge/sql_syntax.hpp"
#include "tests/fuzz/target.hpp"

namespace weir::test {
namespace {

using namespace enforcement;

void check_syntax(std::string_view text) {
  const ShellScript script = parse_shell(text);
  for (std::size_t at = 0; script.parsed && at < text.size(); ++at) {
    if (script.bytes.at(at).command < 0) continue;
    const ShellWord& word = script.commands.at(script.bytes[at].command).at(script.bytes[at].word);
    require(word.begin <= at && at < word.end, "a byte lies in its word");
  }
  for (const auto& tokens : {sqlite_tokens(text), postgres_tokens(text)}) {
    std::size_t end = 0;
    for (const SqlToken& token : tokens.value_or(std::vector<SqlToken>())) {
      require(end <= token.begin && token.begin < token.end && token.end <= text.size(), "tokens follow each other");
      end = token.end;
    }
  }
}

}  // namespace

void fuzz(std::string_view input) {
  static const Settings settings{.guard = {.roots = {"/nonexistent/root"}, .origins = {"https://*.example.com"}}};
  input = input.substr(0, input.find('\0'));
  const std::string strings = take(input);
  check_syntax(input);

  Judge judge(settings);
  const Origin origins[] = {{std::make_shared<Call>()}, {std::make_shared<Call>(Call{"earlier", false})}};
  std::size_t count = 0;
  for (std::string_view rest = strings; !rest.empty();) judge.learn(take(rest, '\x1f'), origins[count++ % 2]);
  std::vector<std::string> words;
  for (std::string_view rest = input; !rest.empty();) words.push_back(take(rest, ' '));
  judge.decide({.sink = Sink::exec, .arguments = {words.begin(), words.end()}, .environment = {input}});
  for (int sink = 0; sink <= static_cast<int>(Sink::connection); ++sink) {
    judge.decide({.sink = static_cast<Sink>(sink), .text = input, .folder = settings.guard.roots[0]});
  }

  std::string quoted = "printf %s '";
  for (const char byte : strings) quoted += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
  const ShellScript script = parse_shell(quoted + '\'');
  require(script.parsed && script.commands.at(0).at(2).value == strings, "correct quoting makes one word");
}

}  // namespace weir::test
