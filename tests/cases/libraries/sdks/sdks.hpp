// Declarations only: the shapes that the packs know these libraries by.
#pragma once
#pragma GCC system_header
#include <functional>
#include <nlohmann/json.hpp>
#include <string>

using Json = nlohmann::json;

namespace mcp {
struct server {
  void register_tool(const std::string& tool, std::function<Json(const Json&, const std::string&)> handler);
};
struct client {
  Json call_tool(const std::string& name, const Json& arguments);
  Json get_capabilities();
};
}  // namespace mcp

namespace agent_cpp {
struct Tool {
  virtual std::string execute(const Json& given) = 0;
  virtual void configure(const Json& settings) = 0;
};
}  // namespace agent_cpp

namespace ai {
struct GenerateResult {
  std::string text, model;
};
GenerateResult generate();
}  // namespace ai

namespace ollama {
struct response {
  const std::string& as_simple_string() const;
};
response generate(const std::string& model, const std::string& prompt);
void chat(const std::string& model, std::function<bool(const response&)> on_token);
std::string get_version();
}  // namespace ollama

struct common_chat_tool_call {
  std::string name, arguments, id;
};

namespace inja {
struct Template {};
struct Environment {
  Template parse(std::string_view source);
  std::string render(std::string_view source, const Json& data);
  std::string render(const Template& parsed, const Json& data);
};
}  // namespace inja
