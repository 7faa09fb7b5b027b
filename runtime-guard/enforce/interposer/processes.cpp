// Process creation. Every child gets the interposer back, whatever environment it is given.
#include <alloca.h>
#include <unistd.h>
#include <wordexp.h>

#include <cstdarg>
#include <cstdlib>

#include "runtime-guard/enforce/interposer/hook.hpp"

namespace weir::enforcement {
namespace {

using Words = char* const*;
constexpr std::string_view preload_name = "LD_PRELOAD=";

bool preloads_interposer(const char* entry) {
  const std::size_t size = std::strlen(session_link.preload);
  return std::strncmp(entry, session_link.preload, size) == 0 && (entry[size] == '\0' || entry[size] == ':');
}

/// Calls `use` with a copy of the environment, on the stack, that keeps a child in the session.
template <class Use>
auto with_session(Words environment, Use use) {
  if (!session_link.filter) return use(environment);
  std::size_t count = 0;
  while (environment && environment[count]) ++count;
  auto** entries = static_cast<char**>(alloca((count + 3) * sizeof(char*)));
  char** end = entries;
  char* preload = session_link.preload;
  for (std::size_t i = 0; i < count; ++i) {
    if (std::strncmp(environment[i], preload_name.data(), preload_name.size()) == 0) {
      preload = environment[i];
    } else if (std::strncmp(environment[i], session_link.session, sizeof session_variable) != 0) {
      *end++ = environment[i];
    }
  }
  if (!preloads_interposer(preload)) {
    const char* others = preload + preload_name.size();
    preload = static_cast<char*>(alloca(std::strlen(session_link.preload) + std::strlen(others) + 2));
    stpcpy(stpcpy(stpcpy(preload, session_link.preload), ":"), others);
  }
  *end++ = preload;
  *end++ = session_link.session;
  *end = nullptr;
  return use(entries);
}

template <class Start>
int start_program(const char* function, const char* program, Words arguments, Words environment, int failure,
                  Start start) {
  // A search of PATH tries every folder, and there is nothing to ask about a program that is not there.
  if (failure == -1 && program && program[0] == '/' && access(program, F_OK) != 0 && errno == ENOENT) return -1;
  const bool allowed = allows(
      {.sink = Sink::exec, .function = function, .text = program, .arguments = arguments, .environment = environment});
  return allowed ? with_session(environment, start) : failure;
}

/// libc starts these shells by itself, with the process's own environment, so that has to name the session.
bool allows_shell(const char* function, const char* command) {
  if (!allows({.sink = Sink::shell, .function = function, .text = command, .environment = environ})) return false;
  if (!session_link.filter) return true;
  return with_session(environ, [](Words entries) {
    while (entries[2]) ++entries;
    const auto restore = [](const char* name, const char* entry) {
      const char* present = getenv(name);
      const char* wanted = entry + std::strlen(name) + 1;
      return (present && std::strcmp(present, wanted) == 0) || setenv(name, wanted, 1) == 0;
    };
    return restore("LD_PRELOAD", entries[0]) && restore(session_variable, entries[1]);
  });
}

/// Calls `use` with the arguments of an execl call as an array, leaving `rest` after their null.
template <class Use>
int with_list(const char* first, va_list& rest, Use use) {
  va_list counting;
  va_copy(counting, rest);
  std::size_t count = 0;
  for (const char* word = first; word; word = va_arg(counting, const char*)) ++count;
  va_end(counting);
  auto** words = static_cast<char**>(alloca((count + 1) * sizeof(char*)));
  words[0] = const_cast<char*>(first);
  for (std::size_t i = 1; i <= count; ++i) words[i] = va_arg(rest, char*);
  return use(words);
}

}  // namespace

WEIR_HOOK(int, system, (const char* command), (command), allows_shell(function, command), -1)
WEIR_HOOK(void*, popen, (const char* command, const char* mode), (command, mode), allows_shell(function, command),
          nullptr)
WEIR_HOOK(int, wordexp, (const char* words, void* result, int flags), (words, result, flags),
          allows_shell(function, words), WRDE_BADCHAR)

#define WEIR_EXEC(name)                                                                     \
  WEIR_REPLACE(int, name, (const char* program, Words arguments, Words environment)) {      \
    const auto real = WEIR_NEXT(name);                                                      \
    return start_program(#name, program, arguments, environment, -1,                        \
                         [&](Words entries) { return real(program, arguments, entries); }); \
  }
WEIR_EXEC(execve)
WEIR_EXEC(execvpe)

WEIR_REPLACE(int, execveat, (int folder, const char* program, Words arguments, Words environment, int flags)) {
  const auto real = WEIR_NEXT(execveat);
  return start_program("execveat", program, arguments, environment, -1,
                       [&](Words entries) { return real(folder, program, arguments, entries, flags); });
}

WEIR_REPLACE(int, fexecve, (int file, Words arguments, Words environment)) {
  const auto real = WEIR_NEXT(fexecve);
  return start_program("fexecve", "", arguments, environment, -1,
                       [&](Words entries) { return real(file, arguments, entries); });
}

#define WEIR_SPAWN(name)                                                                                               \
  WEIR_REPLACE(int, name,                                                                                              \
               (pid_t * id, const char* program, void* actions, void* settings, Words arguments, Words environment)) { \
    const auto real = WEIR_NEXT(name);                                                                                 \
    return start_program(#name, program, arguments, environment, EACCES,                                               \
                         [&](Words entries) { return real(id, program, actions, settings, arguments, entries); });     \
  }
WEIR_SPAWN(posix_spawn)
WEIR_SPAWN(posix_spawnp)

WEIR_REPLACE(int, execv, (const char* program, Words arguments)) { return hook_execve(program, arguments, environ); }
WEIR_REPLACE(int, execvp, (const char* program, Words arguments)) { return hook_execvpe(program, arguments, environ); }

#define WEIR_EXEC_LIST(name, target, environment)                                                                \
  WEIR_REPLACE(int, name, (const char* program, const char* first, ...)) {                                       \
    va_list rest;                                                                                                \
    va_start(rest, first);                                                                                       \
    const int result = with_list(first, rest, [&](Words words) { return target(program, words, environment); }); \
    va_end(rest);                                                                                                \
    return result;                                                                                               \
  }
WEIR_EXEC_LIST(execl, hook_execve, environ)
WEIR_EXEC_LIST(execlp, hook_execvpe, environ)
WEIR_EXEC_LIST(execle, hook_execve, va_arg(rest, Words))

}  // namespace weir::enforcement
