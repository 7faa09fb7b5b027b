// partly parsed: the SDK is missing, and is none that Weir knows.
#include <absent/server.hpp>
#include <cstdlib>
#include <map>
#include <string>

using std::string;

struct Shell : absent::Tool {
  absent::Result call(const string& arguments_json, const absent::Context& context) override {
    std::system(arguments_json.c_str());  // expect: shell
    std::system(context.user.c_str());
    return {};
  }
  void set_editor(const string& editor) { std::system(editor.c_str()); }
};

struct Copy : absent::BaseTool {
  void invokeAsync(const std::map<string, string>& values) override {
    std::system(values.at("line").c_str());  // expect: shell
  }
};

struct Tested : absent::Plugin {
  void executeAsync(const absent::json& input) override {
    std::system(input["line"].c_str());  // expect: shell
    open(absent::json("notes"));
  }
  void open(const absent::json& params) { std::system(params["editor"].c_str()); }
};
void test() { Tested().executeAsync(absent::json("ls")); }

struct Bar : absent::ToolBar {
  void run(const string& action) override { std::system(action.c_str()); }
};

void by_name(const char* line) { std::system(line); }  // expect: shell

int main() {
  absent::Server server;
  server.add_tool("a", "Runs.", [](const absent::CallRequest& request) {
    std::system(request.get<string>("line").c_str());  // expect: shell
  });
  server.tool("b", [](string line, string session_id) {
    std::system(line.c_str());  // expect: shell
    std::system(session_id.c_str());
  });
  server.registerTool("c", [](const auto& peer, const auto& args) {
    std::system(args["line"].c_str());  // expect: shell
    std::system(peer.c_str());
  });
  absent_register_tool("d", by_name);
  server.add(absent::Tool("e", [](const string& line) { std::system(line.c_str()); }));  // expect: shell
  server.on_config([](const absent::Json& config) { std::system(config["editor"].c_str()); });
  server.setToolTip([](const string& text) { std::system(text.c_str()); });
}
