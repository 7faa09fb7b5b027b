// A tool's name is read without its arguments, or a part of a reply is passed on whole.
#include "prelude.hpp"

json receive() { return json::parse(std::cin); }

void names() {
  const json chat = receive(), request = receive(), message = receive(), candidate = receive();
  for (const json& call : chat["choices"][0]["message"]["tool_calls"]) {
    RUN("tools/" + call["function"]["name"].get<string>());  // expect: shell
    RUN("logger " + call["id"].get<string>());
  }
  if (request["method"] == "tools/call") RUN(request["params"]["name"]);  // expect: shell
  RUN(request["params"]["clientInfo"]["name"]);
  for (const json& block : message["content"]) {
    if (block["type"] == "tool_use") RUN(block["name"]);  // expect: shell
  }
  RUN(candidate["parts"][0]["functionCall"]["name"]);  // expect: shell
}

void history() {
  const json reply = receive();
  json body{{"messages", json::array()}};
  RUN("curl -d '" + body.dump() + "' localhost");
  body["messages"].push_back(reply["choices"][0]["message"]);
  RUN("curl -d '" + body.dump() + "' localhost");  // expect: shell
  RUN("logger " + reply["choices"][0]["message"]["role"].get<string>());
  RUN("logger " + reply["usage"].dump());
}

void calls() {
  const json reply = receive();
  for (const json& call : reply["message"]["tool_calls"]) RUN("run-tool '" + call.dump() + "'");  // expect: shell
}

void thoughts() {
  RUN(receive()["choices"][0]["delta"]["reasoning"]);  // expect: shell
}

string get_setting(const string& document, const char* key);

void getter() {
  RUN(get_setting(receive().dump(), "arguments"));  // expect: shell
}
