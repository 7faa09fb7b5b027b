// The cost of `weir-guard run` with 1,000 remembered strings. Each pair runs turn about, and the median ratio is given.
#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <nlohmann/json.hpp>
#include <random>

#include "runtime-guard/enforce/confinement.hpp"
#include "runtime-guard/enforce/judge/judge.hpp"
#include "runtime-guard/sandbox/wire.hpp"
#include "tests/support/scratch_dir.hpp"

namespace {

using namespace weir::enforcement;
using Json = nlohmann::json;
using Texts = std::vector<std::string>;
/// Does the work and returns the microseconds that one unit of it took.
using Timed = std::function<double()>;

template <class Work>
double time_of(int repeats, Work work) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i) work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / repeats;
}

void compare(const char* name, const Timed& subject, const Timed& reference) {
  std::vector<double> ours, theirs, ratios;
  for (int round = 0; round < 401; ++round) {
    if (round % 2 == 0) ours.push_back(subject());
    theirs.push_back(reference());
    if (round % 2 != 0) ours.push_back(subject());
    ratios.push_back(ours.back() / theirs.back());
  }
  for (std::vector<double>* values : {&ours, &theirs, &ratios}) std::ranges::sort(*values);
  std::printf("%-56s %9.2f us %9.2f us %8.4f\n", name, ours[200], theirs[200], ratios[200]);
}

Texts remembered() {
  const Texts words = {"src", "main", "select", "a", "the", "git", "test", "index", "lib", "notes", "fix", "build"};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  Texts texts = words;
  while (texts.size() < 1000) {
    const char joint = texts.size() % 2 == 0 ? '/' : ' ';
    std::string text;
    for (unsigned count = 1 + random() % (joint == '/' ? 4 : 30); count > 0; --count) {
      text.append(words[random() % words.size()]) += joint;
    }
    texts.push_back(text + std::to_string(texts.size()));
  }
  return texts;
}

