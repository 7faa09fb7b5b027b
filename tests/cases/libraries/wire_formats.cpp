// Where the less common APIs carry a model's text, and edits of documents and maps that must not lose it.
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

using nlohmann::json;

std::string receive();
#define RUN(text) std::system(std::string(text).c_str())

void replies() {
  const json item = json::parse(receive());
  if (item["type"] == "local_shell_call") RUN(item["action"]["command"][0]);  // expect: shell
  if (item["type"] == "custom_tool_call") RUN(item["input"]);                 // expect: shell
  RUN(json::parse(receive())[0]["generated_text"]);                           // expect: shell
  RUN(json::parse(receive())["tool_calls"][0]["parameters"]["line"]);         // expect: shell
  RUN(json::parse(receive())["settings"]["command"]);                         // clean
}

void requests() {
  const json request = json::parse(receive());
  if (request["method"] == "resources/read") RUN(request["params"]["uri"]);       // expect: shell
  if (request["method"] == "terminal/create") RUN(request["params"]["command"]);  // expect: shell
  RUN(json::parse(receive())["server"]["uri"]);                                   // clean
}

void prose() {
  const std::string reply = receive(), note = receive();
  RUN(reply.substr(reply.find("Action Input:")));  // expect: shell
  RUN(note.substr(note.find("Editor:")));          // clean
}

void edits() {
  json arguments = json::parse(receive())["arguments"];
  RUN(json::from_msgpack(json::to_msgpack(arguments))["line"]);  // expect: shell
  arguments.emplace("line", "date");
  RUN(arguments["line"]);  // expect: shell

  const std::string text = arguments["text"];
  std::map<std::string, std::string> lines;
  lines.emplace(std::piecewise_construct, std::forward_as_tuple("first"), std::forward_as_tuple(text));
  RUN(lines["first"]);  // expect: shell
  lines.insert_or_assign("first", "date");
  RUN(lines["first"]);  // clean

  std::string word;
  std::istringstream words(text);
  words >> std::quoted(word);
  RUN(word);  // expect: shell
}
