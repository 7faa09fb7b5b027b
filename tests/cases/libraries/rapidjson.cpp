// RapidJSON's documents, members and writers.
#include <rapidjson/document.h>
#include <rapidjson/writer.h>

#include <cstdlib>

void read(const char* line) {
  rapidjson::Document call;
  call.Parse(line);
  std::system(call["id"].GetString());  // clean
  const auto found = call.FindMember("arguments");
  std::system(found->value["command"].GetString());                                               // expect: shell
  for (const auto& member : call["arguments"].GetObject()) std::system(member.value.GetString());  // expect: shell
}

void build(const rapidjson::Value& call) {
  rapidjson::Document job(rapidjson::kObjectType);
  auto& memory = job.GetAllocator();
  job.AddMember("given", rapidjson::Value(call["arguments"]["command"].GetString(), memory), memory);
  job.AddMember("fixed", "date", memory);
  std::system(job["given"].GetString());  // expect: shell
  std::system(job["fixed"].GetString());  // clean
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer(buffer);
  job.Accept(writer);
  std::system(buffer.GetString());  // expect: shell
}
