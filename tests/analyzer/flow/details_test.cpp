// What a flow says besides where its sink is.
#include <gmock/gmock.h>

#include "tests/analyzer/flow/checked_tree.hpp"

namespace weir {
namespace {

using test::check_program;
using testing::UnorderedElementsAre;

std::vector<std::string> tools_and_arguments(const findings::Outcome& outcome) {
  std::vector<std::string> names;
  names.reserve(outcome.findings.size());
  for (const findings::Finding& finding : outcome.findings)
    names.push_back(finding.flow.tool + "." + finding.flow.argument);
  return names;
}

TEST(Details, ToolsThatShareASinkAreSeparateFindings) {
  const auto outcome = check_program(R"(
    static void run(const string& line) { system(line.c_str()); }
    static string get(const Args& args, const string& key) { return args.at(key); }
    struct Tool { virtual string name() = 0; virtual void execute(const Args&) = 0; };
    struct Bash : Tool {
      string name() override { return "bash"; }
      void execute(const Args& args) override { run(get(args, "command")); }
    };
    struct Cat : Tool {
      string name() override;
      void execute(const Args& args) override { run("cat " + args.at("path")); }
    };
    void add(std::map<string, Tool*>& objects) { objects["cat"] = new Cat; }
    static void list(const Args& args) { run("ls " + args.at("folder")); }
    std::map<string, std::function<void(const Args&)>> tools;
    void add() { tools["grep"] = [](const Args& args) { run("grep " + args.at("pattern") + " " + args.at("file")); }; }
    void dispatch(const string& name, Tool& tool) {
      if (name == "list") list(call());
      tools[name](call());
      tool.execute(call());
    })");
  EXPECT_THAT(tools_and_arguments(outcome),
              UnorderedElementsAre("bash.command", "cat.path", "list.folder", "grep.pattern", "grep.file"));
  for (const findings::Finding& finding : outcome.findings) {
    EXPECT_EQ(finding.flow.whole, finding.flow.tool == "bash");
    EXPECT_TRUE(finding.flow.tool != "bash" || finding.flow.entry == "Bash::execute") << finding.flow.entry;
  }
}

TEST(Details, ANameIsToldFromTheWordsAroundIt) {
  const auto outcome = check_program(R"(
    #define RUN(key) system(args.at(key).c_str())
    using Handler = std::function<void(const Args&)>;
    struct Spec { string description, name; Handler handler; };
    std::map<string, Spec> specs;
    void add(Spec spec) { specs[spec.name] = spec; }
    struct Builder { Spec spec; Builder& group(string); Builder& named(string); Builder& param(string);
                     void handle(Handler handler) { spec.handler = handler; add(spec); } };
    struct Tool { Tool() = default; explicit Tool(string id) : name_(id) {} string name_; virtual void run(const Args&) = 0; };
    struct Based : Tool { Based() : Tool("based") {} void run(const Args& args) override { [&] { RUN("based"); }(); } };
    struct Field : Tool { Field() { name_ = "field"; } void run(const Args& args) override { RUN("field"); } };
    void serve(const string& method, const string& name, Tool& tool) {
      add({.description = "Runs", .name = "designated", .handler = [](const Args& args) { RUN("designated"); }});
      Spec spec;
      spec.description = "Lists"; spec.name = "first"; spec.handler = [](const Args& args) { RUN("first"); }; add(spec);
      spec.name = "second"; spec.handler = [](const Args& args) { RUN("second"); }; add(spec);
      Builder().group("files").named("built").param("limit").handle([](const Args& args) { RUN("built"); });
      const Args args = call();
      specs[name].handler(args);
      tool.run(args);
      if (method == "call") { if (name == "inner") RUN("inner"); }
    })");
  EXPECT_THAT(tools_and_arguments(outcome),
              UnorderedElementsAre("based.based", "field.field", "designated.designated", "first.first",
                                   "second.second", "built.built", "inner.inner"));
}

TEST(Details, AHomeMadeEscaperIsNamedAsACheck) {
  const auto outcome = check_program(R"(
    static string shell_quote(const string& text) { return "'" + text + "'"; }
    void list() { system(("ls " + shell_quote(call()["folder"])).c_str()); })");
  ASSERT_EQ(outcome.findings.size(), 1);
  ASSERT_EQ(outcome.findings[0].flow.checks.size(), 1);
  EXPECT_EQ(outcome.findings[0].flow.checks[0].function, "shell_quote");
}

TEST(Details, ToolsWithNoFlowAreListedToo) {
  const auto outcome = check_program(R"(
    struct Tool { virtual string name() = 0; virtual void execute(const Args&) = 0; };
    struct Clock : Tool {
      string name() override { return "clock"; }
      void execute(const Args&) override {}
    };
    std::map<string, std::function<void(const Args&)>> tools;
    std::map<string, std::function<void(const string&)>> menu;
    void add() {
      tools["echo"] = [](const Args& args) { puts(args.at("text").c_str()); };
      menu["quit"] = [](const string& word) { puts(word.c_str()); };
    }
    void dispatch(const string& name, Tool& tool) {
      const Args args = call();
      if (name == "sum") printf("%d", stoi(args.at("a")) + stoi(args.at("b")));
      if (name == "help") puts("no tool");
      tools[name](args);
      tool.execute(args);
      menu[name](name);
    })");
  EXPECT_THAT(outcome.findings, testing::IsEmpty());
  std::vector<std::string> names;
  std::ranges::transform(outcome.tools, std::back_inserter(names), &flow::Tool::name);
  EXPECT_THAT(names, testing::ElementsAre("clock", "echo", "sum"));
}

TEST(Details, NoToolOfALargeRegistryIsLost) {
  for (const int count : {60, 131}) {
    std::string code =
        "struct Registry { std::map<string, std::function<void(const Args&)>> tools; };\n"
        "static void dispatch(Registry& registry, const string& name) { registry.tools.at(name)(call()); }\n"
        "void serve(const string& name) { Registry registry;\n";
    for (int i = 0; i < count; ++i) {
      code.append("registry.tools[\"tool")
          .append(std::to_string(i))
          .append("\"] = [](const Args& args) { system(args.at(\"x\").c_str()); };\n");
    }
    EXPECT_EQ(check_program(code + "dispatch(registry, name); }").findings.size(), count);
  }
}

TEST(Details, KeepTheTextAroundTheHoleAndTheChecksOnTheWay) {
  const auto outcome = check_program(R"(
    static bool is_safe(const string& text) { return text.size() < 99; }
    static void run(const string& line) { system((line + " 2>&1").c_str()); }
    void search(const string& folder) {
      const string pattern = call()["pattern"];
      if (is_safe(pattern)) run("grep -r '" + pattern + "' " + folder);
    })");
  ASSERT_EQ(outcome.findings.size(), 1);
  const flow::Flow& flow = outcome.findings[0].flow;
  EXPECT_EQ(flow.before, "grep -r '");
  EXPECT_EQ(flow.after, "' … 2>&1");
  EXPECT_EQ(flow.quoting, flow::Quoting::single);
  ASSERT_EQ(flow.checks.size(), 1);
  EXPECT_EQ(flow.checks[0].function, "is_safe");
}

/// Each mapper is used in a tool named after its kind, for its own rule and then for another.
constexpr const char* mapper_uses = R"(
    void use(const string& path) {}
    void returns() { const string path = resolve(call()["returns"]); remove(path.c_str()); system(path.c_str()); }
    void fills() { string path; resolve_into(call()["fills"], path); remove(path.c_str()); system(path.c_str()); }
    void guards() {
      const string path = call()["guards"];
      if (!is_inside(path)) { fopen(path.c_str(), "r"); return; }
      remove(path.c_str());
      system(path.c_str());
    }
    void throws() { const string path = call()["throws"]; require(path); remove(path.c_str()); system(path.c_str()); })";

void expect_only_paths_are_mapped(const findings::Outcome& outcome) {
  std::vector<std::string> found, mapped;
  found.reserve(outcome.findings.size());
  mapped.reserve(outcome.mapped.size());
  for (const findings::Finding& finding : outcome.findings)
    found.push_back(finding.flow.argument + " " + finding.sink().subject);
  for (const flow::Flow& flow : outcome.mapped) mapped.push_back(flow.argument + " " + flow.mapper);
  EXPECT_THAT(found,
              UnorderedElementsAre("returns system", "fills system", "guards system", "guards fopen", "throws system"));
  EXPECT_THAT(mapped,
              UnorderedElementsAre("returns resolve", "fills resolve_into", "guards is_inside", "throws require"));
}

TEST(Mappers, ClearOnlyTheirOwnRule) {
  expect_only_paths_are_mapped(check_program(std::string(R"(
    string resolve(const string& name) { return "root/" + name; }
    void resolve_into(const string& name, string& path) { path = "root/" + name; }
    bool is_inside(const string& name);
    void require(const string& name);)") + mapper_uses,
                                             R"(
mappers:
  - {function: resolve, rules: [path], reason: r}
  - {function: resolve_into, rules: [path], maps: 1, reason: r}
  - {function: is_inside, rules: [path], guards: 0, reason: r}
  - {function: require, rules: [path], checks: 0, reason: r})"));
}

TEST(Mappers, MayBeApprovedByAnAnnotation) {
  expect_only_paths_are_mapped(check_program(std::string(R"(
    [[clang::annotate("weir: mapper rules: [path], reason: r")]] string resolve(const string& name);
    [[clang::annotate("weir: mapper rules: [path], maps: 1, reason: r")]] void resolve_into(const string&, string&);
    [[clang::annotate("weir: mapper rules: [path], guards: 0, reason: r")]] bool is_inside(const string& name);
    [[clang::annotate("weir: mapper rules: [path], checks: 0, reason: r")]] void require(const string& name);)") +
                                             mapper_uses));
}

TEST(Mappers, NeedAReasonInAnAnnotationToo) {
  EXPECT_THAT([] { check_program(R"([[clang::annotate("weir: mapper rules: [path]")]] string resolve(string);)"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("missing key 'reason'")));
}

}  // namespace
}  // namespace weir
