// partly parsed: a missing header defines the macros, and includes <stdbool.h>.
#include <absent/base.h>
#include <stdlib.h>
#include <string.h>

#if defined(ABSENT__WINDOWS__)
static void start(const char *line) { Sleep(1); }
#elif defined(ABSENT__UNIX__)
static void start(const char *line) { system(line); }  // expect: shell
#else
#error unsupported platform
#endif

typedef struct {
  char line[64], log[64];
} Job;

ABSENT_API gboolean run(const char *line, ABSENT_UNUSED gpointer data) { return system(line); }  // expect: shell
ABSENT_PUBLIC(char *) same(char *line) { return line; }
static void IRAM_ATTR fast(const char *line) { system(line); }  // expect: shell

static void declarations(char *line) {
  g_autofree gchar *whole = g_strdup_printf("ls %s", line);
  system(whole);  // expect: shell
  g_autofree gchar *fixed = g_strdup_printf("ls %s", "-l");
  system(fixed);
  g_autoptr(Text) text = text_new(line);
  system(text_bytes(text));  // expect: shell
  system(same(line));        // expect: shell
  system(same("ls"));

  Job *job = ABSENT_NEW(Job);
  strcpy(job->line, line);
  strcpy(job->log, "date");
  system(job->line);  // expect: shell
  system(job->log);

  system(absent_repeat((absent_count)2, line));  // expect: shell

  struct absent_words words;
  absent_split(line, &words);
  system(words.first);  // expect: shell
}

static void lists(char *line) {
  const struct {
    const char *log;
    absent_level level;
    const char *line;
  } job = {"date", ABSENT_LOUD, line};
  system(job.line);  // expect: shell
  system(job.log);
  absent_options options = {.line = line, .level = job.level, .log = "date"};
  system(options.line);  // expect: shell
  system(options.log);
  absent_options broken = {.line = line, .level = options, .log = "date"};
  system(broken.line);  // expect: shell
  system(broken.log);
}

static void statements(char *line) {
  Node *place;
  char *word = NULL;
  absent_list_foreach(absent_words_of(line), place, word) {
    if (!word) continue;
    system(word);  // expect: shell
  }
  ABSENT_REQUIRE(line && place, system(line));  // expect: shell
  bool runs = false;
  if (runs) system(line);
  absent_kind kind = absent_kind_of(line);
  switch (kind) {
    case ABSENT_FIXED:
      system("ls");
      break;
    case absent_shell:
      system(line);  // expect: shell
  }
}

void handle(const Json *request) {
  char *line = json_text(json_member(json_member(request, "arguments"), "line"));
  start(line);
  run(line, NULL);
  fast(line);
  declarations(line);
  lists(line);
  statements(line);
}
