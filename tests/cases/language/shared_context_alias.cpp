// Two parts share one context through pointers.
#include "prelude.hpp"

struct Context { string line, fixed = "ls"; };
struct Producer { Context* c; void make(const json& j) { c->line = j["x"]; } };
struct Consumer { Context* c; void use() {
  RUN(c->line);  // expect: shell
  RUN(c->fixed);
} };
void turn(Producer& p, Consumer& k, const json& j) { p.make(j); k.use(); }
void tool(const json& args) {
  Context c; Producer p{&c}; Consumer k{&c};
  turn(p, k, args);
}
int main() { return serve(tool); }
