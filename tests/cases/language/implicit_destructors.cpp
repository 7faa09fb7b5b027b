// An implicit destructor runs those of members and bases.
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
using nlohmann::json;
using std::string;
struct Part { string path; ~Part() {
  unlink(path.c_str());  // expect: path
} };
struct Whole { Part part; };
struct Base { string path, fixed = "log"; ~Base() {
  unlink(path.c_str());  // expect: path
  unlink(fixed.c_str());
} };
struct Derived : Base {};
void tool(const json& args) {
  Whole w; w.part.path = args["x"];
  Derived d; d.path = args["x"];
}
int main() {
  for (string line; std::getline(std::cin, line);) tool(json::parse(line)["params"]["arguments"]);
}
