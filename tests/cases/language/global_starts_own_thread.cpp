// The constructor of a global, or of a singleton, hands `this` to a thread or a callback.
#include <queue>
#include <thread>
#include "prelude.hpp"

struct Lines {
  std::queue<string> work; string fixed = "ls";
  std::thread worker{[this] {
    RUN(work.front());  // expect: shell
    RUN(fixed);
  }};
} lines;
struct Pool {
  std::queue<std::function<void()>> work;
  std::thread worker{[this] { work.front()(); }};
} pool;
struct Single {
  std::queue<std::function<void()>> work;
  std::thread worker{[this] { work.front()(); }};
  static Single& get() { static Single one; return one; }
};
struct Owned {
  std::queue<std::function<void()>> work;
  std::thread worker{[this] { work.front()(); }};
};
auto owned = std::make_unique<Owned>();
void tool(const json& args) {
  const string t = args["x"];
  lines.work.push(t);
  pool.work.push([t] { RUN(t); });  // expect: shell
  Single::get().work.push([t] { RUN(t); });  // expect: shell
  owned->work.push([t] { RUN(t); });  // expect: shell
  pool.work.push([] { RUN("ls"); });
}
int main() { return serve(tool); }
