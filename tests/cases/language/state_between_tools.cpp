// One tool stores, and another uses, through captures of one local.
#include "prelude.hpp"

struct Server { std::map<string, std::function<void(const json&)>> tools;
  void serve() { for (string l; getline(std::cin, l);) { auto c = json::parse(l); tools.at(c["name"])(c["arguments"]); } } };
int main() {
  Server s; string folder = ".", editor = "vi"; auto sessions = std::make_shared<std::map<int, string>>();
  s.tools["list"] = [&](const json&) {
    RUN("ls " + folder);  // expect: shell
    RUN(editor);
  };
  s.tools["enter"] = [&](const json& a) { folder = a["path"]; };
  s.tools["again"] = [last = string("ls")](const json& a) mutable {
    RUN(last);  // expect: shell
    last = a["line"];
  };
  s.tools["open"] = [sessions](const json& a) { (*sessions)[1] = a["line"]; };
  s.tools["use"] = [sessions](const json& a) {
    RUN(sessions->at(a["id"]));  // expect: shell
  };
  s.serve();
}
