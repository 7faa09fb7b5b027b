// Jansson's lookups, loops and files.
#include <jansson.h>

const char* receive(void);

void handle(void) {
  json_t *call = json_loads(receive(), 0, NULL), *arguments = json_object_get(call, "arguments"), *value;
  const char* key;
  json_object_foreach(arguments, key, value) system(json_string_value(value));  // expect: shell
  system(json_string_value(json_object_get(call, "id")));                       // clean
  const json_t* file = json_load_file(json_string_value(arguments), 0, NULL);   // expect: path
  system(json_string_value(json_object_get(file, "editor")));                   // clean
}

void unpack(void) {
  const char *given, *fixed;
  json_unpack(json_loads(receive(), 0, NULL), "{s:{s:s}}", "arguments", "line", &given);
  json_unpack(json_loads(receive(), 0, NULL), "{s:s}", "editor", &fixed);
  system(given);  // expect: shell
  system(fixed);  // clean
}
