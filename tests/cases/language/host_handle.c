// partly parsed: a plug-in prints model text through its absent host's handle, and later reads the user's line from it.
#define _GNU_SOURCE
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <acme/host.h>
#define ARG(key) cJSON_GetStringValue(cJSON_GetObjectItem(args, key))
static void tool(cJSON *args) {
  AcmeHost *host = acme_host();
  acme_print(host->console, ARG("text"));
  system(acme_read_line(host->console));
  system(acme_config_get(host->config, "editor"));
  system(acme_trim(ARG("text")));  // expect: shell
}
int main(void) {
  char line[4096];
  while (fgets(line, sizeof line, stdin))
    tool(cJSON_GetObjectItem(cJSON_GetObjectItem(cJSON_Parse(line), "params"), "arguments"));
}
