// generate_agent FOLDER LINES [SEED]: writes an agent of about so many lines, and says how many true flows it has.
//
// Each module has a tool and a chain of helpers that carries the tool's argument to a sink, or a constant if the tool
// is safe. The rest of the module, about four fifths, never sees the model's text.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <string>

namespace {

using Values = std::map<std::string, std::string>;

constexpr const char* core_header = R"(#pragma once
#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

struct Tool {
  virtual ~Tool() = default;
  virtual std::string execute(const nlohmann::json& input) = 0;
};
struct Registry {
  std::map<std::string, std::unique_ptr<Tool>> tools;
  std::map<std::string, std::function<std::string(const nlohmann::json&)>> handlers;
};
std::string quoted_text(const std::string& text);
)";

constexpr const char* main_source = R"(#include <iostream>
#include "agent/core.hpp"

struct ToolCall {
  std::string name, arguments;
};
std::string quoted_text(const std::string& text) { return "'" + text + "'"; }
@declarations@
int main() {
  Registry registry;
@registrations@
  std::vector<ToolCall> calls;
  const nlohmann::json reply = nlohmann::json::parse(std::cin);
  for (const auto& call : reply["choices"][0]["message"]["tool_calls"]) {
    calls.push_back({call["function"]["name"].get<std::string>(), call["function"]["arguments"].get<std::string>()});
  }
  for (const ToolCall& call : calls) {
    const nlohmann::json input = nlohmann::json::parse(call.arguments);
    const auto tool = registry.tools.find(call.name);
    std::cout << (tool != registry.tools.end() ? tool->second->execute(input) : registry.handlers.at(call.name)(input));
  }
}
)";

constexpr const char* module_header = R"(#pragma once
#include "agent/core.hpp"

namespace m@id@ {
struct Job {
  std::string target, label;
  std::vector<std::string> notes;
  int attempts = 0;
};
std::string step0(const Job& job);
std::string report0(const std::vector<Job>& jobs, int limit);
}
)";

constexpr const char* module_start = R"(#include "agent/m@id@.hpp"
#include <cstdlib>
#include <fstream>
#include <sstream>
#include "agent/m@other@.hpp"

namespace m@id@ {
std::string step@n@(const Job& job) {
  @sink@
  return job.label;
}
std::string report@reports@(const std::vector<Job>& jobs, int limit) {
  return m@other@::report0({{"status", std::to_string(jobs.size())}}, limit - 1);
}
)";

constexpr const char* sinks[] = {
    "std::system((\"grep -r \" + quoted_text(job.target) + \" .\").c_str());",
    "std::ofstream(job.target) << job.label;",
    "if (FILE* pipe = popen(job.target.c_str(), \"r\")) pclose(pipe);",
};

constexpr const char* hops[] = {
    "next.target = job.target.substr(0, 4096);",
    "std::ostringstream out;\n  out << job.target << job.attempts;\n  next.target = out.str();",
    "std::vector<Job> queue{job};\n  next.target = queue.back().target;",
    "const auto held = std::make_shared<Job>(job);\n  next.target = held->target;",
    "for (const char c : job.target) {\n    if (c != '\\r') next.target += c;\n  }",
};

constexpr const char* step = R"(std::string step@n@(const Job& job) {
  Job next;
  next.label = job.label;
  next.attempts = job.attempts + 1;
  @hop@
  return step@next@(next);
}
)";

constexpr const char* report = R"(std::string report@n@(const std::vector<Job>& jobs, int limit) {
  if (limit <= 0) return "none";
  std::map<std::string, int> counts;
  std::vector<Job> late;
  for (const Job& job : jobs) {
    counts[job.label] += job.attempts;
    if (job.attempts > @n@) late.push_back(job);
  }
  std::string text;
  for (const auto& [label, count] : counts) {
    text += quoted_text(label) + ": " + std::to_string(count) + "\n";
  }
  return text + report@next@(late, limit - 1);
}
)";

