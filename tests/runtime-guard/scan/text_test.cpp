#include <gmock/gmock.h>

#include <random>

#include "tests/runtime-guard/scan/samples.hpp"

namespace weir::test {
namespace {

using testing::HasSubstr;
using testing::Not;

void expect_text(const std::string& hazards, const std::vector<std::string>& texts) {
  for (const std::string& text : texts)
    EXPECT_EQ(hazards_in(scan_text(text, "stdout")), hazards) << testing::PrintToString(text);
}

std::string random_key(std::size_t size) {
  std::string key;
  while (key.size() < size) key += "q7Zr2Lx9Vb4Nm8Kd";
  return key.substr(0, size);
}

std::string pem(const std::string& kind, const std::string& body) {
  return "-----BEGIN " + kind + "-----\n" + body + "\n-----END " + kind + "-----\n";
}

TEST(Text, FlagsEscapesThatAct) {
  expect_text("terminal-escape",
              {"\x1b]52;c;aGk=\a", "\x1b]0;title\x1b\\", "\x1b]8;;http://a.invalid\a", "\x1b[2J", "\x1b[1A", "\x1b[6n",
               "\x1b[?1049h", "\x1b[8mhidden", "\x1b[1;08m", "\x1b[38;5;1;8m", "\x1bP$q\x1b\\", "\033c", "cut \x1b[",
               "cut \x1b", "\302\2332J", "\302\23552;c;aGk=\a", "\x1b[>4;2m"});
}

TEST(Text, PassesColourAndProgress) {
  expect_text("", {"\x1b[01;31m\x1b[Kerror\x1b[m\x1b[K", "\x1b[38;5;8mgrey\x1b[0m", "\x1b[48;2;8;8;8m", "\x1b(B\x1b[m",
                   "10%\r20%\r\x1b[2Kdone\r\n", "naïve — 日本語 ©", "â€\xc2\x9d twice encoded", ""});
}

TEST(Text, FlagsHiddenCharacters) {
  expect_text("hidden-text", {"hi\U000E0069\U000E0067", std::string("a\xe2\x80") + "\xaetxt"});
  expect_text("", {"\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F", "שלום \u200f"});
}

TEST(Text, FlagsCredentials) {
  expect_text(
      "credential",
      {github_token(), "\"a\\n" + github_token() + "\"", "\x1b[1m" + github_token(),
       std::string("id=AKIA") + "Q7ZR2LX9VB4NM8KD", "sk-" + ("ant-api03-" + random_key(40)), "sk-" + random_key(48),
       "AIza" + random_key(35), "xoxb" + ("-12-" + random_key(24)), pem("OPENSSH PRIVATE KEY", random_key(70)),
       pem("PRIVATE KEY", random_key(20)), "eyJ" + random_key(20) + ".eyJ" + random_key(20) + "." + random_key(43),
       "postgres://app:hunter22@db.invalid/x", "AWS_SECRET_ACCESS_KEY=" + random_key(40),
       "{\"api_key\": \"" + random_key(24) + "\"}", "password: " + random_key(12), "DB_PASSWORD=opensesame1",
       pem("RSA PRIVATE KEY", "MIIE"), "Authorization: Bearer " + random_key(32)});
}

TEST(Text, PassesTalkOfCredentials) {
  expect_text("", {"ghp_" + std::string(36, 'x'),
                   "task-" + random_key(40),
                   "sk-learn-is-a-library-for-machine-learning",
                   pem("CERTIFICATE", random_key(64)),
                   pem("PUBLIC KEY", random_key(64)),
                   pem("RSA PRIVATE KEY", "..."),
                   "https://user:password@host.invalid",
                   "https://u:${TOKEN}@host.invalid",
                   "http://host.invalid:8080/a@b",
                   "token = readNextTokenFromUtf8Stream(input)",
                   "api_key = os.environ['KEY']",
                   "max_tokens: 4096",
                   "nextPageToken: " + random_key(32),
                   "commit 3f786850e387550fdab836ed7e6dc881de23001b",
                   "ASIAPACIFIC",
                   "password: null",
                   "DB_PASSWORD=$PASS_1",
                   "SECRET=/run/keys/1",
                   "Password: UTF8String;",
                   "ftp://[user[:pass]@]host"});
}

TEST(Text, NamesTheLineAndNeverTheSecret) {
  const auto findings = scan_text("one\ntwo " + github_token() + "\n", "stdout");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(to_string(findings[0]), "stdout: credential: line 2 has a GitHub token");
}

TEST(Text, FilterKeepsTheRest) {
  std::string text = "a \x1b]52;c;aGk=\a b " + github_token() + " \x1b[31mc\n";
  EXPECT_EQ(hazards_in(filter_text(text, "stdout")), "credential terminal-escape");
  EXPECT_EQ(text, "a [held back: terminal-escape] b [held back: credential] \x1b[31mc\n");

  text = pem("EC PRIVATE KEY", random_key(64) + "\n" + random_key(30)) + "after";
  filter_text(text, "stdout");
  EXPECT_THAT(text, Not(HasSubstr(random_key(8))));
  EXPECT_THAT(text, HasSubstr("after"));

  text = github_token() + "\x1b[2J";
  EXPECT_EQ(hazards_in(filter_text(text, "stdout", {.allow = {Hazard::credential}})), "terminal-escape");
  EXPECT_EQ(text, github_token() + "[held back: terminal-escape]");
}

TEST(Text, FilteredTextIsAlwaysClean) {
  const std::vector<std::string> pieces = {
      "\x1b",   "[",          "]",        "8",        ";",   "m",  "\a", "\xc2",   "\x9b",         "2J",
      " ",      "\n",         "\xf3\xa0", "\x81\x81", "://", "a:", "@",  "token=", random_key(20), github_token(),
      "BEGIN ", "PRIVATE KEY"};
  std::mt19937 random(4);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    for (auto count = random() % 12; count > 0; --count) text += pieces[random() % pieces.size()];
    const std::string original = text;
    filter_text(text, "");
    ASSERT_EQ(hazards_in(scan_text(text, "")), "") << testing::PrintToString(original);
  }
}

TEST(Text, FilesAreCheckedInEveryEncoding) {
  expect_verdicts({{"a.log", "\x1b]0;x\a", "terminal-escape"},
                   {"a.log", "\x1b[32mok\x1b[0m\n"},
                   {"a.txt", utf16(github_token()), "credential"},
                   {"a.txt", "\xff\xfe" + (" " + github_token() + " "), "credential"},
                   {"a.txt", "caf\xe9 in Latin-1\n"},
                   {"a.png", png() + " " + github_token(), "credential"},
                   {"a.txt", png() + "\x1b[2J", "terminal-escape"},
                   {".netrc", "machine a.invalid login a password b\n", "credential"},
                   {"empty.txt", ""}});
}

}  // namespace
}  // namespace weir::test
