/* enforce_c_test FOLDER: the C API, with Landlock on. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weir/enforce.h"

#define CHECK(condition) \
  if (!(condition)) return fprintf(stderr, "line %d: %s\n", __LINE__, #condition), 1

int main(int count, char** arguments) {
  CHECK(count == 2 && chdir(arguments[1]) == 0 && setenv("TMPDIR", ".", 1) == 0);
  mkdir("root", 0700);
  CHECK(!weir_tool_call_begin("early"));
  CHECK(strstr(weir_enforce("absent", NULL, NULL), "absent"));
  CHECK(!weir_enforce("root", NULL, NULL));
  CHECK(!fopen("unmarked", "w"));

  weir_tool_call* call = weir_tool_call_begin("tool");
  weir_tool_call_mark(call, "name", "a; true", 7);
  CHECK(system("echo 'a; true' > root/note") == 0); /* NOLINT(bugprone-command-processor) */
  CHECK(!weir_tool_call_refusal(call));
  CHECK(system("echo a; true") == -1); /* NOLINT(bugprone-command-processor) */
  CHECK(strstr(weir_tool_call_refusal(call), "argument 'name'"));
  weir_tool_call_end(call);
  return 0;
}
