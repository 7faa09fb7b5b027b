// partly parsed: text that an absent class only shows does not come back from it.
#include <acme/host.h>
#include "prelude.hpp"

struct Panel { acme::Console* console; acme::Settings settings; acme::Logger log;
  void show(const string& t) { console->print(t); log.info(t); acme::notify(this, t); }
  void edit() { RUN(settings.get("editor")); RUN(console->read_line()); RUN(editor); }
  string editor = "vi";
};
void tool(const json& args) { Panel p; p.show(args["text"]); p.edit(); }
int main() { return serve(tool); }
