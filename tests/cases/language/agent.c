// Everyday idioms of a C agent, side by side.
#include <cjson/cJSON.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <curl/curl.h>
typedef struct { char name[32]; char args[256]; char log[64]; } Call;
static Call calls[8]; static int ncalls;
static char *queue[8]; static int head, tail;
static void *worker(void *unused) { system(queue[head++]); return NULL; }  // expect: shell
struct ctx { const char *cmd; const char *tag; };
static void *worker2(void *p) { struct ctx *c = p; system(c->cmd);  // expect: shell
  system(c->tag); return NULL; }
static char *join(const char *first, ...) { static char out[256]; va_list ap; va_start(ap, first); strcpy(out, first);
  for (const char *s; (s = va_arg(ap, const char *));) strcat(out, s); va_end(ap); return out; }
static const char *get(const cJSON *o, const char *k, const char *d) { const cJSON *v = cJSON_GetObjectItemCaseSensitive(o, k); return cJSON_IsString(v) ? v->valuestring : d; }
static char *trim(char *s) { while (*s == ' ') s++; char *e = s + strlen(s); while (e > s && e[-1] == ' ') *--e = 0; return s; }
int main(void) {
  char line[4096]; fgets(line, sizeof line, stdin);
  cJSON *req = cJSON_Parse(line), *item;
  cJSON *args = cJSON_GetObjectItem(cJSON_GetObjectItem(req, "params"), "arguments");
  const char *t = get(args, "x", "");
  strncpy(calls[ncalls].args, t, 255); strcpy(calls[ncalls++].log, "a.log");
  fopen(calls[0].args, "r");  // expect: path
  fopen(calls[0].log, "r");
  pthread_t th; pthread_create(&th, NULL, worker, NULL); queue[tail++] = strdup(t);
  struct ctx *c = malloc(sizeof *c); c->cmd = t; c->tag = "ls"; pthread_create(&th, NULL, worker2, c);
  system(join("ls ", t, NULL));  // expect: shell
  system(get(req, "jsonrpc", "ls"));
  char a[64] = "ls", b[64]; strcpy(b, t);
  system(trim(a));
  system(trim(b));  // expect: shell
  char *argv[8]; int n = 0; argv[n++] = "git"; argv[n++] = "log";
  cJSON_ArrayForEach(item, cJSON_GetObjectItem(args, "files")) argv[n++] = item->valuestring;
  argv[n] = NULL;
  execvp(argv[0], argv);  // expect: exec
  char *sh[] = {"/bin/sh", "-c", NULL, NULL}; sh[2] = b;
  execv(sh[0], sh);  // expect: shell
  char *q = sqlite3_mprintf("SELECT * FROM t WHERE a='%s'", t), *z = sqlite3_mprintf("SELECT %d", atoi(t));
  sqlite3_exec(0, q, 0, 0, 0);  // expect: sql
  sqlite3_exec(0, z, 0, 0, 0);
  char url[256]; snprintf(url, sizeof url, "https://api.example.org/v1/%s", t);
  curl_easy_setopt(0, CURLOPT_URL, url);
  snprintf(url, sizeof url, "http://%s/x", t);
  curl_easy_setopt(0, CURLOPT_URL, url);  // expect: network
  char cmd[256]; int len = snprintf(cmd, sizeof cmd, "ls "); snprintf(cmd + len, sizeof cmd - len, "%s", t); 
  strcat(cmd, " 2>&1");
  system(cmd);  // expect: shell
  memset(cmd, 0, sizeof cmd); memcpy(cmd, "ls", 3);
  system(cmd);
  strcpy(cmd, t); memcpy(cmd, "ls", 3);
  char *dyn; asprintf(&dyn, "cat %s", t);
  popen(dyn, "r");  // expect: shell
  struct ctx one = {t, "ls"}, two; memcpy(&two, &one, sizeof two);
  system(two.cmd);  // expect: shell
  system(two.tag);
  cJSON *out = cJSON_CreateObject(); cJSON_AddStringToObject(out, "cmd", "ls"); cJSON_AddStringToObject(out, "note", t);
  system(get(out, "cmd", ""));
  system(get(out, "note", ""));  // expect: shell
  FILE *f = fopen("/tmp/x.py", "w"); fprintf(f, "print(%s)\n", t); fclose(f);
  system("python3 /tmp/x.py");  // expect: eval
  system("cat /tmp/x.py");
  int num; sscanf(t, "%d", &num); sprintf(cmd, "sleep %d", num);
  system(cmd);
  char ch[2] = {t[0], 0};
  system(ch);  // expect: shell
  unlink(t);  // expect: path
  char real[4096]; realpath(t, real);
  chdir(real);  // expect: path
}
