#include <iostream>
#include <nlohmann/json.hpp>
import tools;
int main() {
  run(nlohmann::json::parse(std::cin)["arguments"]["x"].get<std::string>().c_str());
  run_fixed("ls");
}
