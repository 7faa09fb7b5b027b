// partly parsed: neither library is installed, and one macro is never defined.
#include <absent/json.hpp>
#include <absent/widgets.hpp>
#include <cstdlib>
#include <memory>
#include <string>

using json = absent::json;

class SERVER_EXPORT Tool {
 public:
  void run(const std::string& line) { std::system(line.c_str()); }  // expect: shell
  void run_fixed(const std::string& line) { std::system(line.c_str()); }

 private:
  widgets::Window window_;
};

void handle(const json& request) {
  auto tool = std::make_unique<Tool>();
  const json& arguments = request["params"]["arguments"];
  std::string line;
  line = arguments["line"].get<std::string>();
  widgets::show(line, "version " SERVER_VERSION);
  tool->run(line);
  tool->run_fixed(request["id"].get<std::string>());
  absent_database* database = absent_open();
  sqlite3_exec(database, ("SELECT " + line).c_str(), nullptr, nullptr, nullptr);  // expect: sql
}

// Only its shape says that the missing library calls this with a tool's arguments.
json list_folder(const json& args) {
  std::system(("ls " + args["folder"].get<std::string>()).c_str());  // expect: shell
  return {};
}

void install(kit::Server& server) {
  server.on_call([](const kit::Call& call) {
    std::system(call.arguments["line"].c_str());  // expect: shell
    std::system(call.id.c_str());
  });
}

struct Settings {
  std::string editor, title;
  void show(const json& request) {
    std::string decoded;
    title = request["arguments"]["title"].get<std::string>();
    widgets::column(title, editor);
    widgets::decode(title, decoded);
    std::system(editor.c_str());
    std::system(decoded.c_str());  // expect: shell
  }
};

void imported(const json& request) {
  using subprocess::run;
  const std::string file = request["arguments"]["file"].get<std::string>();
  run("diff", file);  // expect: exec
  run("diff", "fixed");
}

// One undeclared constant is handed a callback, and another is handed model text.
void unrelated_constants(const json& request) {
  widgets::theme.on_change([](const std::string& line) { std::system(line.c_str()); });
  widgets::show(request["arguments"], widgets::alignment);
}
