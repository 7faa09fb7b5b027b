#include "rules/policy.hpp"

#include <gmock/gmock.h>

#include "rules/yaml_reader.hpp"

namespace weir::rules {
namespace {

Policy read(std::string_view text) {
  Policy policy;
  read_pack(YamlValue::parse(text, "weir.yaml"), /*built_in=*/false, policy);
  return policy;
}

std::string error_in(std::string_view text) {
  try {
    read(text);
  } catch (const ConfigError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Policy, AMistakeGetsItsLineAndASuggestion) {
  EXPECT_EQ(error_in("version: 1\nsink: []"), "weir.yaml:2: unknown key 'sink'; did you mean 'sinks'?");
  EXPECT_EQ(error_in("sinks:\n  - function: f\n    args: [0]\n    rule: shel"),
            "weir.yaml:4: unknown rule 'shel'; did you mean 'shell'?");
  EXPECT_EQ(error_in("\nmappers: [{function: f, rules: [path]}]"), "weir.yaml:2: missing key 'reason'");
  EXPECT_EQ(error_in("sinks: []\nsinks: []"), "weir.yaml:2: key 'sinks' is given twice; merge the two");
  EXPECT_EQ(error_in("models: [{functions: {f: return txet(a0)}}]"),
            "weir.yaml:1: unknown word 'txet'; did you mean 'text'?");
  EXPECT_THAT(error_in("waivers: [{entry: e, rule: sql, reason: r, expires: 2027-02-30}]"),
              testing::HasSubstr("YYYY-MM-DD"));
  EXPECT_THAT(error_in(std::string(100000, '[')), testing::HasSubstr("nested too deeply"));
}

TEST(Policy, YamlThatWouldNeverEndIsRefused) {
  EXPECT_THAT(error_in("{version: 1},"), testing::HasSubstr("a stray ','"));
  EXPECT_THAT(error_in("exclude: &loop [*loop]"), testing::HasSubstr("an alias inside its own anchor"));
}

TEST(Policy, AnAliasStandsForItsAnchor) {
  EXPECT_THAT(read("exclude: &both [a, b]\ninclude: *both").include, testing::ElementsAre("a", "b"));
}

TEST(Policy, TheFlatFormKeepsTextAndLines) {
  const YamlValue document =
      YamlValue::from_flat(YamlValue::parse("a: [1 2, '']\nb:\nc: \"x\\ny\"", "").flat(), "pack");
  EXPECT_THAT(document.texts_of("a"), testing::ElementsAre("1 2", ""));
  EXPECT_THAT(document.items_of("b"), testing::IsEmpty());
  EXPECT_EQ(document.at("c").text(), "x\ny");
  EXPECT_EQ(document.at("c").where(), "pack:3");
}

TEST(Policy, ReadsAnyLineEndingAndAByteOrderMark) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    std::string text = "\xEF\xBB\xBF# comment";
    for (const char* line : {"sources:", "  - function: f"}) text.append(end).append(line);
    EXPECT_EQ(read(text).sources.size(), 1);
  }
}

TEST(Policy, ANameMatchesAsASuffixUnlessAnchored) {
  EXPECT_TRUE(name_matches("Llm::complete", "acme::Llm::complete"));
  EXPECT_FALSE(name_matches("Llm::complete", "acme::FakeLlm::complete"));
  EXPECT_FALSE(name_matches("::system", "Message::system"));
  EXPECT_TRUE(name_matches("Llm::*", "acme::Llm::complete"));
  EXPECT_FALSE(name_matches("acme::*", "acme::Llm::complete"));
}

}  // namespace
}  // namespace weir::rules
