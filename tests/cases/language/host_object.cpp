// partly parsed: text that an absent class only shows does not come back from it.
#include <acme/host.h>
#include "prelude.hpp"

struct Panel { acme::Console* console; acme::Settings settings; acme::Logger log;
  void show(const string& t) { console->print(t); log.info(t); acme::notify(this, t); }
  void edit() { RUN(settings.get("editor")); RUN(console->read_line()); RUN(editor); }
  string editor = "vi";
};
void list(acme::Files& files, const string& name) {
  const char* folder = "notes";
  files.touch(name);
  if (files.exists(folder)) RUN(folder);
}
void tool(const json& args) { acme::Files files; list(files, args["name"]); Panel p; p.show(args["text"]); p.edit(); }
int main() { return serve(tool); }
