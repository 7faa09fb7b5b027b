// The same messages from C: built with cJSON or printf, and sent by a helper or on a bare socket.
#include <cjson/cJSON.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char* llama_vocab_get_text(const void* vocabulary, int token);
static const char* model_text(void) { return llama_vocab_get_text(NULL, 1); }

static void call(int socket, const char* method, cJSON* params) {
  cJSON* message = cJSON_CreateObject();
  cJSON_AddStringToObject(message, "method", method);
  cJSON_AddItemToObject(message, "params", params);
  const char* text = cJSON_PrintUnformatted(message);
  write(socket, text, strlen(text));
}

void dev_tools(int socket) {
  cJSON *given = cJSON_CreateObject(), *typed = cJSON_CreateObject();
  cJSON_AddStringToObject(given, "expression", model_text());
  cJSON_AddStringToObject(typed, "text", model_text());
  call(socket, "Runtime.evaluate", given);  // expect: browser
  call(socket, "Input.insertText", typed);  // clean
}

void jupyter(int socket) {
  const char* form = "{\"header\": {\"msg_type\": \"execute_request\", \"username\": \"%s\"}, \"content\": {\"code\": \"%s\"}}";
  char given[999], fixed[999];
  snprintf(given, sizeof given, form, "agent", model_text());
  snprintf(fixed, sizeof fixed, form, model_text(), "1");
  write(socket, given, strlen(given));  // expect: notebook
  write(socket, fixed, strlen(fixed));  // clean
}
