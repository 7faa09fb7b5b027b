// A parameter is dereferenced three times with no field in between.
#include "prelude.hpp"

struct Job { string line, fixed; };
void raw(Job*** o) {
  RUN((**o)->line);  // expect: shell
  RUN((**o)->fixed);
}
void smart(const std::shared_ptr<std::shared_ptr<Job>>& o) {
  RUN((*o)->line);  // expect: shell
}
void words(const char*** argv) {
  std::system((*argv)[0]);  // expect: shell
}
void tool(const json& args) {
  Job j{args["x"], "ls"}, *p = &j, **pp = &p;
  raw(&pp);
  smart(std::make_shared<std::shared_ptr<Job>>(std::make_shared<Job>(j)));
  const char *all[]{j.line.c_str()}, **first = all;
  words(&first);
}
int main() { return serve(tool); }
