#include "analyzer/report/audit/audit.hpp"

#include <gmock/gmock.h>

#include "analyzer/report/audit/guard_log.hpp"
#include "analyzer/report/report.hpp"
#include "tests/analyzer/findings/made_flows.hpp"
#include "tests/analyzer/report/json_path.hpp"
#include "tests/support/scratch_dir.hpp"

namespace weir::report {
namespace {

using test::at;
using test::Files;
using test::MadeFlows;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

MadeFlows one_tool(const std::string& mapper = "", const std::string& tool = "bash") {
  MadeFlows made(Files{{"a.cpp", "void bash(Json a) { run(a.command); }\nvoid run(Text c) { system(c); }"}});
  made.add({tool, "bash", "bash", "a.command", "system(c)"}).mapper = mapper;
  return made;
}

/// A doctor whose probe for question 4 has this verdict, and whose other probes pass.
Doctor doctor_with(const std::string& verdict) {
  return {.tier = "full",
          .probes = {{"secret", "secret", "read a file", "pass", "", 3},
                     {"memory", "limit", "hold memory", verdict, "", 4},
                     {"ptrace", "escape", "trace", "host-forbids", "", 5}}};
}

std::string standings(MadeFlows made, const std::optional<Doctor>& doctor = {}) {
  const llvm::json::Value facts = audit(made.judged(), doctor, "");
  std::string all;
  for (int i = 0; i < 5; ++i) all += at(facts, "questions/" + std::to_string(i) + "/standing") + " ";
  return all;
}

TEST(Questions, WhatHasNoEvidenceIsNotShown) {
  EXPECT_EQ(standings(one_tool()), "bad bad not-shown not-shown not-shown ");
  EXPECT_EQ(standings(one_tool("weir::Command::run"), Doctor()), "good good not-shown not-shown not-shown ");
  EXPECT_EQ(standings(MadeFlows(Files{{"a.cpp", ""}})), "not-shown not-shown not-shown not-shown not-shown ");
  MadeFlows broken = one_tool("weir::Command::run");
  broken.outcome.coverage.gaps.push_back({rules::Gap::skipped, ir::intern("b.cpp")});
  EXPECT_EQ(standings(broken), "not-shown not-shown not-shown not-shown not-shown ");
}

TEST(Questions, FollowTheDoctorsWorstProbe) {
  const MadeFlows mapped = one_tool("weir::Sandbox::run");
  EXPECT_EQ(standings(mapped, doctor_with("pass")), "good good good good good ");
  EXPECT_EQ(standings(mapped, doctor_with("fail")), "good good good bad good ");
  EXPECT_EQ(standings(mapped, doctor_with("inconclusive")), "good good good not-shown good ");
  Doctor weaker = doctor_with("pass");
  weaker.lacked = {"Landlock"};
  EXPECT_EQ(standings(mapped, weaker), "good good partly partly partly ");
}

TEST(Questions, AGoodSandboxSaysNothingOfToolsOutsideIt) {
  MadeFlows waived = one_tool();
  waived.waive({.entry = "bash"});
  EXPECT_EQ(standings(waived, doctor_with("pass")), "partly partly partly partly partly ");
  EXPECT_EQ(standings(one_tool("weir::Command::run"), doctor_with("pass")), "good good partly partly partly ");
}

TEST(Questions, ACommandInASandboxIsInside) {
  MadeFlows made = one_tool("weir::Command::run");
  made.outcome.sandboxed_runs = {made.find("system(c)")};
  EXPECT_EQ(standings(made, doctor_with("pass")), "good good good good good ");
}

TEST(Matrix, ACellShowsItsWorstFlowAndABaselineGuardsNothing) {
  MadeFlows made = one_tool("weir::Command::run");
  made.add({"bash", "bash", "bash", "a.command", "system(c)"});
  flow::Flow& path = made.add({"bash", "bash", "bash", "a.command", "system(c)"});
  path.rule = rules::Rule::path;
  path.mapper = "weir::Root::read";
  const std::vector rows{findings::row_for(one_tool().judged().findings.at(0), "app/a.cpp")};
  const llvm::json::Value facts = audit(made.judged(rows), {}, "");
  EXPECT_EQ(at(facts, "verdict"), "clean");
  EXPECT_EQ(at(facts, "matrix/0/cells/0/state"), "unguarded");
  EXPECT_EQ(at(facts, "matrix/0/cells/1/state"), "none");
  EXPECT_EQ(at(facts, "matrix/0/cells/3/state"), "mapped");
  EXPECT_THAT(audit_page(facts), HasSubstr("Passes the gate, with unguarded flows"));
}

TEST(Matrix, HasARowForAToolWithNoFlow) {
  MadeFlows made = one_tool();
  made.result.tools = {{"add", "add", made.find("run(Text")}, {"bash", "dispatch", made.find("a.command")}};
  const llvm::json::Value facts = audit(made.judged(), {}, "");
  EXPECT_EQ(facts.getAsObject()->getArray("matrix")->size(), 2);
  EXPECT_EQ(at(facts, "matrix/0/tool") + " " + at(facts, "matrix/0/entry"), "add app/a.cpp:2");
  EXPECT_EQ(at(facts, "matrix/0/cells/0/state"), "none");
  EXPECT_EQ(at(facts, "matrix/1/cells/0/state"), "unguarded");
}

TEST(Page, KeepsTextAsText) {
  const std::string page = audit_page(audit(one_tool("", "\"><script>{{weir}}\u202E").judged(), {}, "<b>"));
  EXPECT_THAT(page, AllOf(HasSubstr("&quot;&gt;&lt;script&gt;{{weir}}&lt;U+202E&gt;"), Not(HasSubstr("<script")),
                          HasSubstr("<h1>Weir audit: &lt;b&gt;</h1>")));
}

TEST(Page, SplitsThePictureOfManyTools) {
  MadeFlows made = one_tool();
  for (int i = 0; i < 70; ++i) made.add({"tool" + std::to_string(i), "bash", "bash", "a.command", "system(c)"});
  const std::string page = audit_page(audit(made.judged(), {}, ""));
  EXPECT_EQ(llvm::StringRef(page).count("<svg"), 3U);
  EXPECT_EQ(llvm::StringRef(page).count(R"(<text x="6" y="15">tool)"), 70U);
}

TEST(Provenance, FindsTheCommitOfABranchAPackedBranchAndAWorktree) {
  const test::ScratchDir dir;
  const auto commit = [&](const char* tree) { return at(audit({.repository = dir.path() / tree}, {}, ""), "commit"); };
  const std::string packed(40, 'a'), loose(40, 'b');
  dir.write("main/.git/HEAD", "ref: refs/heads/x\n");
  EXPECT_EQ(commit("main"), "null");
  dir.write("main/.git/packed-refs", "# pack-refs\n" + packed + " refs/heads/x\n");
  EXPECT_EQ(commit("main"), packed);
  dir.write("main/.git/refs/heads/x", loose + "\n");
  EXPECT_EQ(commit("main"), loose);
  dir.write("other/.git", "gitdir: " + (dir.path() / "main/.git/worktrees/other\n").string());
  dir.write("main/.git/worktrees/other/HEAD", "ref: refs/heads/x\n");
  dir.write("main/.git/worktrees/other/commondir", "../..\n");
  EXPECT_EQ(commit("other"), loose);
}

TEST(GuardLog, IsCountedOnThePage) {
  const test::ScratchDir dir;
  const std::string start =
      R"({"version":1,"event":"start","server":"a","mode":"enforce","layers":["sinks","landlock"]})";
  const std::string refusal =
      R"({"version":1,"event":"decision","tool":"<b>","argument":"c","rule":"sql","decision":"refused"})";
  const auto page_for = [&](const std::string& log) {
    return audit_page(audit(one_tool().judged(), {}, "", load_guard_log(dir.write("log", log))));
  };
  EXPECT_THAT(
      page_for(start + "\n" + refusal + "\r\n" + refusal + "\n"),
      AllOf(HasSubstr("enforce</td><td>on</td><td>1<"), HasSubstr("&lt;b&gt;"), HasSubstr("refused</td><td>2<")));
  EXPECT_THAT(page_for(start), HasSubstr("Nothing was refused"));
  EXPECT_NO_THROW(page_for(R"({"version":1,"event":"new","reason":")" + std::string(5000, '[') + "\"}"));
  EXPECT_THAT([&] { page_for(start + "\n{"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("log:2: not a line")));
}

TEST(Doctor, NamesWhatIsWrongWithAFile) {
  const test::ScratchDir dir;
  const std::string start = R"({"schema": "weir-doctor", "time": "", "host": {}, "sandbox": {"tier": "full"}, )";
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"[]", "not the output of"},
           {start + R"("schema_version": 2})", "reads version 1"},
           {start + R"("schema_version": 1, "probes": [{"id": 3}]})", "expected string at doctor.probes[0].id"}}) {
    EXPECT_THAT([&] { load_doctor(dir.write("d", text)); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace weir::report
