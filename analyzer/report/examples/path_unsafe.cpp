#include <fstream>
#include <nlohmann/json.hpp>

std::string read_file(const nlohmann::json& request) {
  const std::string path = request["params"]["arguments"]["path"];
  std::ifstream file("workspace/" + path);
  return {std::istreambuf_iterator<char>(file), {}};
}