constexpr const char* handler = R"((const nlohmann::json& input) {
    m@id@::Job job;
    job.@tainted@ = input.at("target").get<std::string>();
    job.@clean@ = "notes.txt";
    return m@id@::step0(job) + m@id@::report0({{"status", "done"}}, 8);
  })";

constexpr const char* registrations[] = {
    R"(}
struct Tool@id@ : Tool {
  std::string execute@handler@
};
void add@id@(Registry& registry) { registry.tools["tool@id@"] = std::make_unique<Tool@id@>(); }
)",
    R"(}
void add@id@(Registry& registry) {
  registry.handlers["tool@id@"] = []@handler@;
}
)",
};

/// Replaces each @name@.
std::string fill(std::string text, const Values& values) {
  for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@', at)) {
    const std::size_t end = text.find('@', at + 1);
    text.replace(at, end + 1 - at, values.at(text.substr(at + 1, end - at - 1)));
  }
  return text;
}

std::string module_source(int id, bool vulnerable, std::mt19937& random) {
  const auto pick = [&](const auto& choices) { return choices[random() % std::size(choices)]; };
  const unsigned steps = 3 + random() % 18;
  const unsigned reports = 15 + random() % 30;
  Values values{{"id", std::to_string(id)},
                {"other", std::to_string(random() % std::max(id, 1))},
                {"n", std::to_string(steps)},
                {"reports", std::to_string(reports)},
                {"sink", pick(sinks)},
                {"handler", handler},
                {"tainted", vulnerable ? "target" : "label"},
                {"clean", vulnerable ? "label" : "target"}};
  std::string text = fill(module_start, values);
  for (const auto& [function, count] : {std::pair(step, steps), std::pair(report, reports)}) {
    for (unsigned next = count; next > 0; --next) {
      text += fill(function, {{"n", std::to_string(next - 1)}, {"next", std::to_string(next)}, {"hop", pick(hops)}});
    }
  }
  return text + fill(pick(registrations), values);
}

}  // namespace

int main(int argc, char** argv) {
  const long wanted = argc >= 3 ? std::strtol(argv[2], nullptr, 10) : 0;
  if (wanted <= 0 || std::filesystem::exists(argv[1])) {
    std::fputs("usage: generate_agent NEW_FOLDER LINES [SEED]\n", stderr);
    return 2;
  }
  std::mt19937 random(argc > 3 ? std::strtoul(argv[3], nullptr, 10) : 1);
  long lines = 0;
  const auto write = [&](const std::string& name, const std::string& text) {
    const std::filesystem::path path = std::filesystem::path(argv[1]) / name;
    std::filesystem::create_directories(path.parent_path());
    if (!(std::ofstream(path) << text).flush()) throw std::runtime_error("cannot write " + path.string());
    lines += std::ranges::count(text, '\n');
  };
  write("CMakeLists.txt",
        "project(agent CXX)\nset(CMAKE_CXX_STANDARD 17)\nfile(GLOB_RECURSE sources src/*.cpp)\n"
        "add_executable(agent ${sources})\ntarget_include_directories(agent PRIVATE include)\n");
  write("include/agent/core.hpp", core_header);
  Values wiring;
  int modules = 0;
  int flows = 0;
  do {
    const Values id{{"id", std::to_string(modules)}, {"group", std::to_string(modules / 50)}};
    const bool vulnerable = random() % 4 == 0;
    flows += vulnerable ? 1 : 0;
    write(fill("include/agent/m@id@.hpp", id), fill(module_header, id));
    write(fill("src/group@group@/m@id@.cpp", id), module_source(modules++, vulnerable, random));
    wiring["declarations"] += fill("void add@id@(Registry& registry);\n", id);
    wiring["registrations"] += fill("  add@id@(registry);\n", id);
  } while (lines < wanted);
  write("src/main.cpp", fill(main_source, wiring));
  std::printf("%ld lines, %d tools, %d true flows\n", lines, modules, flows);
}
