#include "analyzer/cli/pipeline.hpp"

#include <gtest/gtest.h>

#include "tests/support/scratch_dir.hpp"

namespace weir::cli {
namespace {

using findings::Verdict;

TEST(Pipeline, RunsAgainAndAgainInOneProcessOnUnsavedText) {
  const test::ScratchDir tree, cache;
  const std::filesystem::path root = std::filesystem::canonical(tree.path());
  const std::string declarations = "const char* reply(void);\nvoid run(const char*);\n";
  const std::string policy = "sources: [{function: reply}]\nsinks: [{function: script, args: [0], rule: shell}]\n";
  tree.write("weir.yaml", policy);
  tree.write("run.c", "void script(const char*);\nvoid run(const char* text) { script(text); }\n");
  tree.write("tool.c", declarations + "void tool(void) { run(reply()); }\n");
  CheckRequest request{.project = {.paths = {root}}, .cache_folder = cache.path(), .today = "2030-01-01"};
  EXPECT_EQ(check(request).verdict(), Verdict::findings);

  request.project.buffers = {{root / "tool.c", declarations + "void tool(void) { reply(); run(\"ls\"); }\n"}};
  EXPECT_EQ(check(request).verdict(), Verdict::clean);

  request.project.buffers = {
      {root / "tool.c", declarations + "// weir: waive shell: by design\nvoid tool(void) { run(reply()); }\n"}};
  EXPECT_EQ(check(request).count(findings::Status::waived), 1U);

  request.project.buffers = {
      {root / "weir.yaml", policy + "waivers: [{entry: tool, rule: shell, reason: x, expires: 2030-01-01}]"}};
  EXPECT_EQ(check(request).verdict(), Verdict::clean);
  request.today = "2030-01-02";
  EXPECT_EQ(check(request).verdict(), Verdict::findings);
}

}  // namespace
}  // namespace weir::cli
