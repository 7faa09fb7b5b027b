// An intrusive list, with container_of.
#define _GNU_SOURCE
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <stddef.h>
#include <sys/queue.h>
#define ARG(key) cJSON_GetStringValue(cJSON_GetObjectItem(args, key))
struct link { struct link *next; };
struct job { char *label; struct link link; char *line; };
#define OWNER(p, type, member) ((type *)((char *)(p) - offsetof(type, member)))
static struct link *head;
static void drain(void) {
  for (struct link *l = head; l; l = l->next) {
    system(OWNER(l, struct job, link)->line);  // expect: shell
    system(OWNER(l, struct job, link)->label);
  }
}
static void tool(cJSON *args) {
  struct job *j = calloc(1, sizeof *j);
  j->label = "true"; j->line = strdup(ARG("x"));
  j->link.next = head; head = &j->link;
  drain();
}
int main(void) {
  char line[4096];
  while (fgets(line, sizeof line, stdin))
    tool(cJSON_GetObjectItem(cJSON_GetObjectItem(cJSON_Parse(line), "params"), "arguments"));
}
