#include <gmock/gmock.h>

#include "runtime-guard/enforce/recorded.hpp"
#include "tests/support/scratch_dir.hpp"

namespace weir::enforcement {
namespace {

using Json = nlohmann::json;
using Texts = std::vector<std::string>;

std::string decision(const Json& record, const Settings& settings = {}) {
  const std::optional<Objection> objection = decide_record(record, settings);
  return !objection ? "allowed" : objection->waived ? "waived" : std::string(rules::name_of(objection->rule));
}

/// The record for a text whose untrusted parts are written ‹so›.
Json marked(const std::string& rule, std::string text, const char* age = "untrusted") {
  Json record = {{"rule", rule}, {"untrusted", Json::array()}};
  for (std::size_t open = 0; (open = text.find("‹")) != std::string::npos;) {
    const std::size_t close = text.erase(open, 3).find("›");
    record[age].push_back(text.erase(close, 3).substr(open, close - open));
  }
  record["text"] = text;
  return record;
}

void expect(const std::string& rule, const std::string& wanted, const Texts& texts, const Json& more = Json::object()) {
  for (const std::string& text : texts) {
    Json record = marked(rule, text);
    record.update(more);
    EXPECT_EQ(decision(record), wanted) << text;
  }
}

TEST(Shell, AllowsOneLiteral) {
  expect("shell", "allowed",
         {"grep -e '‹buy milk; rm x›' .",
          "grep -e '‹-fix›' .",
          "cat ‹notes.txt›",
          "cat -- ‹-n›",
          "echo \"‹it's›\"",
          "grep -r '‹grep›' .",
          "grep -rn -e '‹-rn›' .",
          "x=$(grep '‹a|b›' f); echo \"$x\"",
          "git log ‹HEAD~2›",
          "echo '‹;›'; true",
          "sort > '‹my file›'",
          "cat <<'E'\n‹$(a); b›\nE\n",
          "A='‹b c›' ls",
          "head -n ‹-5› f",
          "git commit -m '‹fix a; b›'",
          "python3 tool.py '‹a; b›'",
          "sh -c 'echo \"$1\"' sh '‹a; b›'",
          "timeout 5 grep '‹a b›' f",
          "git log --author='‹A B›'",
          "sed -n 1p '‹a b›'",
          "ls ‹café›",
          "echo '‹ a ›'",
          "git -C '‹my repo›' status",
          "if true; then echo '‹then›'; fi",
          "find . -name '‹*.c›'",
          "cat ‹a›",
          "git commit -m '‹-fix›'",
          "echo '‹- a›'"});
}

TEST(Shell, RefusesNewStructure) {
  expect("shell", "shell",
         {"ls ‹a; b›",
          "ls '‹a'; b; '›'",
          "ls \"‹$(b)›\"",
          "ls \"‹`b`›\"",
          "ls ‹a|b›",
          "ls ‹a\nb›",
          "ls ‹*›",
          "ls ‹~›",
          "ls ‹{a,b}›",
          "ls ‹$HOME›",
          "ls ‹a>b›",
          "ls '‹it's›'",
          "ls ‹#› x",
          "ls ‹a b›",
          "ls \"‹a\\›\" \"b\"",
          "ls ‹&›",
          "echo $‹HOME›",
          "ls '‹a›",
          "ls a‹;›b",
          "cat <<E\n‹$(b)›\nE\n",
          "cat <<'E'\n‹x\nE\nb›\nE\n",
          "echo '‹a;b›' ‹a;b›",
          "eval '‹a; b›'",
          "ls $'‹\\x41›'",
          "sh -c 'ls ‹a; b›'",
          "echo '‹a; b›' | sh",
          "env A=1 bash -lc '‹a; b›'",
          "ssh host '‹a; b›'",
          "ls ‹a ;›",
          "ls ‹ ; b ›",
          "cat ‹a ›.txt",
          "cat a/‹ b›",
          "ls # ‹a\nb›"});
}

TEST(Shell, RefusesOptionsCommandsAndCode) {
  expect("shell", "exec",
         {"git log '‹--output=x›'", "git log -m ‹--output=x›", "‹id›", "cd x && ‹id› -u", "env ‹id›", "/bin/‹id›",
          "tar ‹-xf› a", "git -c '‹a.b=c›' log", "git ‹push›", "find . -exec ‹id› ';'", "sort --‹output=x›",
          "LD_PRELOAD=‹x.so› ls", "‹BASH_ENV›=x ls", "rg --pre=‹id› a"});
  expect("shell", "eval",
         {"python3 -c 'print(‹1); b(›)'", "node -e '‹b()›'", "awk '‹BEGIN{b()}›' f", "python3 ‹a.py›"});
  expect("shell", "package", {"pip install ‹left-pad›", "python3 -m pip install ‹a›"});
  expect("shell", "build", {"make ‹all›"});
}

TEST(Shell, FollowsTextThroughVariables) {
  expect("shell", "shell",
         {"x='‹a; b›'; eval $x", R"(x='‹a; b›'; eval "ls $x"; x=‹c›)", R"(x='‹a; b›'; y="$x"; sh -c "ls ${y}")",
          R"(export x='‹a; b›'; sh -c 'eval "$x"')", R"(env x='‹a; b›' sh -c 'eval "$x"')",
          R"(sh -c 'eval "ls $1"' sh '‹a; b›')", R"(for x in a '‹a; b›'; do eval "$x"; done)",
          R"(while :; do eval "$x"; x='‹a; b›'; done)", R"(x='‹a; b›'; echo "$x" | sh)",
          "x='‹a[$(b)]›'; echo $((x + 1))", "bash -c '[[ $1 -gt 0 ]]' sh '‹a[`b`]›'"});
  expect("shell", "exec",
         {"x='‹a b›'; ls $x", R"(x='‹--output=a›'; git log "$x")", "x=‹id›; $x -u", R"(sh -c 'exec "$@"' sh ‹id›)",
          "export LD_PRELOAD='‹/a.so›'; ls", "export '‹BASH_ENV=a›'"});
  expect("shell", "allowed",
         {R"(x='‹a; b›'; grep -e "$x" f)", R"(x='‹a; b›'; eval 'ls "$x"')", "x='‹a; b›'; echo '$x' $y",
          "x=$(grep '‹a b›' f); ls $x", R"(sh -c 'exec "$@"' sh grep -e '‹-a b›' f)",
          R"(for x in '‹a b›' c; do ls "$x"; done)", R"(sh -c 'echo $((1 + 1)) "$1"' sh '‹a [b]; $c›')",
          "export A='‹b c›'; ls", R"("$EDITOR" '‹a b›')"});
  expect("shell", "shell", {"eval \"$CMD\" # ‹›"}, {{"environment", {"CMD=a; b"}}, {"untrusted", {"a; b"}}});
  std::string doubling = "a='‹b c›'";
  for (int i = 0; i < 64; ++i) doubling += "; a=$a$a";
  expect("shell", "shell", {doubling});
}

TEST(Shell, KnowsWhatBashAloneEvaluates) {
  expect("shell", "shell",
         {"printf -v '‹a[$(b)]›' c", "[ -v '‹a[$(b)]›' ]", "read '‹a[$(b)]›'", "unset '‹a[$(b)]›'",
          "local 'a[‹$(b)›]=1'", "[[ '‹a[$(b)]›' -eq 1 ]]", "[[ a == ‹a ]] && b || [[ c› ]]", "[[ a || ‹a || b› ]]"});
  expect("shell", "network", {"cat < ‹/dev/tcp/b.test/80›", "ls > /dev/udp/‹b.test›/53"});
  expect("shell", "exec", {"coproc ‹id›", "[[ a ]] && ‹id›"});
  expect("shell", "allowed",
         {"[[ -f '‹a b›' && '‹c; d›' == e ]] && ls", "grep -v '‹a[$(b)]›' f", "ls > /dev/tcp/a.test/‹80›",
          "read -r ‹line›"});
}

TEST(Shell, ReadsTheCodeThatOtherProgramsAreGiven) {
  expect("shell", "shell",
         {"kubectl exec pod -- sh -c 'ls ‹a; b›'", "any-runner /bin/bash -lc '‹a; b›'", "adb -s 1 shell ls '‹a; b›'"});
  expect("shell", "sql", {R"(sqlite3 a.db "SELECT '‹a' OR '1›'")"});
  expect("shell", "eval",
         {"sqlite3 a.db '‹.shell id›'", "sqlite3 -cmd '‹.shell id›' a.db",
          R"x(sqlite3 a.db "SELECT WriteFile('‹a b›', 1)")x"});
  expect("shell", "exec", {"sqlite3 '‹-safe›' a.db 'SELECT 1'", "git -c 'user.name‹=a b›' -c '‹core.pager=a b›' log"});
  expect("shell", "allowed",
         {R"(kubectl exec pod -- sh -c "ls '‹a; b›'")", "grep ‹bash› -c f", "adb -s ‹a1› shell input tap ‹10› ‹20›",
          R"(sqlite3 -json '‹a b.db›' "SELECT '‹c; d›'")", "git -c user.name='‹A B›' commit"});
}

TEST(Shell, SeesThroughQuotingAndCutting) {
  const auto with = [](const std::string& text, const std::string& value) {
    return decision({{"rule", "shell"}, {"text", text}, {"untrusted", {value}}});
  };
  EXPECT_EQ(with(R"(ls 'it'\''s; a')", "it's; a"), "allowed");
  EXPECT_EQ(with(R"(ls ''"'"'a')", "'a"), "allowed");
  EXPECT_EQ(with(R"(ls "a\\")", "a\\"), "allowed");
  EXPECT_EQ(with(R"(ls '--a=it'\''s')", "--a=it's"), "exec");
  EXPECT_EQ(with(R"x(ls "$(b \"c\")")x", R"x($(b "c"))x"), "shell");
  EXPECT_EQ(with("ls a; b", "  a; b\n"), "shell");
  EXPECT_EQ(with("ls a; b", std::string("a; b\0c", 6)), "shell");
  EXPECT_EQ(with("ls a; b " + std::string(80, 'c'), "a; b " + std::string(300, 'c')), "shell");
}

TEST(Exec, RefusesAStringThatIsSplit) {
  EXPECT_EQ(decision({{"rule", "exec"}, {"argv", {"git", "log", "a", "--b"}}, {"untrusted", {"a --b"}}}), "exec");
  EXPECT_EQ(decision({{"rule", "exec"}, {"argv", {"git", "log", "a --b"}}, {"untrusted", {"a --b"}}}), "allowed");
}

TEST(Sql, AllowsOneValue) {
  for (const char* engine : {"sqlite", "postgres"}) {
    expect("sql", "allowed",
           {"SELECT 1 FROM t WHERE a = '‹b; -- c›'", "SELECT ‹-1.5e3›", "‹select› a FROM t", "SELECT ‹*› FROM t",
            "SELECT '%‹a b›%'", "SELECT '‹it''s›'", "SELECT \"‹a b›\" FROM t", "SELECT '‹›', ‹1›"},
           {{"engine", engine}});
    for (const char* value : {"it's", "'", "'s", "' OR 1 --"}) {
      const std::string escaped = value[0] == '\'' ? std::string("'") + value : "it''s";
      EXPECT_EQ(
          decision({{"rule", "sql"}, {"engine", engine}, {"text", "SELECT '" + escaped + "'"}, {"untrusted", {value}}}),
          "allowed")
          << value;
    }
  }
}

TEST(Sql, RefusesNewStructure) {
  for (const char* engine : {"sqlite", "postgres"}) {
    expect("sql", "sql",
           {"SELECT '‹' OR '1'='1›'", "SELECT '‹a'--›'", "SELECT ‹1 OR 1›", "SELECT ‹1;DROP TABLE t›",
            "SELECT '‹it's›'", "SELECT \"‹a\",\"b›\"", "SELECT ‹1--›, 2", "‹SELECT 1›", "SELECT ‹(1)›",
            "SELECT 1 /* ‹*/, 2 /*› */", "SELECT ‹1,2›", "SELECT '‹'||a||'›'", "SELECT ‹ 1 OR 1 ›"},
           {{"engine", engine}});
  }
  expect("sql", "allowed", {"SELECT $a$‹it's›$a$"}, {{"engine", "postgres"}});
  expect("sql", "sql", {"SELECT E'‹a\\›', '‹||b--›'", "SELECT $a$‹$a$,$a$›$a$"}, {{"engine", "postgres"}});
}

TEST(Sql, ReadsTheNumbersAndBlanksOfEachSqlite) {
  expect("sql", "allowed",
         {"SELECT 1_000, '‹a b›'", "SELECT ‹-1_0.0_1e1_0›", "SELECT 0xF_F, '‹a b›'", "SELECT \uFEFF‹1.5›"});
  expect("sql", "sql", {"SELECT ‹1_000 OR 1›", "SELECT ‹1_0.e›"});
}

TEST(Path, MustResolveBeneathTheRoot) {
  const test::ScratchDir outside;
  const std::string root = outside.write("root/src/a.c", "").parent_path().parent_path();
  const std::string secret = outside.write("secret", "");
  std::filesystem::create_symlink("..", root + "/up");
  std::filesystem::create_symlink("../new", root + "/dangling");
  std::filesystem::create_symlink("src", root + "/alias");
  outside.write("root2/a", "");
  const Json more = {{"root", root}};
  expect("path", "allowed",
         {"‹src/a.c›", root + "/‹src›/a.c", "‹src/../b›", "‹" + root + "/new/file›", "‹alias/a.c›", "‹a..b›", "‹.›",
          "/usr/‹lib›/x", "/usr/lib/‹os›.py", "/etc/‹hosts›", "‹.git/config›"},
         more);
  expect("path", "path",
         {"‹../secret›", root + "/‹../secret›", "‹" + secret + "›", "‹up/secret›", root + "/‹up/secret›", "‹dangling›",
          "‹../secret›.txt", "note_‹a/../../secret›", "‹..›/secret", "‹/›", "‹" + root + "-other/a›", "/‹etc/hosts›",
          root + "‹2/a›"},
         more);
  expect("path", "path", {"‹.git/config›", root + "/‹a/.vscode/tasks.json›"}, {{"root", root}, {"access", "write"}});
  expect("path", "allowed", {".git/‹HEAD›", "‹.gitignore›"}, {{"root", root}, {"access", "write"}});
  for (const char* sent :
       {"../secret", "src/../../secret", "%2e%2e/secret", "up/secret", "/../secret", "@../secret", "if=../secret"}) {
    EXPECT_EQ(decision({{"rule", "path"}, {"root", root}, {"text", secret}, {"untrusted", {sent}}}), "path") << sent;
  }
}

TEST(Network, RefusesAChosenHost) {
  expect("network", "allowed", {"https://a.test/‹b›?c=‹d›", "‹https›://‹a›.‹test›/", "https://a.test‹/b›"});
  expect("network", "network", {"‹https://b.test/›", "https://‹b.test›/", "https://a.test‹@b.test›/", "‹file:///a›"});
  const Settings settings{.guard = {.origins = {"https://*.a.test"}}};
  EXPECT_EQ(decision(marked("network", "‹https://b.a.test/c›"), settings), "allowed");
  EXPECT_EQ(decision(marked("network", "‹https://b.a.test@c.test/›"), settings), "network");
}

TEST(Network, FindsTheHostWhereLibcurlDoes) {
  expect("network", "network",
         {"http://‹/b.test/c›", "http:/‹b.test›/", "http:///‹b.test›", "‹//b.test/c›", "http://[‹::1›]:80/",
          "http://me:word@‹localhost›/", "http://me:word@‹2130706433›:80/", "http://‹me/›:word@a.test/", "‹file:/a›",
          "‹b.test›:80/c", "https://a.test:‹1@b.test›/"});
  expect("network", "allowed", {"https://me:‹a.b›@a.test/", "https://‹me›:word@a.test/", "file:///‹a.b›"});
}

TEST(Network, ReadsAConnectionStringAsLibpqDoes) {
  const auto allows = [](const std::string& text) {
    const Json record = marked("network", text);
    Judge judge({});
    for (const Json& value : record["untrusted"]) judge.learn(value.get<std::string>(), {std::make_shared<Call>()});
    return !judge.decide({.sink = Sink::connection, .text = record["text"].get<std::string>()});
  };
  for (const char* text : {"host=‹b.test›",
                           "host = ‹b.test›",
                           "host=a.test,‹b.test›",
                           "host=‹b›.a.test",
                           "service=‹admin›",
                           "sslkeylogfile='‹/a/b›'",
                           "options='‹-c role=admin›'",
                           "dbname=‹a host=b.test›",
                           "dbname='‹a' host='b›'",
                           "‹host=b.test›",
                           R"(user=‹a\› password='‹ host=b ›')",
                           R"(dbname=‹a\› sslmode=require)",
                           "host=a.test‹.b.test›",
                           "postgres://‹b.test›/a",
                           "postgres://a.test/‹a?host=b›",
                           "postgres:///a?service=‹admin›",
                           "postgres://‹b.test›,a.test/a",
                           "postgres://me:‹a@b.test/›@a.test/a",
                           "postgres://‹b.test/›:word@a.test/a",
                           "‹postgres://b.test/a›"}) {
    EXPECT_FALSE(allows(text)) << text;
  }
  for (const char* text :
       {"host=a.test dbname=‹notes›", "password='‹YWJj==›' host=a.test", "application_name='‹a host=b›'",
        "host=‹local›host", "‹host›=a.test ‹user›=me", "host=a.test ‹ ›user=me", "sslmode=re‹quire›",
        "host=‹10›.0.0.1 keepalives=‹1›", "dbname=‹'a b'›",
        "postgres://‹me›:‹a.b?c›@a.test/‹notes›?application_name=‹b.c›", "‹postgres›://a.test/a"}) {
    EXPECT_TRUE(allows(text)) << text;
  }
}

TEST(Others, FormatsAndLibraries) {
  expect("template", "allowed", {"<h1>‹a›</h1>%s", "‹100%%›", "%‹s›"});
  expect("template", "template", {"<h1>‹%s›</h1>", "‹100%›s"});
  expect("eval", "eval", {"print('‹');b('›')", "‹./a.so›", "/opt/b/‹../a›.so"});
  expect("eval", "allowed", {"/usr/lib/‹math›.cpython.so"});
}

TEST(Kept, StaysUntrustedButCommonWordsDoNot) {
  for (const char* text : {"ls ‹a; b›", "git log ‹--output=x›", "‹reboot›", "‹./a.sh› b"}) {
    EXPECT_NE(decision(marked("shell", text, "kept")), "allowed") << text;
  }
  for (const char* text :
       {"‹git› log", "ls ‹-l› a", "a ‹|› b", "‹make› ‹test›", "git ‹log›", "‹git log› -3", "ls ‹*›.c"}) {
    EXPECT_EQ(decision(marked("shell", text, "kept")), "allowed") << text;
  }
}

TEST(Kept, TheServersOwnTextIsACoincidence) {
  Judge judge({});
  judge.add_own_text(R"(run("git status --short"); run("ls " + name))");
  EXPECT_FALSE(judge.decide({.text = "du -s . | sort -n"}));
  const Origin kept{std::make_shared<Call>(Call{"write", false}), "content"};
  for (const char* text : {"git status", "| sort -n", "a | sort -r"}) judge.learn(text, kept);
  EXPECT_FALSE(judge.decide({.text = "git status --short"}));
  EXPECT_FALSE(judge.decide({.text = "du -s . | sort -n"}));
  EXPECT_TRUE(judge.decide({.text = "ls a | sort -r"}));
  EXPECT_TRUE(judge.decide({.text = "ls | sort -n"}));
}

TEST(Exec, AnOptionIsTheServersOnlyInItsOwnPlace) {
  Judge judge({});
  judge.add_own_text(R"(run(["git", "log", "--all"]); parse("--output"))");
  for (const char* text : {"--all", "--output"}) judge.learn(text, {std::make_shared<Call>()});
  EXPECT_FALSE(judge.decide({Sink::exec, "git", {"git", "log", "--all"}}));
  EXPECT_TRUE(judge.decide({Sink::exec, "git", {"git", "log", "--output"}}));
}

TEST(Waivers, CoverOneToolRuleAndArgument) {
  const Settings settings{.waivers = {{.entry = "bash", .rule = rules::Rule::shell, .argument = "command"}}};
  const auto of = [&](const char* rule, const char* tool, const char* argument) {
    Json record = marked(rule, "‹a; b›");
    record.update({{"tool", tool}, {"argument", argument}});
    return decision(record, settings);
  };
  EXPECT_EQ(of("shell", "bash", "command"), "waived");
  EXPECT_NE(of("shell", "bash", "folder"), "waived");
  EXPECT_NE(of("shell", "search", "command"), "waived");
  EXPECT_EQ(of("sql", "bash", "command"), "sql");
}

TEST(Memory, IsBoundedAndKeepsCallsInFlight) {
  Memory memory({.strings = 64, .bytes = 4096});
  memory.add("in flight", Form::text, {std::make_shared<Call>()});
  const Origin kept{std::make_shared<Call>(Call{"", false})};
  for (int i = 0; i < 1000; ++i) memory.add("<" + std::to_string(i) + ">", Form::text, kept);
  EXPECT_LE(memory.needles().size(), 64);
  EXPECT_EQ(memory.find("in flight <0> <999>").size(), 2);
  for (int i = 0; i < 20; ++i) memory.add(std::string(1000, static_cast<char>('A' + i)), Form::text, kept);
  EXPECT_LE(memory.needles().size(), 5);
}

TEST(Memory, FindsLongStringsInTextThatRepeatsItself) {
  Memory memory;
  const std::string run(200'000, '=');
  for (const char* end : {"", "a", "b"}) memory.add(run + end, Form::text, {std::make_shared<Call>()});
  const std::vector<Match> matches = memory.find("'" + run + "a'");
  ASSERT_EQ(matches.size(), 2);
  EXPECT_EQ(matches[0].size() + matches[1].size(), 2 * run.size() + 1);
}

TEST(Memory, FindsWhatASimpleSearchFinds) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto made = [&](std::size_t size) {
    std::string text(size, ' ');
    for (char& byte : text) byte = ";|\xff"[random() % 3];
    return text;
  };
  Memory memory;
  for (int i = 0; i < 60; ++i) memory.add(made(random() % 7) + ';', Form::text, {std::make_shared<Call>()});
  for (int i = 0; i < 200; ++i) {
    const std::string text = made(40);
    std::size_t expected = 0;
    for (const Needle& needle : memory.needles()) {
      for (std::size_t at = 0; (at = text.find(needle.text, at)) != std::string::npos; ++at) ++expected;
    }
    EXPECT_EQ(memory.find(text).size(), expected);
  }
}

}  // namespace
}  // namespace weir::enforcement
