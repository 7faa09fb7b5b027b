#include <gmock/gmock.h>

#include "analyzer/report/report.hpp"
#include "analyzer/report/wording.hpp"
#include "tests/analyzer/findings/made_flows.hpp"
#include "tests/analyzer/report/json_path.hpp"

namespace weir::report {
namespace {

using test::at;
using test::Files;
using test::MadeFlows;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

MadeFlows grep_tool(const std::string& sink_file = "run.cpp", const std::string& tool = "grep") {
  MadeFlows made(Files{{"grep.cpp", "void Grep::execute(Json a) {\n\trun(a[\"pattern\"]);\n}\n"},
                       {sink_file, "void run(Text c) {\r\n  /* 😀é */ system(c);\r\n}\r\n"}});
  flow::Flow& flow = made.add({tool, "Grep::execute", "execute", "a[\"pattern\"]", "system(c)", "pattern"});
  flow.before = "grep -r '";
  flow.after = "' .";
  flow.quoting = flow::Quoting::single;
  return made;
}

llvm::json::Value parsed_sarif(const findings::Outcome& outcome) { return cantFail(llvm::json::parse(sarif(outcome))); }

TEST(Text, ReadsLikeACompilersMessage) {
  EXPECT_EQ(text(grep_tool().judged(), {"/repo/app"}), R"(── tool 'grep' (Grep::execute, grep.cpp:1:12)

run.cpp:2:16: error: argument 'pattern' of tool 'grep' reaches system as part of a shell command [shell]
  in Grep::execute, grep.cpp:2
      2 | run(a["pattern"]);
        |     ^~~~~~~~~~~~ 'pattern' is picked out
  in run, run.cpp:2
      2 | /* 😀é */ system(c);
        |           ^~~~~~~~~ sink: reaches system
  text: grep -r '‹pattern›' .
  note: The quotes do not help: a ' in the text ends them.
  why: A shell runs whatever the text spells, so anyone who can steer the model can run commands as this program.
  fix: Run a fixed program with weir::Command, and pass the text in a typed slot. See 'weir explain shell'.

)");
}

TEST(Text, ShortensATraceUnlessVerbose) {
  std::string lines;
  for (int i = 10; i < 40; ++i) lines += "step" + std::to_string(i) + ";\n";
  MadeFlows made(Files{{"a.cpp", lines}});
  auto& trace = made.add({"t", "f", "step10", "step10", "step39"}).trace;
  for (int i = 11; i < 39; ++i) {
    trace.insert(trace.end() - 1, {flow::TraceStep::Kind::assign, made.find("step" + std::to_string(i)), "f", "x"});
  }
  const std::string brief = text(made.judged(), {"/repo"});
  EXPECT_EQ(llvm::StringRef(brief).count("| step"), 6U);
  EXPECT_THAT(brief, AllOf(HasSubstr("step10"), HasSubstr("step39")));
  EXPECT_EQ(llvm::StringRef(text(made.outcome, {"/repo", false, true})).count("| step"), 30U);
}

TEST(Summary, StatesCoverageAndHowToAcceptAGap) {
  MadeFlows made(Files{{"a.cpp", ""}});
  made.outcome.coverage.gaps = {{rules::Gap::partly_parsed, ir::intern("a.cpp"), "missing z.h"}};
  made.outcome.coverage.language_bytes = {{"C++", 600}, {"Python", 400}};
  EXPECT_THAT(
      summary(made.judged(), {"/repo"}),
      AllOf(HasSubstr("1 file analysed (1 partly parsed)"), HasSubstr("app/a.cpp: partly parsed: missing z.h"),
            HasSubstr("0 sources of untrusted text, 0 calls unresolved"),
            HasSubstr("40% of the source code is in languages that Weir does not read: Python"),
            HasSubstr("accept: [{gap: no-sources, reason: known when the gate was set up}, {gap: partly-parsed, "),
            testing::EndsWith("weir: no findings, but the scan is incomplete\n")));
}

TEST(Json, HoldsTheFindingRelativeToTheRepository) {
  MadeFlows made = grep_tool();
  made.result.flows[0].guessed = true;
  const llvm::json::Value out = json(made.judged());
  EXPECT_EQ(at(out, "verdict"), "findings");
  EXPECT_EQ(at(out, "findings/0/sink/file"), "app/run.cpp");
  EXPECT_EQ(at(out, "findings/0/kind"), "injection");
  EXPECT_EQ(at(out, "findings/0/confidence"), "low");
  EXPECT_EQ(at(out, "findings/0/trace/0/excerpt/marked"), "a[\"pattern\"]");
}

TEST(Sarif, LocatesTheSinkInUtf16Columns) {
  const llvm::json::Value out = parsed_sarif(grep_tool("a b#é.cpp").judged());
  const std::string sink = "runs/0/results/0/locations/0/physicalLocation/";
  EXPECT_EQ(at(out, "runs/0/results/0/ruleId"), "shell");
  EXPECT_EQ(at(out, sink + "artifactLocation/uri"), "app/a%20b%23%C3%A9.cpp");
  EXPECT_EQ(at(out, sink + "region/startColumn"), "13");
  EXPECT_EQ(at(out, sink + "region/endColumn"), "22");
  EXPECT_EQ(at(out, "runs/0/results/0/suppressions"), "[]");
  EXPECT_EQ(at(out, "runs/0/results/0/codeFlows/0/threadFlows/0/locations/1/location/message/text"),
            "sink: reaches system");
}

TEST(Sarif, LinksToTheEntryAndEscapesOnlyWhatCouldBeALink) {
  const llvm::json::Value out = parsed_sarif(grep_tool("run.cpp", R"(a[0]\b)").judged());
  EXPECT_THAT(at(out, "runs/0/results/0/message/text"),
              AllOf(HasSubstr(R"(tool 'a[0]\b')"), testing::EndsWith(" [the entry](1).")));
  EXPECT_EQ(at(out, "runs/0/results/0/relatedLocations/0/id"), "1");
}

TEST(Sarif, GivesGitLabItsTagsAndAMessageThatItKeeps) {
  std::string tool;
  for (int i = 0; i < 1000; ++i) tool += "{é";
  const llvm::json::Value out = parsed_sarif(grep_tool("run.cpp", tool).judged());
  const std::string message = at(out, "runs/0/results/0/message/text");
  EXPECT_LE(message.size(), 2048U);
  EXPECT_EQ(std::ranges::count(message, '{') % 2, 0);
  EXPECT_THAT(message, Not(HasSubstr("\uFFFD")));
  EXPECT_EQ(at(out, "runs/0/tool/driver/rules/0/properties/tags/2"), "cwe-78");
}

TEST(Sarif, NamesAFileOutsideTheRepositoryInFullAndEndsEveryRegion) {
  MadeFlows made = grep_tool();
  flow::Flow& flow = made.result.flows[0];
  flow.trace.front().position.file = ir::intern("../../opt/s dk.h");
  flow.entry_position.end_line = 0;
  const llvm::json::Value out = parsed_sarif(made.judged());
  const std::string step = "runs/0/results/0/codeFlows/0/threadFlows/0/locations/0/location/physicalLocation/";
  EXPECT_EQ(at(out, step + "artifactLocation/uri"), "file:///opt/s%20dk.h");
  EXPECT_EQ(at(out, step + "artifactLocation/uriBaseId"), "(missing)");
  EXPECT_EQ(at(out, "runs/0/results/0/relatedLocations/0/physicalLocation/region/endColumn"), "29");
}

TEST(Gitlab, KeepsApartEqualWarningsOfOneFile) {
  MadeFlows made(Files{{"a.cpp", "\n\n"}});
  made.outcome.warnings = {{{ir::intern("a.cpp"), 1}, "stale"}, {{ir::intern("a.cpp"), 2}, "stale"}};
  const llvm::json::Value out = gitlab(made.outcome);
  EXPECT_NE(at(out, "0/fingerprint"), at(out, "1/fingerprint"));
}

TEST(Formats, AWaivedFindingIsSuppressedOrLeftOut) {
  MadeFlows made = grep_tool();
  made.waive({.entry = "grep", .reason = "by design"});
  const findings::Outcome& outcome = made.judged();
  EXPECT_EQ(at(parsed_sarif(outcome), "runs/0/results/0/suppressions/0/justification"), "by design");
  EXPECT_EQ(at(json(outcome), "findings/0/status"), "waived");
  EXPECT_EQ(text(outcome, {"/repo"}), "");
  EXPECT_EQ(github(outcome), "");
  EXPECT_TRUE(gitlab(outcome).empty());
}

TEST(Formats, TextFromTheTreeStaysText) {
  MadeFlows made = grep_tool("a,b:%\n.cpp", "\x1B[2J\n::error::[a](b){0}\xFF\u202E");
  const findings::Outcome& outcome = made.judged();
  const std::string shown = "<U+001B>[2J\\n::error::[a](b){0}<FF><U+202E>";
  EXPECT_THAT(text(outcome, {"/repo"}), AllOf(HasSubstr(shown), Not(HasSubstr("\x1B"))));
  EXPECT_THAT(at(parsed_sarif(outcome), "runs/0/results/0/message/text"), HasSubstr("\\[a\\](b){{0}}"));
  EXPECT_THAT(at(gitlab(outcome), "0/description"), HasSubstr(shown));
  EXPECT_EQ(at(json(outcome), "findings/0/sink/file"), "app/a,b:%\n.cpp");
  EXPECT_THAT(markdown(outcome), HasSubstr(R"(\<U\+001B\>\[2J\\n\:\:error\:\:\[a\]\(b\))"));
  const std::string commands = github(outcome);
  EXPECT_THAT(commands, testing::StartsWith("::error file=app/a%2Cb%3A%25\\n.cpp,line=2,title="));
  EXPECT_EQ(std::ranges::count(commands, '\n'), 1);
}

TEST(Excerpt, IsCutAroundTheMarkOfALongLine) {
  const MadeFlows made(Files{{"a.cpp", std::string(100000, 'x') + " system(c) " + std::string(100000, 'y')}});
  const auto [before, marked, after] = excerpt_at(made.find("system(c)"), made.outcome.text);
  EXPECT_EQ(marked, "system(c)");
  EXPECT_LT(before.size() + after.size(), 120U);
}

}  // namespace
}  // namespace weir::report
