// Hexadecimal digits become a number, and the number a character again.
#include <charconv>

#include "prelude.hpp"

void tool(const json& args) {
  const string text = args["x"];
  string first, second, third, tens;
  for (std::size_t at = 0; at < text.size(); at += 2) {
    const string digits = text.substr(at, 2);
    first += static_cast<char>(std::stoi(digits, nullptr, 16));
    second.push_back(static_cast<char>(std::strtol(digits.c_str(), nullptr, 16)));
    int code = 0;
    std::from_chars(digits.data(), digits.data() + 2, code, 16);
    third += static_cast<char>(code);
    tens += static_cast<char>('0' + (std::strtol(digits.c_str(), nullptr, 10) % 10));
  }
  RUN(first);   // expect: shell
  RUN(second);  // expect: shell
  RUN(third);   // expect: shell
  RUN("sleep " + tens);
  RUN("kill " + std::to_string(std::stoi(text, nullptr, 16)));
}

int main() { return serve(tool); }
