#include <absent/cJSON.h>
#include <stdlib.h>

void handle_in_c(const char *text) {
  cJSON *request = cJSON_Parse(text);
  cJSON *line = cJSON_GetObjectItem(cJSON_GetObjectItem(request, "arguments"), "line");
  system(line->valuestring);  // expect: shell
  system(cJSON_GetObjectItem(request, "id")->valuestring);
}
