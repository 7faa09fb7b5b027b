// partly parsed
#include "engine.h"
#include "prelude.hpp"

using namespace app;

void tool(const json& args) {
  const string text = args["x"];
  Engine engine(text, "sh");
  const string started = engine.start(text);
  RUN(started);  // expect: shell
  engine.remember(text);
  engine.dispatch("remove", text);
  engine.tidy("/tmp/old");
  std::make_unique<Janitor>()->sweep(text.c_str());
}

int main() { return serve(tool); }
