/* Root, Command and Sql for C. Each behaves as its C++ class does, and is as thread-safe.
 * A function fails by returning NULL or -1, and then fills `refusal` unless that is NULL. */
#ifndef WEIR_WEIR_H
#define WEIR_WEIR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct weir_refusal {
  char argument[64];
  char rule[32];
  char message[512];
} weir_refusal;

typedef enum weir_type {
  WEIR_CONSTANT, /* `name` is the argument itself. */
  WEIR_TEXT,
  WEIR_INTEGER,
  WEIR_CHOICE,
  WEIR_IDENTIFIER,
  WEIR_PATH
} weir_type;

typedef struct weir_slot {
  const char* name;
  weir_type type;
  const char* prefix;
  int64_t least, most;
  const char* const* choices; /* Ends with NULL. */
  size_t max_items;           /* Above zero for a list. */
  int optional;
} weir_slot;

/* Text, or a list of `count` items, or absent when both pointers are NULL. Integers are given as text. */
typedef struct weir_value {
  const char* text;
  const char* const* items;
  size_t count;
} weir_value;

typedef struct weir_root weir_root;
typedef struct weir_root_options {
  int read_only;
  uint64_t max_file_bytes, max_written_bytes; /* Zero for the default, here and in all options. */
} weir_root_options;
typedef enum weir_entry_type { WEIR_FILE, WEIR_DIRECTORY, WEIR_LINK, WEIR_OTHER } weir_entry_type;
typedef struct weir_entry {
  weir_entry_type type;
  uint64_t size;
  int64_t modified;
} weir_entry;
typedef void weir_visitor(const char* name, const weir_entry* entry, void* context);

weir_root* weir_root_declare(const char* directory, const weir_root_options* options, weir_refusal* refusal);
void weir_root_free(weir_root* root);
/* The content with a NUL after it, for free(). `size` may be NULL. */
char* weir_root_read(const weir_root* root, const char* path, size_t* size, weir_refusal* refusal);
/* A descriptor for reading, for close(). */
int weir_root_open(const weir_root* root, const char* path, weir_refusal* refusal);
int weir_root_write(const weir_root* root, const char* path, const void* content, size_t size, weir_refusal* refusal);
int weir_root_append(const weir_root* root, const char* path, const void* content, size_t size, weir_refusal* refusal);
int weir_root_stat(const weir_root* root, const char* path, weir_entry* entry, weir_refusal* refusal);
int weir_root_list(const weir_root* root, const char* path, weir_visitor* visit, void* context, weir_refusal* refusal);
int weir_root_walk(const weir_root* root, const char* path, weir_visitor* visit, void* context, weir_refusal* refusal);
int weir_root_make_directory(const weir_root* root, const char* path, weir_refusal* refusal);
int weir_root_rename(const weir_root* root, const char* from, const char* to, weir_refusal* refusal);
int weir_root_remove(const weir_root* root, const char* path, weir_refusal* refusal);
int weir_root_remove_all(const weir_root* root, const char* path, weir_refusal* refusal);

typedef struct weir_command weir_command;
typedef struct weir_command_options {
  const weir_root* root;
  int writes;
  const char* input;              /* The name of a last, text slot that becomes stdin. */
  const char* const* environment; /* These two end with NULL. */
  const char* const* readable;
  int64_t timeout_ms;
  size_t max_output_bytes;
  int dangerously_unconfined;
} weir_command_options;
typedef struct weir_output {
  int status;
  char *out, *err; /* Each has a NUL after it. */
  size_t out_size, err_size;
} weir_output;

weir_command* weir_command_declare(const weir_slot* shape, size_t count, const weir_command_options* options,
                                   weir_refusal* refusal);
weir_command* weir_command_pipe(const weir_command* first, const weir_command* next, weir_refusal* refusal);
void weir_command_free(weir_command* command);
int weir_command_run(const weir_command* command, const weir_value* values, size_t count, weir_output* output,
                     weir_refusal* refusal);
void weir_output_free(weir_output* output);

typedef struct weir_database weir_database;
typedef struct weir_sql weir_sql;
typedef struct weir_sql_reader weir_sql_reader;
typedef struct weir_sql_limits {
  size_t max_rows, max_bytes;
  int64_t timeout_ms;
} weir_sql_limits;
/* Called for each row. A NULL cell is SQL's NULL. */
typedef void weir_row_visitor(size_t count, const char* const* cells, const char* const* columns, void* context);

weir_database* weir_database_sqlite(const char* file, weir_refusal* refusal);
weir_database* weir_database_postgres(const char* connection, weir_refusal* refusal);
int weir_database_declare_schema(const weir_database* database, const char* script, weir_refusal* refusal);
void weir_database_free(weir_database* database);
weir_sql* weir_sql_declare(const weir_database* database, const char* text, const weir_slot* slots, size_t count,
                           weir_refusal* refusal);
void weir_sql_free(weir_sql* sql);
/* The number of rows changed. `visit` may be NULL. */
int64_t weir_sql_run(const weir_sql* sql, const weir_value* values, size_t count, weir_row_visitor* visit,
                     void* context, weir_refusal* refusal);

/* `tables` ends with NULL. */
weir_sql_reader* weir_sql_reader_sqlite(const char* file, const char* const* tables, const weir_sql_limits* limits,
                                        weir_refusal* refusal);
weir_sql_reader* weir_sql_reader_postgres(const char* connection, const char* const* tables,
                                          const weir_sql_limits* limits, weir_refusal* refusal);
void weir_sql_reader_free(weir_sql_reader* reader);
int weir_sql_reader_query(const weir_sql_reader* reader, const char* statement, weir_row_visitor* visit, void* context,
                          weir_refusal* refusal);

#ifdef __cplusplus
}
#endif

#endif
