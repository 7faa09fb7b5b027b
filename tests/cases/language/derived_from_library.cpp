// Classes that derive from a library's.
#include <variant>
#include "prelude.hpp"

struct Line : string { using string::string; Line(string s) : string(std::move(s)) {} string note = "ls"; int run() const {
  return std::system(c_str());  // expect: shell
} };
struct Args : std::map<string, string> { string get(const string& k) const { return at(k); } };
struct Words : std::vector<string> { Words& operator<<(string s) { push_back(s); return *this; } };
struct Run : std::ostringstream { ~Run() {
  RUN(str());  // expect: shell
} };
struct Node : std::variant<int, string> { using variant::variant; };
struct Doc : json { Doc(const json& j) : json(j) {} string text(const char* k) const { return value(k, ""); } };
struct Reply : std::pair<string, string> { using pair::pair; };
void tool(const json& args) {
  const string t = args["x"];
  Line l(t); l.run(); RUN(l.note);
  Args a; a["k"] = t; a["j"] = "ls";
  RUN(a.get("k"));  // expect: shell
  RUN(a.get("j"));
  Words w; w << t;
  RUN(w.back());  // expect: shell
  Run() << "ls " << t;
  RUN(std::get<string>(Node(t)));  // expect: shell
  RUN(Doc(args).text("x"));  // expect: shell
  RUN(Reply("ls", t).second);  // expect: shell
  RUN(Reply("ls", t).first);
}
int main() { return serve(tool); }
