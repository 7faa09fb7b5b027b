// partly parsed: a reply is read through JSON libraries that are missing, one for C++ and one for C.
#include <absent/json-c.h>

#include <absent/json.hpp>
#include <cstdlib>
#include <string>

void in_cxx(const std::string& body) {
  const absent::json reply = absent::json::parse(body);
  std::system(reply["choices"][0]["message"]["content"].get<std::string>().c_str());  // expect: shell
  std::system(reply["usage"]["content"].get<std::string>().c_str());
}

void in_c(const char* body) {
  json_object* reply = json_tokener_parse(body);
  json_object* first = json_object_array_get_idx(json_object_object_get(reply, "choices"), 0);
  std::system(json_object_get_string(json_object_object_get(first, "text")));  // expect: shell
  std::system(json_object_get_string(json_object_object_get(reply, "text")));
}
