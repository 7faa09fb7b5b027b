#include <unistd.h>

#include <nlohmann/json.hpp>

void install(const nlohmann::json& request) {
  const std::string package = request["params"]["arguments"]["package"];
  execlp("pip", "pip", "install", package.c_str(), nullptr);
}
