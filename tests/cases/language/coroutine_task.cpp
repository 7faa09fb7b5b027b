// A lazy task type with symmetric transfer, exceptions and await_transform.
#include <coroutine>
#include <variant>
#include "prelude.hpp"

template <class T> struct Task {
  struct promise_type { std::variant<std::monostate, T, std::exception_ptr> result; std::coroutine_handle<> next;
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    struct Last { bool await_ready() noexcept { return false; } auto await_suspend(std::coroutine_handle<promise_type> h) noexcept { return h.promise().next; } void await_resume() noexcept {} };
    Last final_suspend() noexcept { return {}; }
    template <class U> void return_value(U&& v) { result.template emplace<1>(std::forward<U>(v)); }
    void unhandled_exception() { result = std::current_exception(); } };
  std::coroutine_handle<promise_type> h;
  auto operator co_await() { struct A { std::coroutine_handle<promise_type> h; bool await_ready() { return false; } auto await_suspend(std::coroutine_handle<> c) { h.promise().next = c; return h; } T await_resume() { return std::get<1>(h.promise().result); } }; return A{h}; }
  T get() { h.resume(); return std::get<1>(h.promise().result); }
};
struct Ask { std::function<void(std::function<void(string)>)> start; string got; bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> h) { start([this, h](string s) { got = s; h.resume(); }); } string await_resume() { return got; } };
Task<string> same(string s) { co_return s; }
Task<int> fill(string& out, string s) { out = s; co_return 0; }
Task<int> handle(json args) {
  RUN(co_await same(args["x"]));  // expect: shell
  RUN(co_await same("ls"));
  string out; co_await fill(out, args["x"]);
  RUN(out);  // expect: shell
  Ask ask{[args](auto done) { done(args["x"].template get<string>()); }};
  RUN(co_await ask);  // expect: shell
  std::vector<Task<string>> all; all.push_back(same(args["x"]));
  for (auto& t : all)
    RUN(co_await t);  // expect: shell
  auto inner = [&]() -> Task<string> { co_return args["x"].get<string>(); };
  RUN(co_await inner());  // expect: shell
  co_return 0;
}
void tool(const json& args) { handle(args).get(); }
int main() { return serve(tool); }
