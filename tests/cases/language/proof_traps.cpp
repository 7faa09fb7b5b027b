// Comparisons that prove nothing.
#include <set>
#include <strings.h>
#include "prelude.hpp"

namespace fs = std::filesystem;
std::set<string> approved{"ls"}; string last;
struct Word { string s; bool operator==(const char* o) const { return s.starts_with(o); } };
bool is_ls(string s) { s = s.substr(0, 2); return s == "ls"; }
bool sometimes(const string& s) { if (std::getenv("ANY")) return true; return s == "ls"; }
void check(const string& s) { if (s != "ls") std::cerr << "odd"; }
void tool(const json& args) {
  const string t = args["x"];
  approved.insert(args["y"]); if (approved.count(t))
    RUN(t);  // expect: shell
  if (t == last)
    RUN(t);  // expect: shell
  last = t;
  Word w{t}; if (w == "ls")
    RUN(w.s);  // expect: shell
  if (is_ls(t))
    RUN(t);  // expect: shell
  if (sometimes(t))
    RUN(t);  // expect: shell
  check(t);
  RUN(t);  // expect: shell
  if (t.compare(0, 2, "ls") == 0)
    RUN(t);  // expect: shell
  if (!memcmp(t.data(), "ls", 2))
    RUN(t);  // expect: shell
  if (strcmp(t.c_str(), "ls") >= 0)
    RUN(t);  // expect: shell
  if (t[0] == 'l')
    RUN(t);  // expect: shell
  if (*t.c_str() == '/')
    RUN(t);  // expect: shell
  if (!strcmp(t.c_str() + t.size() - 3, ".sh"))
    RUN(t);  // expect: shell
  const char* dot = strrchr(t.c_str(), '.'); if (dot && !strcmp(dot, ".sh"))
    RUN(t);  // expect: shell
  const std::vector<string> words = args["w"]; if (words[0] == "git")
    RUN(words[1]);  // expect: shell
  const int n = args["n"]; if (words[n] == "ls")
    RUN(words[n + 1]);  // expect: shell
  if (words.front() == "ls") for (auto& each : words)
    RUN(each);  // expect: shell
  if (words.back() == "ls")
    RUN(words.front());  // expect: shell
  for (auto& each : words) if (each == "--")
    RUN(words.back());  // expect: shell
  if (args["verb"] == "run")
    RUN(args["line"]);  // expect: shell
  if (args[t] == "run")
    RUN(args["line"]);  // expect: shell
  const fs::path p = t; if (p.extension() == ".txt")
    std::ifstream{p};  // expect: path
  if (p.parent_path() == "/srv")
    std::ifstream{p};  // expect: path
  std::string_view v = t; v.remove_suffix(2); if (v == "ls")
    RUN(t);  // expect: shell
  if (string("ls date").find(t.substr(0, 2)) != string::npos)
    RUN(t);  // expect: shell
  if (*words.begin() == "ls")
    RUN(*words.rbegin());  // expect: shell
  char first[99]; strcpy(first, t.c_str()); char* word = strtok(first, " "); if (!strcmp(word, "ls"))
    RUN(strtok(nullptr, ""));  // expect: shell
}
int main() { return serve(tool); }
