// A search of a table reports failure with a negative number, or walks a list that its caller gives.
#include <cjson/cJSON.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *const units[] = {"web", "cache", NULL};

static int index_of(const char *name) {
  for (size_t i = 0; units[i]; i++)
    if (!strcmp(name, units[i])) return i;
  return -1;
}

static int check(const char *name) {
  if (!strcmp(name, "web")) return 0;
  return -EINVAL;
}

static int is_in(const char *name, const char *const *list) {
  for (; *list; list++)
    if (!strcmp(*list, name)) return 1;
  return 0;
}

static int same(const char *first, const char *second) {
  if (strcmp(first, second) != 0) return 0;
  return 1;
}

static void tool(cJSON *arguments) {
  cJSON *item;
  cJSON_ArrayForEach(item, arguments) {
    const char *name = item->valuestring;
    char fixed[] = "ls";
    if (index_of(name) >= 0) system(name);
    if (index_of(name) != -1) system(name);
    if (index_of(name) > -1) system(name);
    if (check(name) >= 0) system(name);
    if (is_in(name, units)) system(name);
    if (same(fixed, name)) system(name);
    system(fixed);
    system(units[strlen(name) % 2]);
    if (index_of(name) < 0) system(name);   // expect: shell
    if (index_of(name) != 0) system(name);  // expect: shell
    if (check(name) != -1) system(name);    // expect: shell
    if (!is_in(name, units)) system(name);  // expect: shell
  }
}

int main(int count, char **words) { tool(cJSON_GetObjectItem(cJSON_Parse(words[1]), "arguments")); }
