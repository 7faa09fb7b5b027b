// Whatever the guard allows, real shells and real SQLite must read as the one literal that the guard saw.
#include <sqlite3.h>

#include "runtime-guard/enforce/judge/judge.hpp"
#include "runtime-guard/enforce/judge/shell_syntax.hpp"
#include "runtime-guard/enforce/judge/sql_syntax.hpp"
#include "tests/runtime-guard/mappers/support.hpp"

namespace weir::enforcement {
namespace {

std::string generated(std::mt19937& random, const std::vector<std::string>& pieces) {
  std::string text;
  for (unsigned count = 1 + random() % 4; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

bool allows(Sink sink, const std::string& text, const std::string& value) {
  Judge judge({.programs = {}});
  judge.learn(value, {std::make_shared<Call>()});
  return !judge.decide({.sink = sink, .text = text});
}

std::string replaced(const std::string& text, char from, const std::string& to) {
  std::string result;
  for (const char byte : text) result += byte == from ? to : std::string(1, byte);
  return result;
}

TEST(Differential, ShellsSeeTheWordsThatTheGuardSaw) {
  // With no PATH, and no slash among the pieces, the only command that these can spell is the printer.
  const std::vector<std::string> pieces = {"'", "\"", "\\", " ", "\t", "\n", ";", "&",  "|",   "(", ")",
                                           "$", "`",  "#",  "*", "?",  "[",  "]", "{",  "}",   ",", "~",
                                           "!", "=",  "-",  "q", "zz", "é",  "1", "..", "%",   "^", "\r",
                                           ":", "$q", "<",  ">", "$(", "@",  "+", "''", "\\\n"};
  const std::vector<std::pair<std::string, std::string>> places = {
      {"", ""}, {"'", "'"}, {"\"", "\""}, {"k", "k"}, {"k='", "'k"}, {"\"k ", " k\""}, {"'k'", "\"k\""}};
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  const test::ScratchDir folder;
  folder.write("work/q", "");
  std::string script = "PATH=/nonexistent; q=expanded; show() { printf '<%s>' \"$@\"; printf '\\n'; }\n";
  std::string expected;
  std::size_t allowed = 0;
  constexpr std::size_t total = 20'000;
  for (std::size_t i = 0; i < total; ++i) {
    const std::string value = generated(random, pieces);
    const auto& [before, after] = places[random() % places.size()];
    const bool quoted = i % 10 == 0;
    const std::string word = quoted ? "'" + replaced(value, '\'', "'\\''") + "'" : (before + value).append(after);
    const std::string text = "show -- " + word + " end";
    if (!allows(Sink::shell, text, value)) {
      EXPECT_FALSE(quoted) << text;
      continue;
    }
    ++allowed;
    const ShellScript seen = parse_shell(text);
    ASSERT_TRUE(seen.parsed && seen.commands.size() == 1) << text;
    const bool is_blank = value.find_first_not_of(" \t") == std::string::npos;
    EXPECT_TRUE(seen.commands[0].size() == 4 || is_blank) << text;
    for (const ShellWord& each : std::span(seen.commands[0]).subspan(1)) expected += '<' + each.value + '>';
    expected += '\n';
    script += "eval '" + replaced(text, '\'', "'\\''") + "'\n";
  }
  EXPECT_GT(allowed, total / 4);
  EXPECT_LT(allowed, total * 3 / 4);
  folder.write("script", script);
  for (const std::string shell : {"sh", "bash"}) {
    const std::string command = "cd '" + folder.path().string() + "/work' && " + shell + " ../script >../seen 2>&1";
    EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)
    const std::string seen = test::read_file(folder.path() / "seen");
    const std::size_t same = std::ranges::mismatch(seen, expected).in1 - seen.begin();
    const std::size_t from = same - std::min<std::size_t>(same, 20);
    EXPECT_EQ(seen.substr(from, 60), expected.substr(from, 60)) << shell;
  }
}

TEST(Differential, SqliteSeesTheValueThatTheGuardSaw) {
  const std::vector<std::string> pieces = {"'",  "''", "\"", "`",  "[", "]",  " ", "\n", "--",  "/*",
                                           "*/", ";",  ",",  "||", "(", ")",  "1", "e",  "0x",  ".",
                                           "-",  "+",  "\\", "é",  "x", "$a", "?", "=",  " OR "};
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  sqlite3* database = nullptr;
  ASSERT_EQ(sqlite3_open(":memory:", &database), SQLITE_OK);
  std::size_t compared = 0;
  for (int i = 0; i < 20'000; ++i) {
    const std::string value = generated(random, pieces);
    const std::string hole = i % 10 == 0  ? "'" + replaced(value, '\'', "''") + "'"
                             : i % 2 == 0 ? value
                                          : "'" + value + "'";
    const std::string text = "SELECT 'first'," + hole + ",'last'";
    const bool allowed = allows(Sink::sqlite, text, value);
    EXPECT_TRUE(allowed || i % 10 != 0) << text;
    sqlite3_stmt* statement = nullptr;
    const char* rest = nullptr;
    // A statement that SQLite rejects does nothing.
    if (!allowed || sqlite3_prepare_v2(database, text.c_str(), -1, &statement, &rest) != SQLITE_OK) continue;
    ++compared;
    ASSERT_EQ(sqlite3_step(statement), SQLITE_ROW);
    ASSERT_EQ(sqlite3_column_count(statement), 3) << text;
    const auto column = [&](int index) { return reinterpret_cast<const char*>(sqlite3_column_text(statement, index)); };
    EXPECT_STREQ(rest, "") << text;
    EXPECT_STREQ(column(2), "last") << text;
    const SqlToken token = sqlite_tokens(text).value()[3];
    if (token.kind == SqlToken::Kind::string) {
      EXPECT_EQ("'" + replaced(column(1), '\'', "''") + "'", text.substr(token.begin, token.end - token.begin));
    }
    if (token.kind == SqlToken::Kind::number) {
      EXPECT_THAT(sqlite3_column_name(statement, 1), testing::Eq(text.substr(token.begin, token.end - token.begin)));
    }
    sqlite3_finalize(statement);
  }
  sqlite3_close(database);
  EXPECT_GT(compared, 5000);
}

}  // namespace
}  // namespace weir::enforcement
