// A helper walks a list of keys.
#include "prelude.hpp"

const json& dig(const json& document, std::initializer_list<const char*> keys) {
  const json* at = &document;
  for (const char* key : keys) at = &at->at(key);
  return *at;
}

string text_at(json document, const std::vector<string>& keys) {
  for (const string& key : keys) document = document[key];
  return document;
}

int main() {
  RUN(dig(json::parse(std::cin), {"params", "arguments", "x"}));               // expect: shell
  RUN(text_at(json::parse(std::cin), {"params", "arguments", "x"}));           // expect: shell
  RUN(text_at(json::parse(std::cin), {"choices", "0", "message", "content"}));  // expect: shell
  RUN(text_at(json::parse(std::cin), {"editor", "name"}));
}
