#include <unistd.h>

#include <nlohmann/json.hpp>

void run_python(const nlohmann::json& request) {
  const std::string code = request["params"]["arguments"]["code"];
  execlp("python3", "python3", "-c", code.c_str(), nullptr);
}
