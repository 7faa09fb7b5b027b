// Each file or folder in tests/cases/*/ is a program. A line that ends in `// expect: RULE` must be reported under that
// rule, and no other line may be. A case parses whole unless its first line starts with `// partly parsed`.
// A first line that starts with `// process sources` turns those on.
#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "analyzer/cli/pipeline.hpp"
#include "tests/support/scratch_dir.hpp"

namespace weir {
namespace {

namespace fs = std::filesystem;
using flow::TraceStep;

std::vector<std::string> case_names() {
  std::set<std::string> names;
  for (const fs::directory_entry& area : fs::directory_iterator(WEIR_CASES)) {
    if (!area.is_directory()) continue;
    for (const fs::directory_entry& each : fs::directory_iterator(area)) {
      if (each.path().filename() != "packages.txt") names.insert(each.path().lexically_relative(WEIR_CASES));
    }
  }
  return {names.begin(), names.end()};
}

/// A real path starts at a source, ends at the sink, and changes function only by a call, a return or shared state.
void expect_real_path(const flow::Flow& flow) {
  ASSERT_GE(flow.trace.size(), 2);
  EXPECT_EQ(flow.trace.front().kind, TraceStep::Kind::source);
  EXPECT_EQ(flow.trace.back().kind, TraceStep::Kind::sink);
  for (std::size_t i = 1; i < flow.trace.size(); ++i) {
    const TraceStep &from = flow.trace[i - 1], &to = flow.trace[i];
    EXPECT_GT(to.position.line, 0);
    const bool crosses = from.kind == TraceStep::Kind::call || from.kind == TraceStep::Kind::file ||
                         to.kind == TraceStep::Kind::returned || to.kind == TraceStep::Kind::shared;
    EXPECT_TRUE(from.function == to.function || crosses)
        << "from " << from.function << ':' << from.position.line << " to " << to.function << ':' << to.position.line;
  }
}

std::string line_of(const findings::Finding& finding) {
  const ir::Position& sink = finding.sink().position;
  return ir::text_of(sink.file).str() + ":" + std::to_string(sink.line);
}

class Cases : public testing::TestWithParam<std::string> {};

TEST_P(Cases, ReportExactlyTheMarkedLines) {
  const test::ScratchDir tree, cache;
  fs::copy(fs::path(WEIR_CASES) / GetParam(), tree.path(), fs::copy_options::recursive);
  cli::CheckRequest request{.project = {.paths = {tree.path()}}, .cache_folder = cache.path()};
  std::set<std::string> expected, found;
  bool partly_parsed = false, has_prelude = false;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(tree.path())) {
    std::ifstream text(file.path());
    int number = 1;
    for (std::string line; file.is_regular_file() && std::getline(text, line); ++number) {
      partly_parsed |= number == 1 && line.starts_with("// partly parsed");
      request.flow.process_sources |= number == 1 && line.starts_with("// process sources");
      has_prelude |= line == "#include \"prelude.hpp\"";
      static const std::regex marker(R"(// expect: (\w+))");
      if (std::smatch match; line.find("// expect") != std::string::npos && std::regex_search(line, match, marker)) {
        expected.insert(file.path().lexically_relative(tree.path()).string() + ":" + std::to_string(number) + " " +
                        match.str(1));
      }
    }
  }

  if (has_prelude) fs::copy(fs::path(WEIR_CASES) / "prelude.hpp", tree.path());
  const findings::Outcome outcome = cli::check(request);
  for (const findings::Finding& finding : outcome.findings) {
    found.insert(line_of(finding) + " " + std::string(name_of(finding.flow.rule)));
    expect_real_path(finding.flow);
  }
  for (const std::string& line : expected) EXPECT_TRUE(found.contains(line)) << "missed " << line;
  for (const std::string& line : found) EXPECT_TRUE(expected.contains(line)) << "false alarm at " << line;
  for (const findings::Gap& gap : outcome.coverage.gaps) {
    EXPECT_TRUE(partly_parsed && gap.kind == rules::Gap::partly_parsed) << gap.cause;
  }
  EXPECT_THAT(outcome.coverage.widened, testing::IsEmpty());

  // What the solver falls back on in costly code may raise false alarms, or name another rule, but misses nothing.
  for (const flow::Detail detail : {flow::Detail::by_field, flow::Detail::unordered}) {
    request.flow.detail = detail;
    found.clear();
    for (const findings::Finding& finding : cli::check(request).findings) {
      found.insert(line_of(finding));
      expect_real_path(finding.flow);
    }
    for (const std::string& line : expected)
      EXPECT_TRUE(found.contains(line.substr(0, line.rfind(' '))))
          << "missed " << line << " at detail " << static_cast<int>(detail);
  }
}

INSTANTIATE_TEST_SUITE_P(, Cases, testing::ValuesIn(case_names()),
                         [](const auto& info) { return std::regex_replace(info.param, std::regex(R"(\W)"), "_"); });

}  // namespace
}  // namespace weir
