// Inheritance in C: a base struct as the first member, and a table of operations.
#define _GNU_SOURCE
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define ARG(key) cJSON_GetStringValue(cJSON_GetObjectItem(args, key))
struct task; struct ops { void (*run)(struct task *); };
struct task { const struct ops *ops; };
struct shell_task { struct task base; char line[99]; };
struct note_task { struct task base; char text[99]; char file[99]; };
static void run_shell(struct task *t) {
  system(((struct shell_task *)t)->line);  // expect: shell
}
static void run_note(struct task *t) { fopen(((struct note_task *)t)->file, "a"); }
static const struct ops shell_ops = {run_shell}, note_ops = {run_note};
static struct task *new_shell(const char *s) { struct shell_task *t = malloc(sizeof *t); t->base.ops = &shell_ops; strcpy(t->line, s); return &t->base; }
static struct task *new_note(const char *s) { struct note_task *t = malloc(sizeof *t); t->base.ops = &note_ops; strcpy(t->text, s); strcpy(t->file, "notes"); return &t->base; }
static void tool(cJSON *args) {
  struct task *t = ARG("kind") ? new_shell(ARG("x")) : new_note(ARG("x"));
  t->ops->run(t);
}
int main(void) {
  char line[4096];
  while (fgets(line, sizeof line, stdin))
    tool(cJSON_GetObjectItem(cJSON_GetObjectItem(cJSON_Parse(line), "params"), "arguments"));
}
