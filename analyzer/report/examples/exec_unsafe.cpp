#include <unistd.h>

#include <nlohmann/json.hpp>

void show_log(const nlohmann::json& request) {
  const std::string branch = request["params"]["arguments"]["branch"];
  execlp("git", "git", "log", branch.c_str(), nullptr);
}
