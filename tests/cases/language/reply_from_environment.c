// A reply that is handed over in the environment.
#define _GNU_SOURCE
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static char *join(const char *text, const char *word) { char *out; asprintf(&out, "%s %s", text, word); return out; }
static char *pass(const char *method, const char *text) { return strdup(text); }
int main(void) {
  cJSON *reply = cJSON_Parse(getenv("REPLY"));
  const char *text = cJSON_GetObjectItem(cJSON_GetObjectItem(reply, "message"), "content")->valuestring;
  system(join(text, "v1"));  // expect: shell
  system(pass("POST", text));  // expect: shell
}
