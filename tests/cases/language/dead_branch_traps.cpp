// Branches that only look dead.
#include <atomic>
#include <charconv>
#include <thread>
#include <getopt.h>
#include "prelude.hpp"

bool allow = false; static int verbose; struct Config { bool shell = false; }; NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Config, shell)
void enable(bool* b) { *b = true; }
struct Parser { bool inside = false; void feed(const string& s) { if (inside)
  RUN(s);  // expect: shell
  inside = s == "```"; } };
void unknown_sets(bool& b); extern "C" void unknown_sets_int(int*);
void tool(const json& args) {
  const string t = args["x"];
  if (allow)
    RUN(t);  // expect: shell
  allow = true;
  bool a = false; enable(&a); if (a)
    RUN(t);  // expect: shell
  bool b = false; unknown_sets(b); if (b)
    RUN(t);  // expect: shell
  int c = 0; sscanf(t.c_str(), "%d", &c); if (c)
    RUN(t);  // expect: shell
  int d = 0; std::cin >> d; if (d == 1)
    RUN(t);  // expect: shell
  Config e; from_json(json::parse(std::cin), e); if (e.shell)
    RUN(t);  // expect: shell
  Config f; fread(&f, sizeof f, 1, stdin); if (f.shell)
    RUN(t);  // expect: shell
  bool g = false; std::ranges::for_each(t, [&](char) { g = true; }); if (g)
    RUN(t);  // expect: shell
  std::atomic<bool> h = false; std::thread([&] { h = true; }).detach(); if (h)
    RUN(t);  // expect: shell
  int i = 0; for (char ch : t) i++; if (i)
    RUN(t);  // expect: shell
  int k = 0; k |= t.size(); if (k)
    RUN(t);  // expect: shell
  Parser p; p.feed("```"); p.feed(t);
  int flag = 0; option all[]{{"shell", 0, &flag, 1}, {}}; getopt_long(0, nullptr, "", all, nullptr); if (flag)
    RUN(t);  // expect: shell
  bool l = false; args["y"].get_to(l); if (l)
    RUN(t);  // expect: shell
  bool m = false, o = true; std::swap(m, o); if (m)
    RUN(t);  // expect: shell
  bool q = false; std::tie(q, std::ignore) = std::pair(true, 1); if (q)
    RUN(t);  // expect: shell
  int status = 0; unknown_sets_int(&status); switch (status) { case 0: break; default:
    RUN(t);  // expect: shell
  }
  std::map<string, bool> on{{"shell", false}}; on[t] = true; if (on["shell"])
    RUN(t);  // expect: shell
  bool r = false; try { r = true; std::stoi(t); r = false; } catch (...) {} if (r)
    RUN(t);  // expect: shell
  bool s = false; s = !s; if (s)
    RUN(t);  // expect: shell
  int n = 0; std::from_chars(t.data(), t.data() + 1, n); if (n)
    RUN(t);  // expect: shell
  unsigned char wrap = 256 * 1; if (wrap == 0)
    RUN(t);  // expect: shell
  std::atomic<int> count{0}; count.fetch_add(1); if (count.load())
    RUN(t);  // expect: shell
  volatile bool outside = false; if (outside)
    RUN(t);  // expect: shell
}
int main() { return serve(tool); }
