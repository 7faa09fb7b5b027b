#include <gmock/gmock.h>

#include "rules/yaml_reader.hpp"
#include "tests/analyzer/findings/made_flows.hpp"

namespace weir::findings {
namespace {

using test::Files;
using test::MadeFlows;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> open_tools(const Outcome& outcome) {
  std::vector<std::string> tools;
  for (const Finding& finding : outcome.findings) {
    if (finding.status == Status::open) tools.push_back(finding.flow.tool);
  }
  return tools;
}

/// Two tools that share a sink. `bash` is the text of the first, which holds `execute(Json a)` and `a["command"]`.
MadeFlows two_tools(const std::string& bash = "void Bash::execute(Json a) { run(a[\"command\"]); }") {
  MadeFlows made(Files{{"a.cpp", "void run(Text c) { system(c); }\n" + bash +
                                     "\nvoid Grep::execute(Json b) { run(b[\"pattern\"]); }\n"}});
  made.add({"bash", "app::Bash::execute", "execute(Json a)", "a[\"command\"]", "system(c)"});
  made.add({"grep", "app::Grep::execute", "execute(Json b)", "b[\"pattern\"]", "system(c)", "pattern"});
  return made;
}

const Outcome& with_waiver(MadeFlows&& made, rules::Waiver waiver) {
  made.waive(std::move(waiver));
  return made.judged();
}

TEST(Waiver, ExcusesOnlyTheToolThatItNames) {
  for (const char* entry : {"Bash::execute", "::app::Bash::execute", "bash"}) {
    EXPECT_THAT(open_tools(with_waiver(two_tools(), {.entry = entry})), ElementsAre("grep")) << entry;
  }
}

TEST(Waiver, IsStaleForAnotherEntryRuleOrArgument) {
  for (const rules::Waiver& waiver : {rules::Waiver{.entry = "ash::execute"},
                                      {.entry = ""},
                                      {.entry = "run"},
                                      {.entry = "bash", .rule = rules::Rule::exec},
                                      {.entry = "bash", .argument = "cwd"}}) {
    MadeFlows made = two_tools();
    made.waive(waiver);
    EXPECT_THAT(open_tools(made.judged()), ElementsAre("bash", "grep"));
    EXPECT_THAT(made.outcome.warnings.at(0).message, HasSubstr("is stale"));
  }
}

TEST(Waiver, WithAPlaceholderForItsReasonExcusesNothing) {
  for (const char* reason :
       {"TODO: say why this is safe", "say why this is safe", "(fixme)", "TBD", "...", "<REASON>"}) {
    MadeFlows made = two_tools();
    made.waive({.entry = "bash", .reason = reason});
    EXPECT_THAT(open_tools(made.judged()), ElementsAre("bash", "grep")) << reason;
    EXPECT_THAT(made.outcome.warnings.at(0).message, HasSubstr("no effect until its reason"));
  }
  for (const char* reason : {"todos are the user's own", "runs the todo list", "设计如此"}) {
    EXPECT_THAT(open_tools(with_waiver(two_tools(), {.entry = "bash", .reason = reason})), ElementsAre("grep"));
  }
}

TEST(Waiver, HoldsThroughItsLastDay) {
  EXPECT_THAT(open_tools(with_waiver(two_tools(), {.entry = "bash", .expires = "2030-06-15"})), ElementsAre("grep"));
  MadeFlows made = two_tools();
  made.waive({.entry = "bash", .expires = "2030-06-14"});
  EXPECT_THAT(open_tools(made.judged()), ElementsAre("bash", "grep"));
  EXPECT_THAT(made.outcome.warnings.at(0).message, HasSubstr("expired on 2030-06-14"));
}

TEST(Waiver, ThatFitsTwoToolsExcusesNeither) {
  MadeFlows made = two_tools();
  made.waive({.entry = "execute"});
  EXPECT_THAT(open_tools(made.judged()), ElementsAre("bash", "grep"));
  EXPECT_THAT(made.outcome.warnings.at(0).message,
              HasSubstr("more than one tool (bash in app::Bash::execute, grep in app::Grep::execute)"));
}

TEST(Waiver, ByAToolsNameCoversOneHandler) {
  MadeFlows made = two_tools();
  made.result.flows[1].tool = "bash";
  made.waive({.entry = "bash"});
  EXPECT_EQ(MadeFlows(made).judged().count(Status::open), 2U);
  made.waive({.entry = "Grep::execute"});
  EXPECT_EQ(made.judged().count(Status::open), 0U);
  EXPECT_THAT(made.outcome.warnings, IsEmpty());
}

TEST(Waiver, TellsLambdasOfOneNameApart) {
  MadeFlows made(Files{{"a.cpp", "add([](Json a) { run(a.x); });\nadd([](Json b) { run(b.x); });\nsystem(c);"}});
  made.add({"", "main::(lambda)", "[](Json a)", "a.x", "system(c)"});
  made.add({"", "main::(lambda)", "[](Json b)", "b.x", "system(c)"});
  made.waive({.entry = "main::(lambda)"});
  EXPECT_EQ(made.judged().count(Status::open), 2U);
}

TEST(CommentWaiver, StandsAnywhereAtTheEntry) {
  for (const char* bash : {
           "// weir: waive shell: by design\nvoid Bash::execute(Json a) { log(); run(a[\"command\"]); }",
           "/** Runs it.\r\n * weir: waive shell: by design */\r\nvoid\r\nBash::execute(Json a) { run(a[\"command\"]); "
           "}",
           "void Bash::execute(Json a) {  // weir: waive shell: by design\n log(); run(a[\"command\"]); }",
           "void Bash::execute(Json a) { run(a[\"command\"]); }  // weir: waive shell: by design",
           "void Bash::execute(Json a) {\n // weir: waive shell: by design\n log(); run(a[\"command\"]); }",
           "void Bash::execute(Json a) { log();\n // weir: waive shell argument=command expires=2031-01-01: by design\n"
           "run(a[\"command\"]); }",
       }) {
    MadeFlows made = two_tools(bash);
    EXPECT_THAT(open_tools(made.judged()), ElementsAre("grep")) << bash;
    EXPECT_EQ(made.outcome.waivers.at(0).terms.reason, "by design");
    EXPECT_THAT(made.outcome.warnings, IsEmpty());
  }
}

TEST(CommentWaiver, DoesNotReachPastOtherCodeOrOutOfALiteral) {
  for (const std::string before :
       {"// weir: waive shell: x\nvoid other() {}\n", "// weir: waive shell: x\nint n;\n",
        "auto s = R\"(\n// weir: waive shell: x\n)\"\n", "f(\"// weir: waive shell: x\")\n"}) {
    MadeFlows made = two_tools(before + "void Bash::execute(Json a) { run(a[\"command\"]); }");
    EXPECT_THAT(open_tools(made.judged()), ElementsAre("bash", "grep")) << before;
  }
}

TEST(CommentWaiver, IsCheckedLikeARowOfThePolicy) {
  for (const auto& [comment, message] :
       std::map<std::string, std::string>{{"shell", "a.cpp:2: a waiver needs a rule and a reason"},
                                          {"shel: x", "a.cpp:2: unknown rule 'shel'; did you mean 'shell'?"},
                                          {"shell expires=1/2/2030: x", "a.cpp:2: expected a date"},
                                          {"shell expire=2030-01-01: x", "did you mean 'expires'?"}}) {
    EXPECT_THAT([&] { MadeFlows(Files{{"a.cpp", "\n// weir: waive " + comment}}); },
                testing::ThrowsMessage<rules::ConfigError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace weir::findings
