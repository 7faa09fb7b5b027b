// A sink is called through a pointer, an alias or a library.
#include <unistd.h>
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>
#include <string>
#include <vector>
#include <future>
#include <thread>
using nlohmann::json;
using std::string;
struct Os { int (*run)(const char*) = std::system; std::function<FILE*(const char*, const char*)> open = ::popen; };
void tool(const json& args) {
  const string t = args["x"]; Os os; std::vector<const char*> all{t.c_str()};
  os.run(t.c_str());  // expect: shell
  os.open(t.c_str(), "r");  // expect: shell
  std::invoke(std::system, t.c_str());  // expect: shell
  std::thread(std::system, t.c_str()).join();  // expect: shell
  std::for_each(all.begin(), all.end(), ::unlink);  // expect: path
  std::async(std::system, "ls").get();
  auto in = std::make_unique<std::ifstream>(t);  // expect: path
  std::optional<std::ofstream> out; out.emplace(t);  // expect: path
  std::vector<std::ofstream> files; files.emplace_back(t);  // expect: path
  std::filebuf b; b.open(t, std::ios::in);  // expect: path
  freopen(t.c_str(), "w", stdout);  // expect: path
}
int main() {
  for (string line; std::getline(std::cin, line);) tool(json::parse(line)["params"]["arguments"]);
}
