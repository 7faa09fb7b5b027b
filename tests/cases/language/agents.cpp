// The shapes of real agents: a pool, a private parser, a table of members, a singleton, each reply format.
#include <spawn.h>
#include <unistd.h>
#include <condition_variable>
#include <fstream>
#include <functional>
#include <future>
#include <iostream>
#include <nlohmann/json.hpp>
#include <queue>
#include <sstream>
#include <thread>
using std::string; using nlohmann::json;
#define RUN(t) std::system(string(t).c_str())
class Pool { std::queue<std::function<void()>> jobs; std::vector<std::thread> ts; std::mutex m;
 public: Pool() { ts.emplace_back([this] { for (;;) { auto j = std::move(jobs.front()); jobs.pop(); j(); } }); }
  template <class F> auto submit(F f) { auto task = std::make_shared<std::packaged_task<decltype(f())()>>(std::move(f)); auto r = task->get_future(); jobs.push([task] { (*task)(); }); return r; } };
struct Ctx { json args; string workspace; };
struct Val { std::map<string, Val> obj; string str; const Val& operator[](const string& k) const { return obj.at(k); } };
Val parse_val(std::istream& in) { Val v; string k; while (in >> k) { if (k == "{") { in >> k; v.obj[k] = parse_val(in); } else v.str = k; } return v; }
struct Server { std::map<string, void (Server::*)(const json&)> table{{"a", &Server::a}}; string cwd = "/"; 
  void a(const json& j) { RUN(j["c"].get<string>()); RUN(cwd); }  // expect: shell
  void handle(const json& r) { (this->*table.at(r["name"]))(r["arguments"]); } };
static int run(const string& prog, std::vector<string> args) { std::vector<char*> v{const_cast<char*>(prog.c_str())}; for (auto& a : args) v.push_back(a.data()); v.push_back(nullptr);
  return execvp(v[0], v.data()); }  // expect: build
struct Config { static Config& get() { static Config c; return c; } string dir, editor = "vi"; };
void later_use() { RUN(Config::get().dir);  // expect: shell
  RUN(Config::get().editor); }
class Script { string path_; public: Script(const string& body) : path_("/tmp/s" + std::to_string(getpid()) + ".sh") { std::ofstream(path_) << body; } const string& path() const { return path_; } };
struct Msg { string role, content; };
int main() {
  const auto request = json::parse(std::cin);
  const string t = request["params"]["arguments"]["x"];
  Pool pool;
  pool.submit([t] { RUN(t); });  // expect: shell
  pool.submit([s = string("ls")] { RUN(s); });
  RUN(pool.submit([t] { return t; }).get());  // expect: shell
  Ctx ctx{request["params"]["arguments"], "/w"};
  RUN(ctx.workspace);
  RUN(ctx.args.value("y", ""));  // expect: shell
  const Val v = parse_val(std::cin);
  RUN(v["params"]["arguments"]["c"].str);  // expect: shell
  RUN(v["id"].str);
  Server s; s.handle(request["params"]);
  run("make", {"-k", t});
  Config::get().dir = t; later_use();
  Script sc(t);
  RUN("bash " + sc.path());  // expect: shell
  std::vector<Msg> history{{"user", "hi"}}; history.push_back({"assistant", t});
  for (auto& m : history) RUN(m.role);
  RUN(history.back().content);  // expect: shell
  const json ollama = json::parse(std::cin);
  RUN(ollama["message"]["content"].get<string>());  // expect: shell
  const json gem = json::parse(std::cin);
  for (auto& p : gem["candidates"][0]["content"]["parts"]) RUN(p.value("text", ""));  // expect: shell
  const json mcp = json::parse(std::cin);
  RUN(mcp["result"]["content"][0]["text"].get<string>());  // expect: shell
  const json resp = json::parse(std::cin);
  for (auto& o : resp["output"]) RUN(o["content"][0]["text"].get<string>());  // expect: shell
  const json cfg = json::parse(std::ifstream("c.json"));
  RUN(cfg["build"]["input"].get<string>() + cfg["page"]["content"].get<string>() + cfg["name"].get<string>());
  for (auto it = request["params"].begin(); it != request["params"].end(); ++it) if (it.key() == "id") RUN("ls");
}
