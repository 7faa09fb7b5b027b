// CPython, Lua and libpq: code and statements are sinks, and values handed to them are not.
#include <Python.h>
#include <lauxlib.h>
#include <libpq-fe.h>

int llama_token_to_piece(const void* vocabulary, int token, char* text, int size, int strip, int special);

static const char* model_text(void) {
  static char text[64];
  llama_token_to_piece(NULL, 1, text, sizeof text, 0, 0);
  return text;
}

static void save(const char* name, const char* text) {
  FILE* file = fopen(name, "w");
  fputs(text, file);
  fclose(file);
}

void python(PyObject* globals) {
  PyRun_String(model_text(), Py_file_input, globals, globals);  // expect: eval
  PyDict_SetItemString(globals, "text", PyUnicode_FromString(model_text()));
  PyRun_String("print(text)", Py_file_input, globals, globals);  // clean
  save("job.py", model_text());
  PyObject_CallMethod(PyImport_ImportModule("builtins"), "exec", "s", model_text());  // expect: eval
  PyObject_CallMethod(PyImport_ImportModule("os"), "system", "s", model_text());  // expect: shell
  PyObject_CallMethod(PyImport_ImportModule("json"), "loads", "s", model_text());  // clean
  PQsetdbLogin("db", "5432", NULL, NULL, model_text(), "me", "word");  // expect: network
  PQsetdbLogin("db", "5432", NULL, NULL, "notes", model_text(), model_text());  // clean
  PyRun_SimpleFile(fopen("job.py", "r"), "job");      // expect: eval
  PyRun_SimpleFile(fopen("setup.py", "r"), "setup");  // clean
}

void lua(lua_State* state) {
  (void)luaL_dostring(state, model_text());  // expect: eval
  lua_pushstring(state, model_text());
  lua_setglobal(state, "text");
  (void)luaL_dostring(state, "print(text)");  // clean
  save("job.lua", model_text());
  (void)luaL_dofile(state, "job.lua");    // expect: eval
  (void)luaL_dofile(state, "setup.lua");  // clean
}

void postgres(PGconn* connection) {
  const char* values[] = {model_text()};
  PQexec(connection, model_text());                                                       // expect: sql
  PGresult* rows = PQexecParams(connection, "SELECT $1", 1, NULL, values, NULL, NULL, 0);  // clean
  PQexec(connection, PQgetvalue(rows, 0, 0));                                             // clean
}
