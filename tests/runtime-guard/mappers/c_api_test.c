#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weir/weir.h>

static weir_refusal why;

#define CHECK(condition) check((condition) != 0, #condition)
static void check(int holds, const char* text) {
  if (holds) return;
  printf("failed: %s\nlast refusal: %s\n", text, why.message);
  exit(1);
}

static void count_entry(const char* name, const weir_entry* entry, void* count) {
  *(int*)count += strcmp(name, "d/b") == 0 && entry->type == WEIR_FILE && entry->size == 4;
}

static void count_row(size_t width, const char* const* cells, const char* const* columns, void* count) {
  *(int*)count += width == 1 && strcmp(columns[0], "v") == 0 && strcmp(cells[0], "'); --") == 0;
}

int main(void) {
  char folder[] = "/tmp/weir-test-XXXXXX";
  CHECK(mkdtemp(folder) && chdir(folder) == 0);
  weir_root* root = weir_root_declare(folder, NULL, &why);
  CHECK(weir_root_make_directory(root, "d", &why) == 0 && weir_root_write(root, "a", "hi", 2, &why) == 0);
  CHECK(weir_root_append(root, "a", "!\n", 2, &why) == 0 && weir_root_rename(root, "a", "d/b", &why) == 0);
  char* content = weir_root_read(root, "d/b", NULL, &why);
  CHECK(content && strcmp(content, "hi!\n") == 0);
  free(content);
  int count = 0;
  CHECK(weir_root_walk(root, ".", count_entry, &count, &why) == 0 && count == 1);
  CHECK(weir_root_open(root, "../x", &why) == -1 && strcmp(why.rule, "outside-root") == 0);

  const weir_slot shape[] = {{"grep"}, {"pattern", WEIR_TEXT}, {"file", WEIR_PATH}};
  weir_command* grep = weir_command_declare(shape, 3, &(weir_command_options){.root = root}, &why);
  weir_output output;
  CHECK(weir_command_run(grep, (weir_value[]){{"hi"}, {"d/b"}}, 2, &output, &why) == 0);
  CHECK(output.status == 0 && strcmp(output.out, "hi!\n") == 0);
  weir_output_free(&output);
  CHECK(weir_command_run(grep, (weir_value[]){{"-r"}, {"d"}}, 2, &output, &why) == -1);
  CHECK(strcmp(why.argument, "pattern") == 0);
  const weir_slot shell[] = {{"sh"}, {"-c"}, {"code", WEIR_TEXT}};
  CHECK(!weir_command_declare(shell, 3, NULL, &why) && strcmp(why.rule, "runs-code") == 0);

  weir_database* database = weir_database_sqlite("d/db", &why);
  CHECK(weir_database_declare_schema(database, "CREATE TABLE t(v)", &why) == 0);
  weir_sql* add = weir_sql_declare(database, "INSERT INTO t VALUES (:v)", NULL, 0, &why);
  CHECK(weir_sql_run(add, &(weir_value){"'); --"}, 1, NULL, NULL, &why) == 1);
  weir_sql_reader* reader = weir_sql_reader_sqlite("d/db", (const char*[]){"t", NULL}, NULL, &why);
  CHECK(weir_sql_reader_query(reader, "SELECT v FROM t", count_row, &count, &why) == 0 && count == 2);
  CHECK(weir_sql_reader_query(reader, "DELETE FROM t", NULL, NULL, &why) == -1);

  weir_sql_reader_free(reader);
  weir_sql_free(add);
  weir_database_free(database);
  weir_command_free(grep);
  CHECK(weir_root_remove_all(root, "d", &why) == 0 && rmdir(folder) == 0);
  weir_root_free(root);
  return 0;
}
