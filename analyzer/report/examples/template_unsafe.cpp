#include <cstdio>
#include <nlohmann/json.hpp>

void greet(const nlohmann::json& request) {
  const std::string name = request["params"]["arguments"]["name"];
  std::printf(("<p>Hello, " + name + ". You have %d notes.</p>").c_str(), 3);
}
