#include <gmock/gmock.h>

#include "analyzer/cli/pipeline.hpp"
#include "tests/support/scratch_dir.hpp"

namespace weir::findings {
namespace {

/// Each run's line says `inside` or `outside`.
void expect_as_marked(const std::string& code) {
  const test::ScratchDir tree;
  tree.write("a.cpp", R"(#include <weir/command.hpp>
    #include <weir/sandbox.hpp>
    using weir::Command;
    const weir::Shape shape = {"make", weir::slot::text("a")};
    std::string text(const weir::Untrusted& given) { return given.unchecked_text(); }
    )" + code);
  const Outcome outcome =
      cli::check({.project = {.paths = {tree.path()}, .flags = {"-isystem", WEIR_SOURCE "/runtime-guard/include"}}});
  std::set<std::uint32_t> lines;
  for (const flow::Flow& flow : outcome.mapped) {
    const ir::Position& at = flow.trace.back().position;
    const std::string_view line = outcome.text.line(at.file, at.line);
    EXPECT_EQ(outcome.is_sandboxed(flow), line.ends_with("inside")) << line;
    lines.insert(at.line);
  }
  EXPECT_EQ(lines.size(), llvm::StringRef(code).count("side\n"));
}

TEST(SandboxedRuns, AreToldFromThoseOnTheHost) {
  expect_as_marked(R"(
    const Command global(weir::Sandbox(), shape);
    struct Tools { Command boxed{weir::Sandbox(), shape}, plain{shape}; } all_tools;
    void replace(Command& command);
    void tool(const weir::Untrusted& given, const Tools& tools, const Command& passed, bool flag) {
      const std::string a = text(given);
      static const Command local(weir::Sandbox(), shape), host(shape);
      Command copy = local, either = local, replaced = local;
      if (flag) either = host;
      replace(replaced);
      global.run({a});                           // inside
      local.run({a});                            // inside
      copy.run({a});                             // inside
      tools.boxed.run({a});                      // inside
      Command(weir::Sandbox(), shape).run({a});  // inside
      (local | global).run({a});                 // inside
      host.run({a});                             // outside
      tools.plain.run({a});                      // outside
      either.run({a});                           // outside
      replaced.run({a});                         // outside
      (local | host).run({a});                   // outside
      passed.run({a});                           // outside
      (flag ? local : host).run({a});            // outside
      local.fill({a});                           // outside
    })");
}

TEST(SandboxedRuns, AreAllRunsWhereEveryCommandHasASandbox) {
  expect_as_marked(R"(
    void run(const Command& command, const std::string& a) {
      command.run({a});  // inside
    }
    void tool(const weir::Untrusted& given) { run(Command(weir::Sandbox(), shape), text(given)); })");
}

}  // namespace
}  // namespace weir::findings
