#include <gmock/gmock.h>

#include "tests/analyzer/findings/made_flows.hpp"
#include "tests/support/scratch_dir.hpp"

namespace weir::findings {
namespace {

using test::Files;
using test::MadeFlows;
using testing::HasSubstr;

MadeFlows one_flow(const std::string& file, const std::string& sink, const std::string& tool = "bash",
                   const std::string& argument = "command") {
  MadeFlows made(Files{{file, "void bash(Json a) { run(a.command); }\nvoid run(Text c) {" + sink + "; }"}});
  made.add({tool, "bash", "bash", "a.command", sink, argument});
  return made;
}

std::vector<BaselineRow> rows_of(MadeFlows made) {
  const Finding& finding = made.judged().findings.at(0);
  return {row_for(finding, made.outcome.stored_name(finding.sink().position.file))};
}

const std::string call = "system(\"ls -l \" + c)";

TEST(Baseline, SurvivesLayoutARenamedFileOrAnEditedCall) {
  const auto rows = rows_of(one_flow("a.cpp", call));
  EXPECT_EQ(one_flow("b.cpp", "system( /* it */ \"ls \"\r\n \"-l \"+c )").judged(rows).verdict(), Verdict::clean);
  EXPECT_EQ(one_flow("a.cpp", "system(renamed)").judged(rows).verdict(), Verdict::clean);
}

TEST(Baseline, SurvivesAToolsNameBeingFoundOrLost) {
  EXPECT_EQ(one_flow("a.cpp", call).judged(rows_of(one_flow("a.cpp", call, ""))).verdict(), Verdict::clean);
  EXPECT_EQ(one_flow("a.cpp", call, "").judged(rows_of(one_flow("a.cpp", call))).verdict(), Verdict::clean);
  EXPECT_EQ(one_flow("a.cpp", call, "bash", "cwd").judged(rows_of(one_flow("a.cpp", call, ""))).verdict(),
            Verdict::findings);
}

TEST(Baseline, DoesNotExcuseANewToolArgumentOrNamesake) {
  const auto rows = rows_of(one_flow("a.cpp", call));
  for (MadeFlows made : {one_flow("a.cpp", call, "grep"), one_flow("a.cpp", call, "bash", "cwd"),
                         one_flow("other_program.cpp", "system(c)")}) {
    EXPECT_EQ(made.judged(rows).verdict(), Verdict::findings);
    EXPECT_THAT(made.outcome.warnings.at(0).message, HasSubstr("stale baseline row"));
  }
}

TEST(Baseline, ARowExcusesOneFindingAndTheNewOneFails) {
  MadeFlows made(Files{{"a.cpp", "void bash(Json a) { run(a.command); }\nsystem(added);\n" + call}});
  made.add({"bash", "bash", "bash", "a.command", "system(added)"});
  made.add({"bash", "bash", "bash", "a.command", call});
  const Outcome& outcome = made.judged(rows_of(one_flow("a.cpp", call)));
  EXPECT_EQ(outcome.findings[0].status, Status::open);
  EXPECT_EQ(outcome.findings[1].status, Status::baselined);
  EXPECT_NE(outcome.findings[0].fingerprint, outcome.findings[1].fingerprint);
}

TEST(Baseline, ReadsWhatItWrote) {
  const test::ScratchDir dir;
  const auto rows = rows_of(one_flow("é \"[.cpp", call));
  EXPECT_EQ(load_baseline(dir.write("a", baseline_text(rows))), rows);
  EXPECT_EQ(load_baseline(dir.write("b", "\xEF\xBB\xBF" + baseline_text(rows))), rows);
  EXPECT_THAT(load_baseline(dir.write("c", baseline_text({}))), testing::IsEmpty());
}

TEST(Baseline, NamesWhatIsWrongWithAFile) {
  const test::ScratchDir dir;
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"", "empty"},
           {"{}", "not a baseline"},
           {"{\n,", "not valid JSON: [2:"},
           {"{\n<<<<<<< HEAD\n", "merge conflict"},
           {std::string("\xFF\xFE{\0}\0", 6), "UTF-16"},
           {std::string(1000000, '['), "nested more than 64 deep"},
           {R"({"format": "weir-baseline", "version": 2, "findings": []})", "reads version 1"},
           {R"({"format": "weir-baseline", "version": 1, "findings": [3]})", "finding 1 has no 'rule'"}}) {
    EXPECT_THAT([&] { load_baseline(dir.write("b", text)); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr(message)));
  }
}

TEST(Verdict, AMappedFlowIsEvidence) {
  MadeFlows made = one_flow("a.cpp", call);
  made.result.flows[0].mapper = "weir::Command::run";
  EXPECT_EQ(made.judged().verdict(), Verdict::clean);
  EXPECT_EQ(made.outcome.mapped.size(), 1U);
}

Verdict verdict_of(const frontend::Lowered& lowered, bool sources, const std::vector<rules::AcceptedGap>& accepted) {
  Outcome outcome{.coverage = parse_coverage({}, lowered)};
  judge(outcome, {.sources = std::vector<flow::SourceSite>(sources)}, {}, "2030-01-01");
  accept_gaps(outcome.coverage, accepted, "app");
  return outcome.verdict();
}

TEST(Verdict, EachGapMustBeAcceptedByName) {
  using enum rules::Gap;
  const ir::Name file = ir::intern("win/a.cpp");
  const ir::Unit whole{.file = file};
  EXPECT_EQ(verdict_of({{whole}}, true, {}), Verdict::clean);
  EXPECT_EQ(verdict_of({{whole}}, false, {{partly_parsed}, {skipped}}), Verdict::incomplete);
  EXPECT_EQ(verdict_of({{whole}}, false, {{no_sources}}), Verdict::clean);
  EXPECT_EQ(verdict_of({{whole}, {{"b.cpp", "crashed"}}}, true, {{partly_parsed}}), Verdict::incomplete);
  EXPECT_EQ(verdict_of({{whole}, {{"b.cpp", "crashed"}}}, true, {{skipped}}), Verdict::clean);
  for (const ir::Unit& unit : {ir::Unit{.file = file, .error_count = 1},
                               {.file = file, .missing_headers = {file}},
                               {.file = file, .stand_ins = {file}}}) {
    EXPECT_EQ(verdict_of({{unit}}, true, {}), Verdict::incomplete);
    EXPECT_EQ(verdict_of({{unit}}, true, {{partly_parsed, {"app/mac/**"}}}), Verdict::incomplete);
    EXPECT_EQ(verdict_of({{unit}}, true, {{partly_parsed, {"app/win/**"}}}), Verdict::clean);
  }
}

TEST(Verdict, AScanOfNothingIsNeverClean) {
  using enum rules::Gap;
  EXPECT_EQ(verdict_of({}, false, {{no_sources}, {partly_parsed}, {skipped}}), Verdict::incomplete);
}

}  // namespace
}  // namespace weir::findings
