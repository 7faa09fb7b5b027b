// Placeholders that reorder, and that come before a bound value.
#include "prelude.hpp"

using namespace std::placeholders;
void swapped(string fixed, string chosen) {
  RUN(fixed);
  RUN(chosen);  // expect: shell
}
void before(string chosen, string fixed) {
  RUN(chosen);  // expect: shell
  RUN(fixed);
}
struct Tools { void two(string fixed, string chosen) {
  RUN(fixed);
  RUN(chosen);  // expect: shell
} };
void tool(const json& args) {
  const string t = args["x"];
  std::bind(swapped, _2, _1)(t, "ls");
  std::bind(before, _1, "ls")(t);
  Tools tools; std::bind(&Tools::two, &tools, _2, _1)(t, "ls");
}
int main() { return serve(tool); }
