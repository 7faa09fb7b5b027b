// A function's name is forwarded by reference to bind, as in the usual thread pool.
#include <future>
#include "prelude.hpp"

template <class F, class... A> void now(F&& f, A&&... a) { std::bind(std::forward<F>(f), std::forward<A>(a)...)(); }
template <class F, class... A> void tasked(F&& f, A&&... a) {
  auto task = std::make_shared<std::packaged_task<int()>>(std::bind(std::forward<F>(f), std::forward<A>(a)...));
  (*task)();
}
std::vector<std::function<void()>> work;
template <class F, class... A> void queued(F&& f, A&&... a) {
  auto task = std::make_shared<std::packaged_task<int()>>(std::bind(std::forward<F>(f), std::forward<A>(a)...));
  work.emplace_back([task] { (*task)(); });
}
template <class F> auto promised(F f) {
  auto task = std::make_shared<std::packaged_task<string()>>(f);
  auto result = task->get_future();
  work.emplace_back([task] { (*task)(); });
  return result;
}
int a(string s) {
  return RUN(s);  // expect: shell
}
int b(string s) {
  return RUN(s);  // expect: shell
}
int c(string s) {
  return RUN(s);  // expect: shell
}
void tool(const json& args) {
  const string t = args["x"];
  now(a, t); tasked(b, t); queued(c, t);
  auto f = promised([t] { return t; });
  for (auto& w : work) w();
  RUN(f.get());  // expect: shell
}
int main() { return serve(tool); }
