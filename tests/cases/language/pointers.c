// process sources
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void aliases(void) {
  char used[64] = "ls", other[64] = "ls";
  char *alias = used;
  strcpy(alias, getenv("X"));
  system(used);  // expect: shell
  system(other);
}

void pointer_to_pointer(void) {
  const char *text = "ls", *spare = "ls";
  const char **slot = &text;
  *slot = getenv("X");
  system(text);  // expect: shell
  system(spare);
}

void elements(void) {
  const char *words[] = {"ls", getenv("X")};
  const char **second = &words[1];
  system(words[0]);
  system(*second);  // expect: shell
}

static void fill(char *out, size_t size, const char *text) { snprintf(out, size, "ls %s", text); }
static void make(char **out, const char *text) { *out = strdup(text); }

void out_parameters(void) {
  char first[64], second[64], *third, *fourth;
  fill(first, sizeof first, getenv("X"));
  fill(second, sizeof second, ".");
  make(&third, getenv("X"));
  make(&fourth, "ls");
  system(first);  // expect: shell
  system(second);
  system(third);  // expect: shell
  system(fourth);
}

union Either {
  const char *text;
  const void *bytes;
};

void unions(void) {
  union Either one, other;
  one.bytes = getenv("X");
  other.bytes = "ls";
  system(one.text);  // expect: shell
  system(other.text);
}

struct Job {
  const char *command, *label;
};

static void run_command(void *context) { system(((struct Job *)context)->command); }  // expect: shell
static void run_label(void *context) { system(((struct Job *)context)->label); }
static void invoke(void (*callback)(void *), void *context) { callback(context); }

void contexts(void) {
  struct Job job = {getenv("X"), "ls"};
  invoke(run_command, &job);
  invoke(run_label, &job);
}

static void run_formatted(const char *format, ...) {
  char line[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  system(line);  // expect: shell
}

static void run_counted(const char *format, ...) {
  char line[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  system(line);
}

void variadic(void) {
  run_formatted("ls %s", getenv("X"));
  run_counted("sleep %d", atoi(getenv("X")));
}

#define RUN(text) system(text)

void macros(void) {
  RUN(getenv("X"));  // expect: shell
  RUN("ls");
}

void characters(void) {
  const char *from = getenv("X");
  char copy[64], lower[64], hex[64], *to = copy;
  for (int i = 0; from[i]; ++i) {
    int c = tolower(from[i]);
    lower[i] = (char)c;
    hex[i] = "0123456789abcdef"[from[i] & 15];
  }
  while (*from) *to++ = *from++;
  *to = 0;
  system(copy);  // expect: shell
  system(lower);  // expect: shell
  system(hex);
}

void overwritten(void) {
  char line[64];
  strcpy(line, getenv("X"));
  strcpy(line, "ls");
  system(line);
  strcpy(line, getenv("X"));
  line[0] = 0;
  strcat(line, "ls");
  system(line);
  strcpy(line, getenv("X"));
  line[10] = 0;
  system(line);  // expect: shell
}

void compared(void) {
  const char *text = getenv("X");
  if (strcmp(text, "ls") == 0) system(text);
  if (!strcmp(text, "ls") || !strcmp(text, "df")) system(text);
  if (strncmp(text, "ls", 2) == 0) system(text);  // expect: shell
  if (strcmp(text, "rm") != 0) system(text);  // expect: shell
}

struct Node {
  char *text, *tag;
  struct Node *next;
};

static struct Node *prepend(struct Node *list, const char *text) {
  struct Node *node = malloc(sizeof *node);
  node->text = strdup(text);
  node->tag = "ls";
  node->next = list;
  return node;
}

static void run_all(const struct Node *node) {
  for (; node; node = node->next) {
    system(node->text);  // expect: shell
    system(node->tag);
  }
}

void lists(void) { run_all(prepend(prepend(prepend(prepend(NULL, getenv("X")), "a"), "b"), "c")); }

struct Buffer {
  char *data;
  size_t size;
};

static void append(struct Buffer *buffer, const char *text) {
  buffer->data = realloc(buffer->data, buffer->size + strlen(text) + 1);
  memcpy(buffer->data + buffer->size, text, strlen(text) + 1);
  buffer->size += strlen(text);
}

void builders(void) {
  struct Buffer one = {0}, other = {0};
  append(&one, "ls ");
  append(&one, getenv("X"));
  append(&other, "ls");
  system(one.data);  // expect: shell
  system(other.data);
}

static void shell_tool(const char *text) { system(text); }  // expect: shell
static void admin_tool(const char *text) { system(text); }
static const struct { const char *name; void (*run)(const char *); } tools[] = {{"shell", shell_tool}};
static void (*const admin_tools[])(const char *) = {admin_tool};

void tables(int chosen) {
  int (*direct)(const char *) = system;
  tools[chosen].run(getenv("X"));
  admin_tools[chosen]("ls");
  direct(getenv("X"));  // expect: shell
}

static char remembered[64], fixed[64] = "ls";
void remember(void) { strcpy(remembered, getenv("X")); }

void recall(void) {
  system(remembered);  // expect: shell
  system(fixed);
}

void tokens(void) {
  char line[64], word[64], constant[] = "a b";
  int count;
  strcpy(line, getenv("X"));
  sscanf(line, "%s %d", word, &count);
  system(word);  // expect: shell
  system(strtok(constant, " "));
  strtok(line, " ");
  system(strtok(NULL, " "));  // expect: shell
}

void jumps(int mode) {
  const char *text = "ls";
  switch (mode) {
    case 0: text = getenv("X");
    case 1: system(text); break;  // expect: shell
    default: system(text);
  }
  text = getenv("X");
  goto end;
  system(text);
end:
  if (0) system(text);
}
