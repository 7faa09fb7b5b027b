// The C library's terminals, streams in memory, tables, plug-ins, threads and rarer sinks.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <pty.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char* llama_vocab_get_text(const void* vocabulary, int token);
static const char* model_text(void) { return llama_vocab_get_text(NULL, 1); }

void terminal(void) {
  int master;
  if (forkpty(&master, NULL, NULL, NULL) == 0) execl("/bin/bash", "bash", NULL);  // expect: shell
  dprintf(master, "%s\n", model_text());
}

void streams(void) {
  char *given, *fixed, line[64];
  size_t size;
  fprintf(open_memstream(&given, &size), "ls %s", model_text());
  fputs("ls", open_memstream(&fixed, &size));
  system(given);  // expect: shell
  system(fixed);  // clean
  const char first[] = {fgetc(fmemopen((void*)model_text(), 64, "r")), 0};
  system(first);  // expect: shell
  system(fgets(line, sizeof line, fmemopen((void*)model_text(), 64, "r")));  // expect: shell
  system(fgets(line, sizeof line, fopen("commands", "r")));                  // clean
}

int compare(const void* left, const void* right);

void sorted(void) {
  const char* lines[] = {"ls", model_text()};
  system(lines[0]);  // clean
  qsort(lines, 2, sizeof *lines, compare);
  system(lines[0]);  // expect: shell
}

void plug_in_run(const char* line) { system(line); }    // expect: shell
void plug_in_other(const char* line) { system(line); }  // clean

void plug_ins(void* library) {
  ((void (*)(const char*))dlsym(library, "plug_in_run"))(model_text());
  ((void (*)(const char*))dlsym(library, "plug_in_other"))("ls");
}

static void* echo(void* text) { return text; }

void threads(void) {
  pthread_t first, second;
  void *given, *fixed;
  pthread_create(&first, NULL, echo, (void*)model_text());
  pthread_create(&second, NULL, echo, "ls");
  pthread_join(first, &given);
  pthread_join(second, &fixed);
  system(given);  // expect: shell
  system(fixed);  // clean
}

void rare_sinks(posix_spawn_file_actions_t* actions) {
  posix_spawn_file_actions_addopen(actions, 1, model_text(), O_WRONLY, 0);  // expect: path
  posix_spawn_file_actions_addchdir_np(actions, model_text());  // expect: path
  char *given[] = {"sh", "-c", (char*)model_text(), NULL}, *fixed[] = {"sh", "-c", "ls", NULL};
  execveat(AT_FDCWD, "/bin/sh", given, fixed, 0);  // expect: shell
  execveat(AT_FDCWD, "/bin/sh", fixed, fixed, 0);  // clean
  warn(model_text());                              // expect: template
  warn("%s", model_text());                        // clean
}
