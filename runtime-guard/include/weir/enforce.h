/* weir/enforce.hpp, for C. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#elif defined(WEIR_HELPER_DIR)
/* Where the package has put the interposer, which is not known when the library is compiled. */
__attribute__((weak, used)) const char weir_helper_dir[] = WEIR_HELPER_DIR;
#endif

typedef struct weir_tool_call weir_tool_call;

/* Any argument may be null; the other options come from the config. Returns null, or why it could not start. */
const char* weir_enforce(const char* root, const char* config, const char* log);

/* Null unless weir_enforce has succeeded. */
weir_tool_call* weir_tool_call_begin(const char* tool);
void weir_tool_call_mark(weir_tool_call* call, const char* argument, const char* text, size_t size);
/* Null, or why a sink was refused. Valid until the next use of the call. */
const char* weir_tool_call_refusal(weir_tool_call* call);
void weir_tool_call_end(weir_tool_call* call);

#ifdef __cplusplus
}
#endif
