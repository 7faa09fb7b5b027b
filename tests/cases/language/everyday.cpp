// Everyday idioms, side by side in one function.
#include <unistd.h>
#include <dlfcn.h>
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <ranges>
#include <sstream>
#include <variant>
#include <expected>
#include <thread>
#include <set>
using std::string; using nlohmann::json; namespace fs = std::filesystem;
#define RUN(t) std::system(string(t).c_str())
struct Base { virtual ~Base() = default; string name; virtual void go() = 0; };
struct D : Base { void go() override { RUN(name); } };  // expect: shell
template <class T> struct Crtp { void run(const string& s) { static_cast<T*>(this)->impl(s); } };
struct C1 : Crtp<C1> { void impl(const string& s) { RUN(s); } };  // expect: shell
struct C2 : Crtp<C2> { void impl(const string& s) { RUN(s); } };
struct Opt { string a = "ls", b; static inline string shared; operator string() const { return b; } };
std::expected<string, string> checked(const string& s) { if (s.empty()) return std::unexpected("no"); return s; }
string quote(string s) { size_t p = 0; while ((p = s.find('\'', p)) != string::npos) { s.replace(p, 1, "'\\''"); p += 4; } return "'" + s + "'"; }
enum class Mode { a, b };
const char* name_of(Mode m) { switch (m) { case Mode::a: return "a"; default: return "b"; } }
struct Cmd { string line; Cmd& operator<<(const string& w) { line += w; return *this; } };
std::ostream& operator<<(std::ostream& o, const Opt& x) { return o << x.b; }
int main() {
  const auto request = json::parse(std::cin);
  const auto& args = request["params"]["arguments"];
  const string t = args["x"];
  std::unique_ptr<Base> b = std::make_unique<D>(); b->name = t; b->go();
  C1().run(t); C2().run("ls");
  Opt o{.b = t};
  RUN(o.a);
  string conv = o;
  RUN(conv);  // expect: shell
  Opt::shared = t;
  RUN(Opt::shared);  // expect: shell
  RUN(checked(t).value());  // expect: shell
  RUN(checked(t).error());
  RUN("ls " + quote(t));  // expect: shell
  RUN(name_of(t == "a" ? Mode::a : Mode::b));
  RUN((Cmd{} << "ls" << t).line);  // expect: shell
  std::ostringstream s; s << o;
  RUN(s.str());  // expect: shell
  s.str(""); s << "ls";
  RUN(s.str());
  for (const auto& e : fs::directory_iterator(t))  // expect: path
    std::ifstream f(e.path());  // expect: path
  if (fs::exists(t)) RUN("ls");
  dlopen(t.c_str(), 1);  // expect: eval
  printf(t.c_str());  // expect: template
  printf("%s", t.c_str());
  std::vector<string> v{t}, w;
  for (auto x : v | std::views::transform([](const string& q) { return q + "a"; })) RUN(x);  // expect: shell
  for (auto x : w | std::views::filter([](const string& q) { return !q.empty(); })) RUN(x);
  w.insert(w.end(), v.begin(), v.end());
  RUN(w[0]);  // expect: shell
  string m = std::move(v[0]);
  RUN(m);  // expect: shell
  char buf[64]; t.copy(buf, 63);
  RUN(buf);  // expect: shell
  string k = t; k.assign("ls");
  RUN(k);
  k = t; k.clear(); k += "ls";
  RUN(k);
  auto lam = [](auto&& x) { RUN(x); };  // expect: shell
  lam(t);
  auto rec = [](this auto&& self, string x, int n) -> string { return n ? self(x, n - 1) : x; };
  RUN(rec(t, 2));  // expect: shell
  RUN(t.size() > 3 ? "ls" : "df");
  RUN(std::to_string(args["n"].get<int>()) + (args["f"].get<bool>() ? "a" : "b"));
  json copy = args; copy["x"] = "ls";
  RUN(copy["x"].get<string>());
  RUN(copy["y"].get<string>());  // expect: shell
  string arr[2] = {"ls", t}; string* p = arr;
  RUN(*p);
  RUN(p[1]);  // expect: shell
  string out; for (size_t i = 0; i < t.size(); ++i) if (isalnum(t[i])) out.push_back(t[i]);
  RUN(out);  // expect: shell
  const string& r = t.empty() ? k : t;
  RUN(r);  // expect: shell
  Opt one, two; one.b = t; two.b = "ls"; Opt* pick = &two;
  RUN(pick->b);
  Opt three = one;
  RUN(three.b);  // expect: shell
  std::map<string, Opt> table; table["a"].b = t; table["b"].b = "ls";
  RUN(table["b"].b);
  std::filesystem::path full = fs::path("root"); full /= t;
  std::ofstream{full};  // expect: path
  std::ifstream in("a.txt"); string line; std::getline(in, line);
  RUN(line);
  std::getline(std::cin, line);
  RUN(line);
  setenv("A", "b", 1);
  string sw; switch (t[0]) { case 'a': sw = "ls"; break; default: sw = "df"; }
  RUN(sw);
  std::stringstream num; num << args["n"].get<double>();
  RUN(num.str());
  RUN(args["n"].dump());  // expect: shell
  std::swap(one, two);
  RUN(one.b);
  RUN(two.b);  // expect: shell
}
