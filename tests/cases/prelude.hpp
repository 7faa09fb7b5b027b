// What most cases start with.
#pragma once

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

#define RUN(text) std::system(string(text).c_str())

/// Hands the arguments of each request to the tool.
inline int serve(void (*tool)(const json&)) {
  for (string line; std::getline(std::cin, line);) tool(json::parse(line)["params"]["arguments"]);
  return 0;
}
