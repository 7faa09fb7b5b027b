// A hand-written generator and an awaiter that carries a value.
#include <coroutine>
#include "prelude.hpp"

template <class T> struct Gen {
  struct promise_type { T now; Gen get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; } std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(T v) { now = v; return {}; } void return_void() {} void unhandled_exception() {} };
  std::coroutine_handle<promise_type> h;
  struct It { std::coroutine_handle<promise_type> h; T& operator*() { return h.promise().now; } void operator++() { h.resume(); } bool operator!=(std::default_sentinel_t) { return !h.done(); } };
  It begin() { h.resume(); return {h}; } std::default_sentinel_t end() { return {}; }
  T next() { h.resume(); return h.promise().now; }
};
Gen<string> lines(string all) { std::istringstream in(all); for (string l; getline(in, l);) co_yield l; }
struct Inbox { string text; std::coroutine_handle<> waiter; bool await_ready() { return false; } void await_suspend(std::coroutine_handle<> h) { waiter = h; } string await_resume() { return text; } } inbox;
Gen<int> worker() {
  for (;;)
    RUN(co_await inbox);  // expect: shell
}
void tool(const json& args) {
  for (auto& l : lines(args["x"]))
    RUN(l);  // expect: shell
  for (auto& l : lines("ls")) RUN(l);
  RUN(lines(args["x"]).next());  // expect: shell
  worker().next(); inbox.text = args["x"]; inbox.waiter.resume();
}
int main() { return serve(tool); }
