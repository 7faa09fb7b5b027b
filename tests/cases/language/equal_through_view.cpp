// Equality with a constant, through string_view and a boolean.
#include "prelude.hpp"

bool is_verb(const string& s) { return s == "ls" || s == "date"; }
bool is_verb_view(std::string_view s) { return s == "ls"; }
void tool(const json& args) {
  const string a = args["a"], b = args["b"], c = args["c"];
  if (is_verb(a)) RUN(a);
  if (is_verb_view(b)) RUN(b);
  if (std::string_view(c) == "ls") RUN(c);
  if (!is_verb(a))
    RUN(a);  // expect: shell
}
int main() { return serve(tool); }
