// Branches that constants rule out.
#include "prelude.hpp"

constexpr bool debug = false; static const bool tracing = false; enum class Mode { safe, raw };
template <bool Raw> void go(const string& s) { if constexpr (Raw) RUN(s); else RUN("ls"); }
void flagged(const string& s, bool raw = false) { if (raw) RUN(s); }
void by_mode(const string& s, Mode m) { switch (m) { case Mode::raw: RUN(s); break; default: break; } }
string pick(bool first, const string& a, const string& b) { return first ? a : b; }
bool enabled() { return false; }
[[noreturn]] void die(); void refuse() { throw 1; }
void tool(const json& args) {
  const string t = args["x"];
  if (debug) RUN(t);
  if (tracing) RUN(t);
  go<false>(t); flagged(t); by_mode(t, Mode::safe);
  RUN(pick(true, "ls", t));
  if (enabled()) RUN(t);
  bool on = false; if (on) RUN(t);
  int level = 1; if (level > 2) RUN(t);
  for (int i = 0; i < 0; ++i) RUN(t);
  string s = "ls"; if (t.size() > 9) { s = t; die(); } RUN(s);
  string u = "ls"; if (t.size() > 8) { u = t; refuse(); } RUN(u);
}
int main() { return serve(tool); }
