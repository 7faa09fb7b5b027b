#include "run.hpp"
#include <iostream>
#include <nlohmann/json.hpp>
#include <acme/types.h>
int timed(const std::string& line, acme_millis limit);
int sized(const std::string& line, acme::Size limit);
int main() {
  const std::string t = nlohmann::json::parse(std::cin)["arguments"]["x"];
  run(t); Box<std::string>{t}.go(); timed(t, 5); sized(t, acme::Size::large);
}
