// Tool objects share a session that each was given.
#include "prelude.hpp"

struct Session { string folder = ".", editor = "vi"; };
struct Tool { virtual ~Tool() = default; virtual void call(const json&) = 0; };
struct Enter : Tool { Session& s; Enter(Session& s) : s(s) {} void call(const json& a) override { s.folder = a["path"]; } };
struct List : Tool { Session& s; List(Session& s) : s(s) {} void call(const json&) override {
  RUN("ls " + s.folder);  // expect: shell
  RUN(s.editor);
} };
struct Server { std::map<string, std::unique_ptr<Tool>> tools;
  void serve() { for (string l; getline(std::cin, l);) { auto c = json::parse(l); tools.at(c["name"])->call(c["arguments"]); } } };
int main() { Session s; Server server; server.tools["enter"] = std::make_unique<Enter>(s); server.tools["list"] = std::make_unique<List>(s); server.serve(); }
