// A value proved equal to a constant, in the ways that C++ does it.
#include <set>
#include <unordered_set>
#include <array>
#include "prelude.hpp"

const std::unordered_set<string> known{"ls", "date"};
constexpr std::array<std::string_view, 2> verbs{"ls", "date"};
bool is_known(const string& s) { return known.count(s) > 0; }
bool is_verb(std::string_view s) { return s == "ls" || s == "date"; }
void require(const string& s) { if (!known.contains(s)) throw std::invalid_argument("no"); }
std::optional<string> approved(const string& s) { if (known.contains(s)) return s; return {}; }
struct Request { string verb; };
void tool(const json& args) {
  const string a = args["a"], b = args["b"], c = args["c"], d = args["d"], e = args["e"], f = args["f"], g = args["g"];
  if (is_known(a)) RUN(a);
  if (is_verb(b)) RUN(b);
  require(c); RUN(c);
  if (auto ok = approved(d)) RUN(*ok);
  if (std::find(verbs.begin(), verbs.end(), e) != verbs.end()) RUN(e);
  const bool fine = g == "ls" || g == "date"; if (fine) RUN(g);
  if (args["h"] == "ls") RUN(args["h"]);
  Request r{args["r"]}; if (r.verb.compare("ls") == 0) RUN(r.verb);
  string m = args["m"]; if (m != "ls" && m != "date") m = "true"; RUN(m);
  RUN(known.contains(a) ? a : "true");
  if (a == b)
    RUN(a);  // expect: shell
  if (known.contains(a.substr(0, a.find(' '))))
    RUN(a);  // expect: shell
  string n = args["n"]; if (n == "ls") { n += args["o"].get<string>();
    RUN(n);  // expect: shell
  }
  if (a == "ls" || args.contains("force"))
    RUN(a);  // expect: shell
}
int main() { return serve(tool); }
