// process sources
#include <coroutine>
#include <cstdlib>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

using std::string;
static string model() { return getenv("X"); }
#define RUN(text) std::system(string(text).c_str())

class Job {
 public:
  explicit Job(string line) : line_(std::move(line)) {}
  Job& append(const string& word) { line_ += word; return *this; }
  const string& line() const { return line_; }
  void run_untrusted() const { RUN(line_); }  // expect: shell
  void run_trusted() const { RUN(line_); }
  void run_with(const string& word) const { RUN(word); }  // expect: shell
  void run_first(const string& word, const string&) const { RUN(word); }
  string note = "ls";

 private:
  string line_;
};

void objects() {
  Job one(model()), other("ls");
  one.run_untrusted();
  other.run_trusted();
  RUN(one.note);
  RUN(Job("ls").append(model()).line());  // expect: shell
  RUN(std::make_unique<Job>(model())->line());  // expect: shell
  RUN(std::make_unique<Job>("ls")->line());
  std::vector<Job> jobs;
  jobs.emplace_back(model());
  RUN(jobs[0].line());  // expect: shell
  RUN(jobs[0].note);
}

void members_and_binding() {
  const Job job("ls");
  void (Job::*method)(const string&) const = &Job::run_with;
  (job.*method)(model());
  std::bind(&Job::run_first, &job, std::placeholders::_2, std::placeholders::_1)(model(), "ls");
  const std::function<void(string)> bound = std::bind([](const string& a, const string& b) {
    RUN(a);
    RUN(b);  // expect: shell
  }, "ls", std::placeholders::_1);
  bound(model());
  struct Pair { string first, second; } pair{"ls", model()};
  string Pair::*first = &Pair::first, Pair::*second = &Pair::second;
  RUN(pair.*first);
  RUN(pair.*second);  // expect: shell
}

struct Action {
  virtual ~Action() = default;
  virtual void apply(const string& text) = 0;
};
struct Execute : Action { void apply(const string& text) override { RUN(text); } };
struct Print : Action { void apply(const string&) override {} };
struct Evaluate : Action { void apply(const string& text) override { RUN(text); } };  // expect: shell
static void perform(Action& action, const string& text) { action.apply(text); }

void dispatch() {
  Execute execute;
  Print print;
  perform(execute, "ls");
  perform(print, model());
  perform(*std::make_unique<Evaluate>(), model());
}

static void with(const std::function<void(const string&)>& callback, const string& text) { callback(text); }
template <class Text> Text same(Text text) { return text; }
template <class... Words> string joined(const Words&... words) { return (string() + ... + words); }

void callables() {
  with([](const string& text) { RUN(text); }, "ls");
  with([](const string& text) { RUN(text); }, model());  // expect: shell
  string text = "ls";
  const auto by_value = [text] { RUN(text); };
  const auto by_reference = [&text] { RUN(text); };  // expect: shell
  [&] { text = model(); }();
  by_value();
  by_reference();
  RUN(same(model()));  // expect: shell
  RUN(same(string("ls")));
  RUN(joined("ls ", model()));  // expect: shell
}

struct Refused : std::runtime_error { using std::runtime_error::runtime_error; };
struct Retry { string line; };
static void refuse(const string& why) { throw Refused(why); }

void exceptions() {
  try {
    refuse(model());
  } catch (const Retry& retry) {
    RUN(retry.line);
  } catch (const std::exception& error) {
    RUN(error.what());  // expect: shell
  }
  try {
    refuse("ls");
  } catch (const std::exception& error) {
    RUN(error.what());
  }
}

void futures() {
  RUN(std::async(std::launch::async, same<string>, model()).get());  // expect: shell
  RUN(std::async([] { return string("ls"); }).get());
  std::promise<string> promise, unused;
  std::future<string> future = promise.get_future();
  std::thread worker([&] { promise.set_value(model()); });
  RUN(future.get());  // expect: shell
  RUN(unused.get_future().get());
  worker.join();
}

struct Task {
  struct promise_type {
    string value;
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(string text) { value = text; return {}; }
    void return_value(string text) { value = text; }
    void unhandled_exception() {}
  };
  bool await_ready() { return true; }
  void await_suspend(std::coroutine_handle<>) {}
  string await_resume() { return handle.promise().value; }
  std::coroutine_handle<promise_type> handle;
};

static Task echo(string text) { co_return text; }
static Task words(string text) { co_yield text; co_return ""; }

Task coroutines() {
  RUN(co_await echo(model()));  // expect: shell
  RUN(co_await echo("ls"));
  RUN(words(model()).handle.promise().value);  // expect: shell
  RUN(echo(model()).await_resume());  // expect: shell
  co_return "";
}

static string rotate(const string& a, const string& b, const string& c, int n) { return n ? rotate(b, c, a, n - 1) : a; }
static string odd(const string& text, const string& ignored, int n);
static string even(const string& text, const string& ignored, int n) { return n ? odd(text, ignored, n - 1) : text; }
static string odd(const string& text, const string& ignored, int n) { return even(text, ignored, n - 1); }

void recursion(int n) {
  RUN(rotate("a", "b", model(), n));  // expect: shell
  RUN(odd(model(), "ls", n));  // expect: shell
  RUN(odd("ls", model(), n));
}

static std::map<string, std::function<void(const string&)>>& registry() {
  static std::map<string, std::function<void(const string&)>> tools;
  return tools;
}
struct Registrar {
  Registrar(const char* name, std::function<void(const string&)> tool) { registry()[name] = std::move(tool); }
};
static const Registrar shell_tool("shell", [](const string& text) { RUN(text); });  // expect: shell
static const std::function<void(const string&)> unregistered = [](const string& text) { RUN(text); };

void self_registered(const string& name) {
  registry().at(name)(model());
  unregistered("ls");
}

class Session {
 public:
  Session() : state_(std::make_unique<State>()) {}
  void set(const string& line) { state_->line = line; }
  const string& line() const { return state_->line; }
  const string& shell() const { return state_->shell; }

 private:
  struct State { string line, shell = "sh"; };
  std::unique_ptr<State> state_;
};

void pimpl() {
  Session one, other;
  one.set(model());
  other.set("ls");
  RUN(one.line());  // expect: shell
  RUN(one.shell());
  RUN(other.line());
}

struct Cleanup {
  string line;
  ~Cleanup() { RUN(line); }  // expect: shell
};

static void run_if(bool wanted, const string& text) { if (wanted) RUN(text); }
constexpr bool debugging = false;

void scopes() {
  const Cleanup cleanup{model()};
  const bool verbose = false;
  if (debugging || verbose) RUN(model());
  run_if(false, model());
  run_if(true, "ls");
}

void statics() {
  static string last = "ls";
  RUN(last);  // expect: shell
  last = model();
}

class Mailbox {
 public:
  void put(const string& text) { text_ = text; }
  void run_untrusted() { RUN(text_); }  // expect: shell
  void run_trusted() { RUN(text_); }

 private:
  string text_;
};

void threads() {
  Mailbox one, other;
  std::thread first([&] { one.run_untrusted(); }), second(&Mailbox::run_trusted, &other);
  one.put(model());
  other.put("ls");
}
