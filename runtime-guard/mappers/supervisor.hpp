// Starts a program under a supervisor: a tiny process that shares the caller's memory, so that it costs the same in a
// large host, and adopts every orphan, so that it can end even a descendant that left the process group.
#pragma once

#include <sys/types.h>

#include <array>

namespace weir {

/// Must stay in place until the supervisor is reaped.
struct Supervision {
  const char* program = nullptr;
  char* const* arguments = nullptr;
  char* const* environment = nullptr;
  /// stdin, stdout, stderr, and a socket. When the socket's peer shuts down or dies, the tree is ended.
  std::array<int, 4> descriptors{};
  /// Negative for none.
  int directory = -1;
  int ruleset = -1;

  /// Set by the supervisor: an errno if the program did not start, else its wait status.
  int error = 0;
  int status = 0;

  alignas(16) std::array<char, 16384> supervisor_stack;
  alignas(16) std::array<char, 8192> program_stack;
};

/// The supervisor's id, or -1 with errno. It sends no SIGCHLD: wait with __WALL.
pid_t supervise(Supervision& supervision);

}  // namespace weir
