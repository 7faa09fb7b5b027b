#include "tests/runtime-guard/mappers/support.hpp"
#include "weir/json.hpp"
#include "weir/pattern.hpp"

namespace weir::test {
namespace {

TEST(Untrusted, MapsIntegersAsModelsSendThem) {
  for (const Untrusted& seven : {Untrusted(7), Untrusted(7.0), Untrusted("7")}) EXPECT_EQ(*seven.integer(1, 9), 7);
  for (const Untrusted& other : {Untrusted(7.5), Untrusted("7;"), Untrusted(""), Untrusted(true), Untrusted(~0ULL)}) {
    EXPECT_EQ(rule_of(other.integer(-9, 9)), "type");
  }
  EXPECT_EQ(rule_of(Untrusted(10).integer(1, 9)), "range");
  EXPECT_EQ(rule_of(Untrusted("nan").number()), "type");
}

TEST(Untrusted, MapsChoicesIdentifiersAndPatterns) {
  EXPECT_EQ(*Untrusted("b").one_of({"a", "b"}), "b");
  EXPECT_EQ(*Untrusted("old").choose<int>({{"new", 1}, {"old", 2}}), 2);
  EXPECT_EQ(rule_of(Untrusted("a ").one_of({"a", "b"})), "choice");
  EXPECT_EQ(*Untrusted("_a1").identifier(), "_a1");
  for (const char* text : {"", "1a", "a-b", "é", "a\n"}) EXPECT_EQ(rule_of(Untrusted(text).identifier()), "identifier");
  EXPECT_EQ(*Pattern("[a-f]+").match("cafe"), "cafe");
  EXPECT_EQ(rule_of(Pattern("[a-f]+").match("cafe\n;")), "pattern");
  EXPECT_EQ(rule_on_declaring<Pattern>("("), "declaration");
}

TEST(Untrusted, ReadsJsonAndNamesTheArgument) {
  const auto args = nlohmann::json::parse(R"({"n": 50, "text": "hi", "tags": [1, 2]})").get<Untrusted>();
  EXPECT_EQ(args["text"].unchecked_text(), "hi");
  EXPECT_EQ(args["tags"].items().size(), 2U);
  EXPECT_EQ(args["n"].integer(1, 9).refusal().message(),
            "argument 'n' refused (range): must be a whole number from 1 to 9");
  EXPECT_EQ(rule_of(args["absent"].boolean()), "missing");
  EXPECT_EQ(*args["absent"].or_else(3).integer(1, 9), 3);
  EXPECT_THROW(args["n"].unchecked_text(), Refused);
  EXPECT_THROW(untrusted(nlohmann::json::parse(std::string(99, '[') + std::string(99, ']'))), Refused);
}

}  // namespace
}  // namespace weir::test
