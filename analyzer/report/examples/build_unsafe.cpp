#include <unistd.h>

#include <nlohmann/json.hpp>

void build(const nlohmann::json& request) {
  const std::string target = request["params"]["arguments"]["target"];
  execlp("make", "make", target.c_str(), nullptr);
}
