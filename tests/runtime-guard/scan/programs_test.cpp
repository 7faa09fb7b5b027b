#include <gtest/gtest.h>

#include "tests/runtime-guard/scan/samples.hpp"

namespace weir::test {
namespace {

using namespace std::string_literals;

TEST(Programs, AreKnownByContentNameOrMode) {
  expect_verdicts({{"a.txt", "\177ELF\2\1\1\0"s, "executable"},
                   {"a.png", "MZ\x90\0\3\0"s, "executable"},
                   {"a", "\xcf\xfa\xed\xfe\0"s, "executable"},
                   {"a", "\0asm\1\0\0\0"s, "executable"},
                   {"a.txt", "#!/bin/sh\ntrue\n", "executable"},
                   {"a.pdf.BAT", "rem\n", "executable"},
                   {"tool", "true\n", "executable", 0755},
                   {"a.txt", "text", "set-id", 04644},
                   {"a.txt", "text", "set-id", 02644},
                   {"tool", "true\n"},
                   {"a.csv", "a,b\n", "", 0777},
                   {"codes.txt", "MZ Mozambique\n"},
                   {"main.py", "print(1)\n"},
                   {"lib.rs", "#![no_std]\n"},
                   {"a.png", png()},
                   {"a.png", "\1\2\0\3"s, "uninspectable"}});
}

TEST(Pickles, AreKnownInEveryProtocol) {
  expect_verdicts({{"a.txt", "cbuiltins\nlen\n(S'a'\ntR.", "pickle"},
                   {"a.txt", "(S'a'\nibuiltins\nlen\n", "pickle"},
                   {"a.txt", "(dp0\nVa\np1\nI1\ns.", "pickle"},
                   {"a.dat", "\x80\2]q\0K\1a."s, "pickle"},
                   {"a.dat",
                    "\x8c\x08"
                    "builtins\x8c\x03len\x93)R",
                    "pickle"},
                   {"a.pt", pack({{"m/data", "\x80\2]q\0."s}}), "pickle"},
                   {"a.npy", "\x93NUMPY\1\0\x0f\0{'descr': '|O'}"s, "pickle"},
                   {"a.npy", "\x93NUMPY\1\0\x10\0{'descr': '<f8'}"s},
                   {"a.ser", "\xac\xed\0\5t"s, "pickle"},
                   {"a.yaml", "a: !!python/object/apply:len [[]]\n", "pickle"},
                   {"a.yaml", "a: !!str 1\n"},
                   {"config.json", R"({"class_name": "__lambda__", "config": {"code": "4w=="}})", "pickle"},
                   {"config.json", R"({"class_name": "Dense"})"},
                   {"a.txt", "cat\ndog\nRabbit\n"},
                   {"a.txt", "city\nParis\nto\nRome\n"},
                   {"a.txt", "N."}});
}

TEST(AutoRun, FlagsHooksAndPassesTheirNeighbours) {
  expect_verdicts({{"package.json", R"({"scripts": {"post\u0069nstall": "true"}})", "auto-run"},
                   {"package.json", R"({"scripts": {"test": "true"}})"},
                   {"p/setup.py", "pass\n", "auto-run"},
                   {"p/.htaccess", "AddHandler cgi-script .txt\n", "auto-run"},
                   {"p/setup_notes.py", "pass\n"},
                   {".git/hooks/pre-commit", "true\n", "auto-run"},
                   {".GIT/config", "", "auto-run"},
                   {".gitignore", "*.o\n"},
                   {".envrc", "true\n", "auto-run"},
                   {".vscode/tasks.json", "{}", "auto-run"},
                   {".github/workflows/a.yml", "on: push\n", "auto-run"},
                   {"bare/config", "[core]\n\tfsmonitor = true\n", "auto-run"},
                   {"bare/HEAD", "ref: refs/heads/main\n", "auto-run"},
                   {"scans/head", "notes\n"},
                   {"weir.yaml", "version: 1\n", "auto-run"},
                   {"app/config", "[server]\nport = 80\n"},
                   {"a.pth", "import os\n", "auto-run"},
                   {"a.pth", "../lib\n"},
                   {"pyproject.toml", "[build-system]\nbackend-path = ['.']\n", "auto-run"},
                   {"pyproject.toml", "[project]\nname = 'a'\n"},
                   {"a.txt", "[Desktop Entry]\nExec=true\n", "auto-run"}});
}

TEST(Names, FlagsThoseThatAct) {
  expect_verdicts({{"--checkpoint=1", "", "name"},
                   {"a\nb", "", "name"},
                   {"$(true).txt", "", "name"},
                   {"a\x1b[2J", "", "terminal-escape"},
                   {"..\\a.txt", "", "traversal"},
                   {"-5 degrees (it's cold) & $3.txt", ""},
                   {"résumé 日本.txt", ""}});
}

}  // namespace
}  // namespace weir::test
