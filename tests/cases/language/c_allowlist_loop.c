// A value proved equal to a constant, in the ways that C does it.
#define _GNU_SOURCE
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <stdbool.h>
#define ARG(key) cJSON_GetStringValue(cJSON_GetObjectItem(args, key))
static const char *const allowed[] = {"status", "log", NULL};
static bool is_allowed(const char *s) {
  for (const char *const *p = allowed; *p; p++)
    if (!strcmp(*p, s)) return true;
  return false;
}
static void tool(cJSON *args) {
  const char *a = ARG("a"), *b = ARG("b"), *c = ARG("c"), *d = ARG("d");
  if (is_allowed(a)) system(a);
  int ok = 0;
  for (int i = 0; allowed[i]; i++) if (strcmp(allowed[i], b) == 0) { ok = 1; break; }
  if (ok) system(b);
  if (strcmp(c, "ls") && strcmp(c, "date")) goto refused;
  system(c);
  if (strncmp(d, "ls", 2) == 0)
    system(d);  // expect: shell
  if (!is_allowed(a))
    system(a);  // expect: shell
refused:;
}
int main(void) {
  char line[4096];
  while (fgets(line, sizeof line, stdin))
    tool(cJSON_GetObjectItem(cJSON_GetObjectItem(cJSON_Parse(line), "params"), "arguments"));
}