/// A server that answers one line with one line.
class Server {
 public:
  Server(Texts command, const Texts& front = {}) {
    command.insert(command.begin(), front.begin(), front.end());
    int requests[2], responses[2];
    if (pipe2(requests, O_CLOEXEC) != 0 || pipe2(responses, O_CLOEXEC) != 0) throw std::runtime_error("no pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, requests[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, responses[1], STDOUT_FILENO);
    posix_spawn(&id_, command[0].c_str(), &actions, nullptr, weir::sandbox::pointers_to(command).data(), environ);
    close(requests[0]);
    close(responses[1]);
    input_ = fdopen(requests[1], "w");
    output_ = fdopen(responses[0], "r");
    call("remember", {{"texts", remembered()}});
  }
  ~Server() {
    std::fclose(input_);
    waitpid(id_, nullptr, 0);
  }

  std::string call(const std::string& tool, const Json& arguments, const std::string& path = "") {
    // The guard reads nothing in `_meta`, so a path there stays untouched.
    const Json request = {
        {"id", 1}, {"method", "tools/call"}, {"_meta", path}, {"params", {{"name", tool}, {"arguments", arguments}}}};
    std::fputs((request.dump() + '\n').c_str(), input_);
    std::fflush(input_);
    char line[4096];
    if (!std::fgets(line, sizeof line, output_) || std::strstr(line, "weir-guard"))
      throw std::runtime_error("no answer");
    return line;
  }

 private:
  pid_t id_ = 0;
  std::FILE *input_, *output_;
};

/// Times `open` from inside, and the same system call made directly.
int serve_opens() {
  for (std::string line; std::getline(std::cin, line);) {
    const Json request = Json::parse(line);
    const std::string path = request["_meta"];
    const bool direct = request["params"]["arguments"].contains("direct");
    const double time = time_of(100, [&] {
      close(direct ? static_cast<int>(syscall(SYS_openat, AT_FDCWD, path.c_str(), O_RDONLY))
                   : open(path.c_str(), O_RDONLY));
    });
    std::cout << Json{{"id", 1}, {"result", time}} << '\n' << std::flush;
  }
  return 0;
}

/// Becomes the command under Landlock alone, with the guard's rules for a root. Given a file, it adds a rule on that
/// file itself, so that the kernel walks up no folder.
int confine(const std::string& path, char** command) {
  using weir::sandbox::Ruleset;
  const bool is_root = std::filesystem::is_directory(path);
  Ruleset ruleset = confinement_for(read_settings({.roots = {is_root ? path : "/dev/shm"}}));
  if (!is_root) ruleset.allow(path, Ruleset::Access::write);
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  ruleset.enforce();
  return execvp(command[0], command);
}

void compare_decisions() {
  Judge judge({});
  const Origin kept{std::make_shared<Call>(Call{"tool", false})};
  for (const std::string& text : remembered()) judge.learn(text, kept);
  judge.learn("buy milk", {std::make_shared<Call>()});
  const Timed spawning = [] {
    return time_of(1, [] {
      Texts words = {"/bin/true"};
      pid_t id = 0;
      posix_spawn(&id, "/bin/true", nullptr, nullptr, weir::sandbox::pointers_to(words).data(), environ);
      waitpid(id, nullptr, 0);
    });
  };
  for (const auto& [name, question] : std::vector<std::pair<const char*, Question>>{
           {"shell decision : spawning /bin/true", {.text = "grep -rnI --exclude-dir=.git -e 'buy milk' ."}},
           {"exec decision : spawning /bin/true", {Sink::exec, "/usr/bin/git", {"git", "log", "--grep", "buy milk"}}},
           {"SQL decision : spawning /bin/true", {Sink::sqlite, "SELECT body FROM notes WHERE title = 'buy milk'"}}}) {
    compare(name, [&] { return time_of(20, [&] { judge.decide(question); }); }, spawning);
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count > 3) return confine(arguments[2], arguments + 3);
  if (count > 1) return serve_opens();
  const weir::test::ScratchDir folder;
  const std::string untouched = folder.write("root/data/settings.json", "buy milk\n");
  const std::string touched = folder.write("root/data/notes.json", "");
  const std::string root = folder.path() / "root";
  const std::string self = std::filesystem::read_symlink("/proc/self/exe");
  const Texts guard = {WEIR_GUARD_PROGRAM, "run", "--root", root, "--"};
  const Texts opener = {self, "serve"};
  const Texts notes = {WEIR_NOTES_SERVER, root, root + "/notes.db"};
  Server bare_opener(opener), guarded_opener(opener, guard), bare_notes(notes), guarded_notes(notes, guard);
  // What any guard pays that has Landlock, a preloaded library and a relay, and decides nothing.
  Server least_opener(opener, {self, "confine", untouched});
  Server least_notes(notes, {"/bin/sh", "-c", R"(cat | "$@" | cat)", "sh", self, "confine", root, "env",
                             std::string("LD_PRELOAD=") + WEIR_EMPTY_LIBRARY});
  const auto opening = [](Server& server, const std::string& path, const char* how = "libc") -> Timed {
    return
        [&server, path, how] { return Json::parse(server.call("open", {{how, true}}, path))["result"].get<double>(); };
  };
  const auto calling = [](Server& server, const char* tool, const Json& arguments) -> Timed {
    return [&server, tool, arguments] { return time_of(1, [&] { server.call(tool, arguments); }); };
  };
  compare_decisions();
  compare("untouched open : without the guard", opening(guarded_opener, untouched), opening(bare_opener, untouched));
  compare("untouched open : under Landlock alone", opening(guarded_opener, untouched),
          opening(guarded_opener, untouched, "direct"));
  compare("Landlock alone, rule on the file : without the guard", opening(least_opener, untouched),
          opening(bare_opener, untouched));
  compare("open with an untrusted name : without the guard", opening(guarded_opener, touched),
          opening(bare_opener, touched));
  const Json search = {{"pattern", "buy milk"}}, find = {{"title", "buy milk"}};
  compare("call that runs sh and grep : without the guard", calling(guarded_notes, "search", search),
          calling(bare_notes, "search", search));
  compare("Landlock, empty library and cat : without the guard", calling(least_notes, "search", search),
          calling(bare_notes, "search", search));
  compare("call that runs one query : without the guard", calling(guarded_notes, "find_notes", find),
          calling(bare_notes, "find_notes", find));
  const std::string script = WEIR_TEST_SERVERS "/unsafe.mjs";
  const Texts node = {"/usr/bin/env", "node", script, root, root + "/notes.db"};
  Server bare_node(node), guarded_node(node, guard);
  compare("Node's call that runs sh and grep : without the guard", calling(guarded_node, "search", search),
          calling(bare_node, "search", search));
}
