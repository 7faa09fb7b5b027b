#include <unistd.h>

#include <nlohmann/json.hpp>

void render(const nlohmann::json& request) {
  const std::string page = request["params"]["arguments"]["page"];
  execlp("chromium", "chromium", "--headless", "--dump-dom", page.c_str(), nullptr);
}
