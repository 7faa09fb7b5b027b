// The checker against runtime-guard's real headers.
#include <gmock/gmock.h>

#include <set>

#include "analyzer/cli/pipeline.hpp"
#include "tests/support/scratch_dir.hpp"

namespace weir {
namespace {

using testing::UnorderedElementsAre;

const std::filesystem::path source = WEIR_SOURCE;

findings::Outcome check_with_guard(const std::filesystem::path& folder) {
  return cli::check({.project = {.paths = {folder}, .flags = {"-isystem", source / "runtime-guard/include"}}});
}

findings::Outcome check_example(const std::string& name) {
  const test::ScratchDir tree;
  std::filesystem::copy(source / "integration/examples/notes-server" / name, tree.path());
  return check_with_guard(tree.path());
}

const auto every_tool =
    UnorderedElementsAre("search", "git_log", "read_file", "write_file", "add_note", "find_notes", "render_page");

TEST(NotesServer, EachUnsafeToolIsReported) {
  std::set<std::string> tools;
  for (const findings::Finding& finding : check_example("unsafe").findings) tools.insert(finding.flow.tool);
  EXPECT_THAT(tools, every_tool);
}

TEST(NotesServer, EachGuardedToolIsMappedAndNoneReported) {
  const findings::Outcome outcome = check_example("guarded");
  EXPECT_EQ(outcome.verdict(), findings::Verdict::clean);
  std::set<std::string> tools;
  for (const flow::Flow& flow : outcome.mapped) tools.insert(flow.tool);
  EXPECT_THAT(tools, every_tool);
}

TEST(Guard, DeclaringWithModelTextOrLeavingAMapperIsReported) {
  const test::ScratchDir tree;
  tree.write("main.cpp", R"(#include <cstdio>
    #include <weir/command.hpp>
    #include <weir/sandbox.hpp>
    #include <weir/sql.hpp>
    #include <weir/template.hpp>
    #include <weir/url.hpp>
    void tool(const weir::Untrusted& given, const weir::Root& root, const weir::Database& database, weir::Sandbox& sandbox) {
      const std::string text = given.unchecked_text();
      weir::Command({"git", text}).run();
      weir::Command(root, {"git", weir::slot::text("a").after(text)}).run();
      weir::Root(text).list();
      weir::Sql(database, "SELECT " + text).run();
      weir::Template(weir::Template::html, text).render();
      weir::Url("https://" + text).fetch();
      std::system(root.locate(text)->c_str());
      sandbox.run({.command = {"ls"}, .in = text});

      std::remove(root.locate(text)->c_str());
      weir::Command({"git", weir::slot::text("a")}).run({text});
      sandbox.run({.command = {"sh", "-c", text}});
      std::system(weir::Untrusted(text).one_of({"ls", "df"})->c_str());
    })");
  const findings::Outcome outcome = check_with_guard(tree.path());
  std::vector<std::string> found;
  found.reserve(outcome.findings.size());
  for (const findings::Finding& finding : outcome.findings) {
    found.push_back(std::to_string(finding.sink().position.line) + " " + std::string(name_of(finding.flow.rule)));
  }
  EXPECT_TRUE(outcome.coverage.complete());
  EXPECT_THAT(found, UnorderedElementsAre("9 exec", "10 exec", "11 path", "12 sql", "13 template", "14 network",
                                          "15 shell", "16 path"));
}

}  // namespace
}  // namespace weir
