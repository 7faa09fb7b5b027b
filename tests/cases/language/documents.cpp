#include <curl/curl.h>
#include <fmt/format.h>

#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>
#include <string>

using nlohmann::json;
using std::string;
#define RUN(text) std::system(string(text).c_str())

struct Request {
  string line, shell;
  int count = 0;
};

void from_json(const json& from, Request& request) {
  from.at("line").get_to(request.line);
  request.count = from.at("count");
  request.shell = "sh";
}

struct Plain {
  string line;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plain, line)

void hooks(const json& message) {
  const auto request = message["arguments"].get<Request>();
  RUN(request.line);  // expect: shell
  RUN(request.shell + std::to_string(request.count));
  RUN(message["arguments"].get<Plain>().line);  // expect: shell
  RUN(message["arguments"].get<std::vector<Request>>()[0].line);  // expect: shell
  RUN(message["arguments"].get<std::vector<string>>()[0]);  // expect: shell
  RUN(message["id"].get<string>());
}

static string field(const json& object, const string& key) { return object.contains(key) ? object[key].get<string>() : ""; }

void siblings(const json& message) {
  json job = {{"command", "ls"}, {"note", message["arguments"]["note"]}};
  job["nested"]["text"] = message["arguments"]["note"];
  job["nested"]["fixed"] = "ls";
  RUN(job["command"].get<string>());
  RUN(job["note"].get<string>());  // expect: shell
  RUN(field(job, "command"));
  RUN(field(job, "note"));  // expect: shell
  RUN(field(job["nested"], "fixed"));
  RUN(job.dump());  // expect: shell
  for (const auto& [key, value] : message["arguments"].items()) RUN(key);  // expect: shell
  if (message["arguments"]["mode"] == "ls") RUN(message["arguments"]["mode"].get<string>());
}

void protocols() {
  const json reply = json::parse(std::cin), config = json::parse(std::cin);
  RUN(reply["choices"][0]["delta"].value("content", ""));  // expect: shell
  RUN(reply.at("/choices/0/message/content"_json_pointer).get<string>());  // expect: shell
  RUN(reply["content"][0]["text"].get<string>());  // expect: shell
  RUN(reply["candidates"][0]["content"]["parts"][0]["functionCall"]["args"]["x"].get<string>());  // expect: shell
  if (reply["done"]) RUN(reply["response"].get<string>());  // expect: shell
  if (!reply["result"]["isError"]) RUN(reply["result"]["content"][0]["text"].get<string>());  // expect: shell
  if (reply["block"]["type"] == "tool_use") RUN(reply["block"]["input"]["x"].get<string>());  // expect: shell
  for (const char* key : {"input", "content"}) RUN(config[key].get<string>());
  RUN(config["input"].get<string>() + config["content"].get<string>() + config["text"].get<string>());
  RUN(config["args"].get<string>() + config["response"].get<string>());
}

static string cut(const string& document, const string& key) {
  const std::size_t start = document.find("\"" + key + "\":");
  return start == string::npos ? "" : document.substr(start + key.size() + 3);
}

void searches(const string& line, const string& settings, const string& text) {
  RUN(cut(cut(line, "arguments"), "command"));  // expect: shell
  RUN(cut(settings, "editor"));
  RUN(text.substr(text.find("<tool_call>") + 11));  // expect: shell
}

void urls(CURL* curl, const json& message, const string& base) {
  const string word = message["arguments"]["word"];
  curl_easy_setopt(curl, CURLOPT_URL, ("https://example.org/" + word).c_str());
  curl_easy_setopt(curl, CURLOPT_URL, (base + "/search?q=" + word).c_str());
  curl_easy_setopt(curl, CURLOPT_URL, fmt::format("https://example.org/{}", word).c_str());
  curl_easy_setopt(curl, CURLOPT_URL, fmt::format("https://{}/index", word).c_str());  // expect: network
  curl_easy_setopt(curl, CURLOPT_URL, ("https://example.org" + word).c_str());  // expect: network
  RUN(fmt::format("sleep {}", word.size()));
  RUN(fmt::format(fmt::runtime(word), 1).size() ? "ls" : "df");  // expect: template
}
