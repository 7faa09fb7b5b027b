// Placeholders in a path's template are filled, behind a fixed host.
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
#include <curl/curl.h>
using nlohmann::json;
using std::string;
void tool(const json& args) {
  string path = "/users/{id}";
  for (auto& [key, value] : args.items())
    if (auto at = path.find("{" + key + "}"); at != string::npos) path.replace(at, key.size() + 2, value.get<string>());
  curl_easy_setopt(curl_easy_init(), CURLOPT_URL, ("https://example.org" + path).c_str());
}
int main() {
  for (string line; std::getline(std::cin, line);) tool(json::parse(line)["params"]["arguments"]);
}
