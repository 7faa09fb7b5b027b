// dlopen, name resolution, SQLite, libpq and libcurl. Their constants are part of each library's stable ABI.
#include <dlfcn.h>
#include <netdb.h>

#include "runtime-guard/enforce/interposer/wide.hpp"

namespace weir::enforcement {
namespace {

using Text = const char*;
using Any = void*;

constexpr int sqlite_auth = 23;
constexpr int curl_url_malformed = 3;
constexpr int curl_option_url = 10002;
constexpr int curl_option_proxy = 10004;
constexpr int curl_part_url = 0;
constexpr int curl_part_host = 5;

/// Never inlined: a query on the hook's own stack would rule out the tail call, and dlopen searches its caller's paths.
[[gnu::noinline]] bool allows_text(Sink sink, const char* function, Text text) {
  return allows({.sink = sink, .function = function, .text = text});
}

/// The script that sqlite3_exec is running, which it hands to sqlite3_prepare_v2 a statement at a time.
constinit thread_local std::string_view running_script [[gnu::tls_model("initial-exec")]];

bool allows_statement(const char* function, Text text, int size) {
  if (text >= running_script.data() && text < running_script.data() + running_script.size()) return true;
  return allows({.sink = Sink::sqlite, .function = function, .text = text, .most = size < 0 ? SIZE_MAX : size});
}

bool allows_statement(const char* function, const char16_t* text, int bytes) {
  return allows_wide(Sink::sqlite, function, text, bytes < 0 ? SIZE_MAX : bytes / 2);
}

int refuse_into(Any* result) {
  if (result) *result = nullptr;
  return sqlite_auth;
}

// Given in place of refused text, so that the library itself fails and fills in its own error message.
constexpr char refused_statement[] = "\"refused by weir-guard\"";
constexpr char16_t refused_wide_statement[] = u"\"refused by weir-guard\"";
constexpr char refused_library[] = "/dev/null/refused by weir-guard";
constexpr char refused_connection[] = "refused-by-weir-guard";

}  // namespace

WEIR_REPLACE(Any, dlopen, (Text path, int flags)) {
  return WEIR_NEXT(dlopen)(allows_text(Sink::library, "dlopen", path) ? path : refused_library, flags);
}

WEIR_REPLACE(Any, dlmopen, (Lmid_t space, Text path, int flags)) {
  return WEIR_NEXT(dlmopen)(space, allows_text(Sink::library, "dlmopen", path) ? path : refused_library, flags);
}

WEIR_REPLACE(int, sqlite3_exec, (Any database, Text text, Any on_row, Any context, Any error)) {
  if (!allows_statement("sqlite3_exec", text, -1)) text = refused_statement;
  const std::string_view outer = running_script;
  running_script = text ? text : "";
  const int status = WEIR_NEXT(sqlite3_exec)(database, text, on_row, context, error);
  running_script = outer;
  return status;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define WEIR_SUBSTITUTE(Return, name, parameters, arguments, allowed, substitute) \
  WEIR_REPLACE(Return, name, parameters) {                                        \
    constexpr const char* function = #name;                                       \
    if (!(allowed)) text = substitute;                                            \
    return WEIR_NEXT(name) arguments;                                             \
  }
#define WEIR_PREPARE(name, Char, allowed, substitute, flags_parameter, flags_argument)                          \
  WEIR_REPLACE(int, name, (Any database, const Char* text, int size, flags_parameter Any result, const Char** rest)) { \
    constexpr const char* function = #name;                                                                     \
    if (allowed) return WEIR_NEXT(name)(database, text, size, flags_argument result, rest);                     \
    if (rest) for (*rest = text; (size < 0 || (*rest - text) * static_cast<long>(sizeof(Char)) < size) && **rest != 0;) ++*rest; \
    return WEIR_NEXT(name)(database, substitute, -1, flags_argument result, nullptr);                           \
  }
#define WEIR_FLAGS_PARAMETER unsigned flags,
#define WEIR_FLAGS_ARGUMENT flags,

WEIR_PREPARE(sqlite3_prepare, char, allows_statement(function, text, size), refused_statement, , )
WEIR_PREPARE(sqlite3_prepare_v2, char, allows_statement(function, text, size), refused_statement, , )
WEIR_PREPARE(sqlite3_prepare_v3, char, allows_statement(function, text, size), refused_statement,
             WEIR_FLAGS_PARAMETER, WEIR_FLAGS_ARGUMENT)
WEIR_PREPARE(sqlite3_prepare16, char16_t, allows_statement(function, text, size), refused_wide_statement, , )
WEIR_PREPARE(sqlite3_prepare16_v2, char16_t, allows_statement(function, text, size), refused_wide_statement, , )
WEIR_PREPARE(sqlite3_prepare16_v3, char16_t, allows_statement(function, text, size), refused_wide_statement,
             WEIR_FLAGS_PARAMETER, WEIR_FLAGS_ARGUMENT)
WEIR_SUBSTITUTE(int, sqlite3_get_table, (Any database, Text text, Any cells, Any rows, Any columns, Any error),
                (database, text, cells, rows, columns, error), allows_statement(function, text, -1), refused_statement)
WEIR_SUBSTITUTE(int, sqlite3_load_extension, (Any database, Text text, Text entry, Any error),
                (database, text, entry, error), allows_text(Sink::library, function, text), refused_library)
WEIR_HOOK(int, sqlite3_open, (Text path, Any* database), (path, database),
          allows_path(Sink::read, function, path), refuse_into(database))
WEIR_HOOK(int, sqlite3_open_v2, (Text path, Any* database, int flags, Text system), (path, database, flags, system),
          allows_path(Sink::read, function, path), refuse_into(database))
WEIR_HOOK(int, sqlite3_open16, (const char16_t* path, Any* database), (path, database),
          allows_wide(Sink::read, function, path), refuse_into(database))

#define WEIR_POSTGRES(Return, name, parameters, arguments) \
  WEIR_SUBSTITUTE(Return, name, parameters, arguments, allows_text(Sink::postgres, function, text), refused_statement)
WEIR_POSTGRES(Any, PQexec, (Any link, Text text), (link, text))
WEIR_POSTGRES(int, PQsendQuery, (Any link, Text text), (link, text))
WEIR_POSTGRES(Any, PQexecParams, (Any link, Text text, int count, Any types, Any values, Any sizes, Any forms, int form),
              (link, text, count, types, values, sizes, forms, form))
WEIR_POSTGRES(int, PQsendQueryParams,
              (Any link, Text text, int count, Any types, Any values, Any sizes, Any forms, int form),
              (link, text, count, types, values, sizes, forms, form))
WEIR_POSTGRES(Any, PQprepare, (Any link, Text name, Text text, int count, Any types), (link, name, text, count, types))
WEIR_POSTGRES(int, PQsendPrepare, (Any link, Text name, Text text, int count, Any types),
              (link, name, text, count, types))
WEIR_SUBSTITUTE(Any, PQconnectdb, (Text text), (text), allows_text(Sink::connection, function, text), refused_connection)
WEIR_SUBSTITUTE(Any, PQconnectStart, (Text text), (text), allows_text(Sink::connection, function, text),
                refused_connection)

WEIR_HOOK(int, curl_url_set, (Any url, int part, Text text, unsigned flags), (url, part, text, flags),
          (part != curl_part_url && part != curl_part_host) ||
              allows_text(part == curl_part_url ? Sink::url : Sink::host, function, text), curl_url_malformed)
WEIR_HOOK(int, getaddrinfo, (Text host, Text service, Any hints, Any found), (host, service, hints, found),
          allows_text(Sink::host, function, host), EAI_FAIL)
WEIR_HOOK(Any, gethostbyname, (Text host), (host), allows_text(Sink::host, function, host),
          (h_errno = NO_RECOVERY, nullptr))
WEIR_HOOK(Any, gethostbyname2, (Text host, int family), (host, family), allows_text(Sink::host, function, host),
          (h_errno = NO_RECOVERY, nullptr))
WEIR_HOOK(int, gethostbyname_r, (Text host, Any entry, Any buffer, std::size_t size, Any* found, int* error),
          (host, entry, buffer, size, found, error), allows_text(Sink::host, function, host),
          (*found = nullptr, *error = NO_RECOVERY, EACCES))
WEIR_HOOK(int, gethostbyname2_r, (Text host, int family, Any entry, Any buffer, std::size_t size, Any* found, int* error),
          (host, family, entry, buffer, size, found, error), allows_text(Sink::host, function, host),
          (*found = nullptr, *error = NO_RECOVERY, EACCES))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

WEIR_REPLACE(int, curl_easy_setopt, (Any handle, int option, Text value)) {
  const auto real = reinterpret_cast<int (*)(Any, int, ...)>(WEIR_NEXT(curl_easy_setopt));
  if ((option != curl_option_url && option != curl_option_proxy) || allows_text(Sink::url, "curl_easy_setopt", value)) {
    return real(handle, option, value);
  }
  // Few callers look at this result, and the transfer must not go on with an earlier URL, or without its proxy.
  real(handle, option, "refused-by-weir-guard://");
  return curl_url_malformed;
}

}  // namespace weir::enforcement
