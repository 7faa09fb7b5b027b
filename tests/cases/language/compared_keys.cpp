// Parsers that compare each key with the protocol's, instead of looking it up.
#include "prelude.hpp"

struct Events {
  string last, found, other;
  void key(const string& name) { last = name; }
  void text(const string& value) {
    if (last == "arguments") found = value;
  }
  void setting(const string& value) {
    if (last == "editor") other = value;
  }
};

struct Token { int start, end; };
int tokenise(const char* text, Token* tokens);
static bool is(const char* text, const Token& token, const char* word) {
  return !strncmp(text + token.start, word, token.end - token.start);
}

string receive();

int main() {
  for (auto& [key, value] : json::parse(receive()).items()) {
    if (key == "arguments") RUN(value["line"]);  // expect: shell
  }
  for (auto& [key, value] : json::parse(receive()).items()) {
    if (key == "editor") RUN(value);
  }

  Events events;
  events.key(receive());
  events.text(receive());
  events.setting(receive());
  RUN(events.found);  // expect: shell
  RUN(events.other);

  const string call = receive(), settings = receive();
  Token tokens[9];
  tokenise(call.c_str(), tokens);
  if (is(call.c_str(), tokens[0], "arguments")) RUN(call.substr(tokens[1].start));  // expect: shell
  if (is(settings.c_str(), tokens[0], "editor")) RUN(settings.substr(tokens[1].start));
}
