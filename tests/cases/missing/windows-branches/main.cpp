// The sinks stand only in code for Windows, and the scan is still complete.
#include <cstdio>
#include <iostream>
#include <nlohmann/json.hpp>

#include "shell.hpp"

void Shell::run() {
#if defined(__linux__)
  std::puts("not on this system");
#elif defined(_WIN32)
  _popen(line_.c_str(), "r");  // expect: shell
  _popen(pager_.c_str(), "r");
#endif
}

void both(const std::string& line) {
#ifndef _WIN32
  popen(line.c_str(), "r");  // expect: shell
#else
  _popen(line.c_str(), "r");  // expect: shell
#endif
#if 0
  popen(line.c_str(), "r");
#endif
}

int main() {
  const nlohmann::json arguments = nlohmann::json::parse(std::cin)["arguments"];
  Shell shell;
  shell.keep(arguments["line"]);
  shell.run();
  both(arguments["line"]);
  erase(arguments["file"]);
}
