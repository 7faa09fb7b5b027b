// Less usual members of the standard library.
#include <set>

#include "prelude.hpp"

void tool(const json& args) {
  const string t = args["x"];
  { string s = t; s.erase(); s += "ls"; RUN(s); }
  { string s = "ls "; s.insert(3, t.c_str(), 4); RUN(s); }  // expect: shell
  { string s = "ls "; s.insert(3, t, 0, 4); RUN(s); }  // expect: shell
  { string s = "ls "; s.resize(9, t[0]); RUN(s); }  // expect: shell
  { std::vector<string> a{t}, b{"x"}, o; std::transform(a.begin(), a.end(), b.begin(), std::back_inserter(o), [](auto& x, auto& y) { return y + x; }); RUN(o[0]); }  // expect: shell
  { std::vector<string> a{t}; std::vector<string> b(1); std::fill_n(b.begin(), 1, t); RUN(b[0]); }  // expect: shell
  { string s = "ls"; std::replace_if(s.begin(), s.end(), [](char c) { return c == 'a'; }, t[0]); RUN(s); }  // expect: shell
  { std::map<string, string> m; m.emplace_hint(m.end(), "a", t); RUN(m["a"]); }  // expect: shell
  { std::set<string> m; m.emplace_hint(m.end(), t); RUN(*m.begin()); }  // expect: shell
  { std::set<string> m{t}; RUN(m.extract(m.begin()).value()); }  // expect: shell
  { std::set<string> m{t}; RUN(*m.equal_range("a").first); }  // expect: shell
  { std::set<string> m{t}; RUN(*m.crbegin()); }  // expect: shell
  { std::map<int, string> m{{1, t}}; RUN(m.crbegin()->second); }  // expect: shell
  { std::stringstream s; s.rdbuf()->sputn(t.data(), 3); RUN(s.str()); }  // expect: shell
  { std::stringstream s(t); string o; o += s.rdbuf()->sbumpc(); RUN(o); }  // expect: shell
  { std::stringstream s(t), u; u.swap(s); RUN(u.str()); }  // expect: shell
  { std::vector<string> v{t, "ls"}; RUN(v.back()); }
  { std::vector<string> v{"ls", t}; RUN(v.back()); }  // expect: shell
  { std::vector<string> v{t, "ls"}; v.pop_back(); RUN(v.back()); }  // expect: shell
  { std::vector<string> v{"ls"}; v.resize(2, t); RUN(v.back()); }  // expect: shell
  { string s = t; string("ls").copy(s.data(), 2); RUN(s); }  // expect: shell
  { std::vector<string> v{t}; std::fill_n(std::back_inserter(v), 1, "a"); v.back() = "ls"; RUN(v[0]); }  // expect: shell
  { char b[99]; stpcpy(stpcpy(b, t.c_str()), " -l"); RUN(b); }  // expect: shell
  std::filesystem::last_write_time(t, std::filesystem::file_time_type());  // expect: path
  std::filesystem::last_write_time(t);
}

int main() { return serve(tool); }
