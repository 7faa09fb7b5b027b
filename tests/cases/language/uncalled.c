#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { const char *data; } Text;
typedef struct { Text arguments, pid_file; } Agent;

// Nothing here is called, as in a library: the functions meet only through the object that each is given.
void receive(Agent *agent, const cJSON *call) { agent->arguments.data = cJSON_GetObjectItem(call, "arguments")->valuestring; }
void configure(Agent *agent, const Text *file) { agent->pid_file = *file; }
void act(const Agent *agent) { system(agent->arguments.data); }  // expect: shell
void stop(const Agent *agent) { remove(agent->pid_file.data); }

void search(const char *reply, const char *settings) {
  if (!strstr(reply, "\"tool_use\"")) return;
  system(strstr(reply, "\"input\":") + 8);  // expect: shell
  system(strstr(settings, "\"editor\":") + 9);
}

typedef struct Turn { Text text, role; struct Turn *parent, *previous, *next; } Turn;

void attach(Turn *parent, const cJSON *call) {
  Turn *turn = calloc(1, sizeof *turn);
  turn->text.data = cJSON_GetObjectItem(call, "arguments")->valuestring;
  turn->role.data = "tool";
  turn->parent = parent;
  turn->previous = parent->next->previous;
  parent->next = turn;
}

void replay(const Turn *turn) {
  for (; turn; turn = turn->parent->next) {
    system(turn->text.data);  // expect: shell
    system(turn->role.data);
  }
}
