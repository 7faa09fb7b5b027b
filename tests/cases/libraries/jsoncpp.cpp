// JsonCpp's readers, members and iterators.
#include <json/json.h>

#include <cstdlib>
#include <iostream>

void read_stream() {
  Json::Value call;
  std::cin >> call;
  std::system(call["arguments"].get("command", "ls").asCString());  // expect: shell
  std::system(call["id"].asCString());                              // clean
}

void read_text(const std::string& line, Json::CharReader& reader) {
  Json::Value reply;
  reader.parse(line.data(), line.data() + line.size(), &reply, nullptr);
  for (const Json::Value& choice : reply["choices"]) {
    std::system(choice["message"]["content"].asString().c_str());  // expect: shell
    std::system(choice["message"]["role"].asString().c_str());     // clean
  }
}

void build(const Json::Value& call) {
  Json::Value job;
  job["given"].append(call["arguments"]["command"]);
  job["fixed"] = "date";
  std::system(job["given"][0].asCString());                                  // expect: shell
  std::system(job["fixed"].asCString());                                     // clean
  std::system(Json::writeString(Json::StreamWriterBuilder(), job).c_str());  // expect: shell
}
