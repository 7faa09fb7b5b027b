#include "rules/programs.hpp"

#include <gtest/gtest.h>

namespace weir::rules {
namespace {

std::string_view rule_of(std::string_view path) {
  const Program* program = find_program(builtin_programs(), path);
  return program ? name_of(rule_for(program->kind)) : "unlisted";
}

TEST(Programs, MatchWithoutFolderCaseOrVersion) {
  EXPECT_EQ(rule_of("/bin/sh"), "shell");
  EXPECT_EQ(rule_of("/usr/bin/python3.11"), "eval");
  EXPECT_EQ(rule_of("C:\\Windows\\CMD.EXE"), "shell");
  EXPECT_EQ(rule_of("g++-12"), "build");
}

TEST(Programs, DoNotMatchByPrefix) {
  EXPECT_EQ(rule_of("sha256sum"), "unlisted");
  EXPECT_EQ(rule_of("/opt/sh/"), "unlisted");
  EXPECT_EQ(rule_of(""), "unlisted");
}

}  // namespace
}  // namespace weir::rules
