// Each kind of source that an SDK has: a callback's parameter, a result, an override's parameter, a field and a type.
#include <cstdlib>

#include "sdks.hpp"

void serve(mcp::server& server, mcp::client& client) {
  server.register_tool("run", [](const Json& given, const std::string& session) {
    std::system(given["command"].get<std::string>().c_str());  // expect: shell
    std::system(session.c_str());                              // clean
    return Json();
  });
  std::system(client.call_tool("plan", {}).dump().c_str());  // expect: shell
  std::system(client.get_capabilities().dump().c_str());     // clean
}

struct Shell : agent_cpp::Tool {
  std::string execute(const Json& given) override {
    std::system(given["command"].get<std::string>().c_str());  // expect: shell
    return "done";
  }
  void configure(const Json& settings) override { std::system(settings.dump().c_str()); }  // clean
};

void fields(const common_chat_tool_call& call) {
  std::system(call.arguments.c_str());        // expect: shell
  std::system(call.id.c_str());               // clean
  std::system(ai::generate().text.c_str());   // expect: shell
  std::system(ai::generate().model.c_str());  // clean
}

void types() {
  std::system(ollama::generate("small", "hello").as_simple_string().c_str());  // expect: shell
  std::system(ollama::get_version().c_str());                                  // clean
  ollama::chat("small", [](const ollama::response& token) {
    return std::system(token.as_simple_string().c_str()) == 0;  // expect: shell
  });
}

void templates(inja::Environment& engine) {
  const std::string text = ai::generate().text;
  engine.render(text, {});                                             // expect: template
  const inja::Template parsed = engine.parse(text);                    // expect: template
  engine.render(parsed, {});                                           // clean: reported where it was parsed
  const std::string page = engine.render("ls {{ a }}", {{"a", text}});  // clean
  std::system(page.c_str());                                           // expect: shell
}
