// partly parsed: the header that declares these classes is absent, but their methods are defined here.
#include "engine.h"

#include <unistd.h>

#include <cstdlib>
#include <string>
#include <thread>

namespace app {

Engine::Engine(const std::string& log, std::string shell) : log_(log), shell_{shell} {}

void Engine::rotate() const {
  unlink(log_.c_str());  // expect: path
  std::system(shell_.c_str());
}

std::string Engine::start(const std::string& line, int retries) {
  std::system(line.c_str());  // expect: shell
  return wrap(line);
}

std::string Engine::wrap(const std::string& line) { return "nice " + line; }

void Engine::remember(const std::string& line) {
  last_ = line;
  this->other_ = line;
  banner_ = "date";
}

void Engine::repeat() {
  std::system(last_.c_str());   // expect: shell
  std::system(other_.c_str());  // expect: shell
  std::system(banner_.c_str());
  std::system(wrap("ls").c_str());
  std::system(this->wrap(last_).c_str());  // expect: shell
  [&] { unlink(last_.c_str()); }();        // expect: path
}

void Engine::install() { add({"remove", remove_file}); }
void Engine::add(const Entry& entry) { entries_[entry.name] = entry; }
void Engine::dispatch(const std::string& name, const std::string& text) { entries_.find(name)->second.handler(text); }

void Engine::remove_file(const std::string& name) {
  unlink(name.c_str());  // expect: path
}

void Engine::tidy(const std::string& name) { unlink(name.c_str()); }

}  // namespace app

class Janitor;

void Janitor::sweep(const char* folder) {
  rmdir(folder);  // expect: path
}
