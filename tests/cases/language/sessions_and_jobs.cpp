// Objects, callbacks and state in ordinary combinations.
#include <deque>
#include <future>
#include <mutex>
#include <regex>
#include <thread>
#include <variant>
#include "prelude.hpp"

struct Config { string shell = "sh", home = "/srv"; static Config& get() { static Config one; return one; } };
struct Message { string role, content; };
struct Session { string id = "main", folder; std::vector<Message> history; };
class Store {
 public:
  std::shared_ptr<Session> open(const string& id) { auto& slot = sessions_[id]; if (!slot) slot = std::make_shared<Session>(); return slot; }
  void save(const Session& session) { std::ofstream(Config::get().home + "/" + session.id) << session.history.back().content; }
 private:
  std::map<string, std::shared_ptr<Session>> sessions_;
} store;

struct Job { string line, log = "job.log"; std::promise<string> done; };
std::deque<std::unique_ptr<Job>> jobs;
void worker() {
  for (;;) {
    std::unique_ptr<Job> job = std::move(jobs.front());
    jobs.pop_front();
    RUN(job->line);  // expect: shell
    std::ofstream log(job->log);
    job->done.set_value(job->line);
  }
}

struct Shell { string line; };
struct Read { string path; };
struct Quit {};
using Event = std::variant<Shell, Read, Quit>;
std::deque<Event> events;
template <class... F> struct Overloaded : F... { using F::operator()...; };
void drain() {
  for (const Event& event : events) {
    std::visit(Overloaded{[](const Shell& shell) { RUN(shell.line); },  // expect: shell
                          [](const Read& read) { std::ifstream in(read.path); }, [](Quit) {}}, event);
  }
}

Message last_reply;
Message greeting() { Message copy = last_reply; copy.content = "ls"; return copy; }
Message stored;

void tool(const json& args) {
  const auto session = store.open("main");
  session->history.push_back({"tool", args["text"]});
  session->folder = args["folder"];
  store.save(*session);
  RUN(Config::get().shell);
  RUN(session->history[0].role);
  RUN("ls " + store.open("main")->folder);  // expect: shell
  auto job = std::make_unique<Job>();
  job->line = args["line"];
  auto result = job->done.get_future();
  jobs.push_back(std::move(job));
  RUN(result.get());  // expect: shell
  events.emplace_back(Shell{args["line"]});
  events.emplace_back(Read{"notes"});
  last_reply.content = args["text"];
  stored = greeting();
}
void later() { RUN(stored.content); }
int main() {
  std::thread(worker).detach();
  std::thread(drain).detach();
  std::thread(later).detach();
  return serve(tool);
}
