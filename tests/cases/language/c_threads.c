// A ring buffer between threads, thread-specific data and a joined result.
#define _GNU_SOURCE
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <pthread.h>
#include <threads.h>
#include <stdatomic.h>
#define ARG(key) cJSON_GetStringValue(cJSON_GetObjectItem(args, key))
static struct { char slots[8][99]; int head, tail; pthread_mutex_t lock; } ring;
static pthread_key_t key; static _Atomic(char *) latest;
static void *drain(void *p) { char line[99]; memcpy(line, ring.slots[ring.tail++ % 8], 99);
  system(line);  // expect: shell
  return NULL; }
static void *echo(void *p) { return strdup(p); }
static int c11(void *p) {
  return system(p);  // expect: shell
}
static void tool(cJSON *args) {
  pthread_t t; void *out; thrd_t u;
  pthread_create(&t, NULL, drain, NULL); strcpy(ring.slots[ring.head++ % 8], ARG("x"));
  pthread_create(&t, NULL, echo, ARG("x")); pthread_join(t, &out);
  system(out);  // expect: shell
  pthread_t v; void *fixed; pthread_create(&v, NULL, echo, "ls"); pthread_join(v, &fixed);
  system(fixed);
  pthread_setspecific(key, ARG("x"));
  system(pthread_getspecific(key));  // expect: shell
  thrd_create(&u, c11, ARG("x"));
  atomic_store(&latest, ARG("x"));
  system(atomic_load(&latest));  // expect: shell
}
int main(void) {
  char line[4096];
  while (fgets(line, sizeof line, stdin))
    tool(cJSON_GetObjectItem(cJSON_GetObjectItem(cJSON_Parse(line), "params"), "arguments"));
}
