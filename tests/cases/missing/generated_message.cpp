// partly parsed: a message class whose generated header is absent is filled through what its methods give.
#include "job.pb.h"
#include "prelude.hpp"

void tool(const json& args) {
  const string text = args["x"];
  rpc::Job assigned, appended, nested, listed, keyed, fixed;
  *assigned.mutable_line() = text;
  RUN(assigned.line());  // expect: shell
  appended.mutable_line()->append(text);
  RUN(appended.line());  // expect: shell
  nested.mutable_step()->set_line(text);
  RUN(nested.step().line());  // expect: shell
  auto* step = listed.add_steps();
  step->set_line(text);
  RUN(listed.steps(0).line());  // expect: shell
  (*keyed.mutable_options())["a"] = text;
  RUN(keyed.options().at("a"));  // expect: shell
  *fixed.mutable_line() = "ls";
  RUN(fixed.line());
}

int main() { return serve(tool); }
