#include <cstdlib>
#include <nlohmann/json.hpp>

int search(const nlohmann::json& request) {
  const std::string pattern = request["params"]["arguments"]["pattern"];
  return std::system(("grep -r '" + pattern + "' .").c_str());
}
