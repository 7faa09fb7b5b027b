// Two parameters name one object, and a member refers to the caller's string.
#include "prelude.hpp"

void fill_then_run(string& out, const string& in, const string& t) { out = t;
  RUN(in);  // expect: shell
}
void separate(string& out, const string& in, const string& t) { out = t; RUN(in); }
struct View { const string& line; void run() const {
  RUN(line);  // expect: shell
} };
struct Sink { string* out; void put(const string& s) const { *out += s; } };
struct Context { string line; };
struct Producer { std::shared_ptr<Context> c; void make(const json& j) { c->line = j["x"]; } };
struct Consumer { std::shared_ptr<Context> c; void use() {
  RUN(c->line);  // expect: shell
} };
struct App { std::shared_ptr<Context> c = std::make_shared<Context>(); Producer p{c}; Consumer k{c}; void turn(const json& j) { p.make(j); k.use(); } };
void tool(const json& args) {
  const string t = args["x"];
  string a = "ls"; fill_then_run(a, a, t);
  string b, c = "ls"; separate(b, c, t);
  string d = "ls"; View v{d}; d = t; v.run();
  string e; Sink{&e}.put(t);
  RUN(e);  // expect: shell
  string f = "ls -l"; std::string_view w = f; f.replace(0, 2, t);
  RUN(w);  // expect: shell
  App app; app.turn(args);
}
int main() { return serve(tool); }
