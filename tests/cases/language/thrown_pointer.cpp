// An exception holds a pointer to the text.
#include "prelude.hpp"

struct Failure { std::shared_ptr<string> line; string fixed = "ls"; };
void refuse(const string& s) { throw Failure{std::make_shared<string>(s)}; }
void refuse_new(const string& s) { throw new std::runtime_error(s); }
void tool(const json& args) {
  try { refuse(args["x"]); } catch (const Failure& f) {
    RUN(*f.line);  // expect: shell
    RUN(f.fixed);
  }
  try { refuse_new(args["x"]); } catch (std::exception* e) {
    RUN(e->what());  // expect: shell
  }
}
int main() { return serve(tool); }
