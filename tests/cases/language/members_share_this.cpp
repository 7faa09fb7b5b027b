// Handlers capture this.
#include "prelude.hpp"

struct Server { string folder = ".", editor = "vi"; std::map<string, std::function<void(const json&)>> tools;
  Server() {
    tools["enter"] = [this](const json& a) { folder = a["path"]; };
    tools["list"] = [this](const json&) {
      RUN("ls " + folder);  // expect: shell
      RUN(editor);
    };
  }
  void serve() { for (string l; getline(std::cin, l);) { auto c = json::parse(l); tools.at(c["name"])(c["arguments"]); } } };
int main() { Server s; s.serve(); }
