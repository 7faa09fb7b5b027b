// Programs whose exact analysis would not end. The solver must give up detail, say so, and keep every flow.
#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

#include "tests/analyzer/flow/checked_tree.hpp"

namespace weir {
namespace {

using test::check_program;

std::set<std::string> arguments_of(const findings::Outcome& outcome) {
  std::set<std::string> arguments;
  for (const findings::Finding& finding : outcome.findings) arguments.insert(finding.flow.argument);
  return arguments;
}

TEST(Cost, ACycleLongerThanAnyRoundLimitKeepsItsText) {
  constexpr int count = 60;
  std::string parameters, rotated, clean;
  for (int i = 0; i < count; ++i) {
    parameters += (i ? ", string p" : "string p") + std::to_string(i);
    rotated += (i ? ", p" : "p") + std::to_string((i + 1) % count);
    clean += i ? "\"\", " : "";
  }
  const auto outcome = check_program("string turn(" + parameters + ") { return rand() ? p0 : turn(" + rotated +
                                     "); }\n" + "void run() { system(turn(" + clean + "call()[\"last\"]).c_str()); }");
  EXPECT_THAT(arguments_of(outcome), testing::ElementsAre("last"));
  EXPECT_THAT(outcome.coverage.widened, testing::Contains("turn"));
}

TEST(Cost, TheKeysOfALargeRegistryAreNotItsObjects) {
  std::string tools;
  for (int i = 0; i < 60; ++i) tools += llvm::formatv("tools[\"t{0}\"] = [this] {{ start(); };", i);
  const auto outcome = check_program(R"(
    struct Server {
      std::map<string, std::function<void()>> tools;
      string shell = "sh", last;
      void start() { system(shell.c_str()); system(last.c_str()); }
      void install() { )" + tools + R"( }
      void handle() { last = call()["line"]; tools[call()["tool"]](); }
    };)");
  EXPECT_THAT(arguments_of(outcome), testing::ElementsAre("line"));
}

TEST(Cost, ALoopLongerThanAnyPassLimitKeepsItsText) {
  constexpr int count = 100;
  std::string code = "void run() { string v0";
  for (int i = 1; i < count; ++i) code += ", v" + std::to_string(i);
  code += ", given = call()[\"far\"]; while (rand()) {";
  for (int i = 1; i < count; ++i) code += "v" + std::to_string(i - 1) + " = v" + std::to_string(i) + ";";
  const auto outcome = check_program(code + "v99 = given; } system(v0.c_str()); }");
  EXPECT_THAT(arguments_of(outcome), testing::ElementsAre("far"));
  EXPECT_THAT(outcome.coverage.widened, testing::Contains("run"));
}

TEST(Cost, ATangleOfObjectsAndCallsKeepsItsText) {
  constexpr int count = 60, links = 12;
  std::string code = "struct Node { string text";
  for (int i = 0; i < links; ++i) code += "; Node* link" + std::to_string(i);
  code += "; };\n";
  for (int i = 0; i < count; ++i) code += "void step" + std::to_string(i) + "(Node* a, Node* b);\n";
  for (int i = 0; i < count; ++i) {
    code += llvm::formatv(
        "void step{0}(Node* a, Node* b) {{ if (rand()) return; a->link{1} = b->link{2};"
        "b->link{1} = new Node{{a->text}; step{3}(b->link{1}, a); step{4}(a->link{2}, b); }\n",
        i, i % links, (i * 7 + 3) % links, (i + 1) % count, i * 13 % count);
  }
  const auto outcome = check_program(code + R"(void run() {
      Node a{call()["tangled"]}, b{};
      step0(&a, &b);
      system(b.link0->text.c_str());
    })");
  ASSERT_EQ(outcome.findings.size(), 1);
  EXPECT_EQ(outcome.findings[0].flow.argument, "tangled");
  EXPECT_THAT(outcome.coverage.widened, testing::Not(testing::IsEmpty()));
}

TEST(Cost, StoredTextThatIsReadBackByManyKeysIsOneFindingButEachToolIsItsOwn) {
  std::string code =
      "Args stored; string last; void keep() { stored = call(); } void work() { system(last.c_str()); }\n"
      "void serve(const string& name) { if (name == \"tool\") last = stored.at(\"line\"); }\n";
  for (int i = 0; i < 40; ++i) code += llvm::formatv("void show{0}() {{ last = stored.at(\"key{0}\"); }\n", i);
  EXPECT_THAT(arguments_of(check_program(code)), testing::ElementsAre("", "line"));
}

TEST(Cost, EachOfManyToolsThatShareAQueueIsAFinding) {
  constexpr int count = 150;
  std::string code = "string queued, taken; void take() { taken = queued; } void work() { system(taken.c_str()); }\n";
  for (int i = 0; i < count; ++i)
    code += "void tool" + std::to_string(i) + "() { queued = call()[\"key" + std::to_string(i) + "\"]; }\n";
  EXPECT_EQ(arguments_of(check_program(code)).size(), count);
}

}  // namespace
}  // namespace weir
