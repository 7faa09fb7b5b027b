// dlopen, name resolution, SQLite, libpq and libcurl. Their constants are part of each library's stable ABI.
#include <dlfcn.h>
#include <netdb.h>

#include "runtime-guard/enforce/interposer/wide.hpp"
#include "runtime-guard/enforce/judge/sql_syntax.hpp"

namespace weir::enforcement {
namespace {

using Text = const char*;
using Any = void*;

constexpr int sqlite_auth = 23;
constexpr int curl_url_malformed = 3;
constexpr int curl_part_url = 0;
constexpr int curl_part_host = 5;
constexpr unsigned curl_supplies_scheme = 1U << 2U | 1U << 9U;

enum CurlOption : std::uint16_t {
  curl_option_url = 10002,
  curl_option_proxy = 10004,
  curl_option_resolve = 10203,
  curl_option_unix_socket = 10231,
  curl_option_connect_to = 10243,
  curl_option_pre_proxy = 10262,
  curl_option_abstract_socket = 10264,
  curl_option_doh_url = 10279,
};

struct CurlList {
  Text text;
  const CurlList* next;
};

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

bool allows_postgres(const char* function, Any link, Text text, void* caller) {
  static constinit std::atomic<void*> status_of;
  if (!active_filter() || !text) return true;
  const Text standard = std::strstr(text, "\\'") ? next<Text (*)(Any, Text)>(status_of, "PQparameterStatus", caller)(
                                                       link, "standard_conforming_strings")
                                                 : nullptr;
  if (!standard || std::strcmp(standard, "off") != 0) return allows_text(Sink::postgres, function, text);
  char* whole = static_cast<char*>(std::malloc(sizeof backslashes_escape + std::strlen(text)));
  if (!whole) return false;
  stpcpy(stpcpy(whole, backslashes_escape), text);
  const bool allowed = allows_text(Sink::postgres, function, whole);
  std::free(whole);
  return allowed;
}

/// Judged as the connection string that says the same. With `expands`, a database's name may be one already.
bool allows_settings(const char* function, const Text* keys, const Text* values, bool expands) {
  if (!active_filter()) return true;
  bool allowed = true;
  for (; allowed && *keys; ++keys, ++values) {
    const Text value = *values;
    if (!value) continue;
    if (std::strcmp(*keys, "dbname") == 0) {
      const bool is_string = std::strchr(value, '=') || std::strstr(value, "://");
      allowed = !expands || !is_string || allows_text(Sink::connection, function, value);
    } else if (std::strcmp(*keys, "user") != 0 && std::strcmp(*keys, "password") != 0 &&
               !std::strstr(*keys, "application_name")) {
      char* pair = static_cast<char*>(std::malloc(std::strlen(*keys) + std::strlen(value) + sizeof "=''"));
      if (pair) stpcpy(stpcpy(stpcpy(stpcpy(pair, *keys), "='"), value), "'");
      allowed = pair && allows_text(Sink::connection, function, pair);
      std::free(pair);
    }
  }
  return allowed;
}

bool allows_url_part(const char* function, int part, Text text, unsigned flags) {
  if (part == curl_part_host) return allows_text(Sink::host, function, text);
  if (part != curl_part_url || !text) return true;
  const bool is_relative = (flags & curl_supplies_scheme) == 0 && text[std::strcspn(text, ":/?#")] != ':' &&
                           std::strncmp(text, "//", 2) != 0;
  return is_relative || allows_text(Sink::url, function, text);
}

/// An entry is HOST:PORT:ADDRESS,ADDRESS or, `with_port`, HOST:PORT:HOST:PORT. libcurl looks up no number.
bool allows_route(const char* function, Text entry, bool with_port) {
  const auto allows_host = [&](Text host, std::size_t size = SIZE_MAX) {
    return allows({.sink = Sink::host, .function = function, .text = host, .most = size});
  };
  Text target = entry + (*entry == '[' ? std::strcspn(entry, "]") : 0);
  for (int field = 0; field < 2; ++field) {
    target += std::strcspn(target, ":");
    if (*target++ == '\0') return true;
  }
  if (!allows_host(entry) || !allows_host(target)) return false;
  for (; target; target = std::strchr(target, ',')) {
    target += std::strspn(target, ",");
    const bool is_bracketed = *target == '[';
    target += is_bracketed ? 1 : 0;
    if (!allows_host(target, std::strcspn(target, is_bracketed ? "]" : with_port ? ":" : ","))) return false;
  }
  return true;
}

/// Null for an allowed value. Otherwise one that makes the transfer fail: few callers look at what setting it gave, and
/// it must not go on with an earlier URL, or without its proxy.
const void* substitute_for(int option, const void* value) {
  static constexpr CurlList refused_host{"::refused-by-weir-guard:port", nullptr};
  static constexpr CurlList refused_route{"refused-by-weir-guard:port", &refused_host};
  constexpr const char* function = "curl_easy_setopt";
  const auto text = static_cast<Text>(value);
  switch (option) {
    case curl_option_url:
    case curl_option_proxy:
    case curl_option_pre_proxy:
    case curl_option_doh_url:
      return allows_text(Sink::url, function, text) ? nullptr : "refused-by-weir-guard://";
    case curl_option_unix_socket:
    case curl_option_abstract_socket:
      return allows_text(Sink::host, function, text) && allows_path(Sink::write, function, text)
                 ? nullptr
                 : "/dev/null/refused by weir-guard";
    case curl_option_resolve:
    case curl_option_connect_to:
      for (const auto* item = static_cast<const CurlList*>(value); item; item = item->next) {
        if (item->text && !allows_route(function, item->text, option == curl_option_connect_to)) return &refused_route;
      }
      return nullptr;
    default:
      return nullptr;
  }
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
constexpr Text refused_settings[] = {refused_connection, nullptr};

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
  WEIR_SUBSTITUTE(Return, name, parameters, arguments, \
                  allows_postgres(function, link, text, __builtin_return_address(0)), refused_statement)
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
#define WEIR_CONNECT(name)                                                                  \
  WEIR_REPLACE(Any, name, (const Text* keys, const Text* values, int expands)) {            \
    if (!allows_settings(#name, keys, values, expands != 0)) keys = values = refused_settings; \
    return WEIR_NEXT(name)(keys, values, expands);                                          \
  }
WEIR_CONNECT(PQconnectdbParams)
WEIR_CONNECT(PQconnectStartParams)
WEIR_REPLACE(Any, PQsetdbLogin, (Text host, Text port, Text options, Text tty, Text name, Text user, Text password)) {
  const Text keys[] = {"host", "port", "options", "dbname", nullptr};
  const Text values[] = {host, port, options, name, nullptr};
  if (!allows_settings("PQsetdbLogin", keys, values, true)) name = "refused-by-weir-guard=";
  return WEIR_NEXT(PQsetdbLogin)(host, port, options, tty, name, user, password);
}

WEIR_HOOK(int, curl_url_set, (Any url, int part, Text text, unsigned flags), (url, part, text, flags),
          allows_url_part(function, part, text, flags), curl_url_malformed)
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

WEIR_REPLACE(int, curl_easy_setopt, (Any handle, int option, const void* value)) {
  const auto real = reinterpret_cast<int (*)(Any, int, ...)>(WEIR_NEXT(curl_easy_setopt));
  const void* substitute = substitute_for(option, value);
  const int status = real(handle, option, substitute ? substitute : value);
  return substitute ? curl_url_malformed : status;
}

}  // namespace weir::enforcement
