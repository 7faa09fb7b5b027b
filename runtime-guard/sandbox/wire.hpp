// The messages between the library and its helper program.
//
//   library --Settings, Order...--> helper        one control socket for each Sandbox
//   library --Request--> init --Report--> library   one socket for each task, which an Order hands over
//   helper --Report--> init                         the cgroup, then each file or folder that is shared
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime-guard/sandbox/failure.hpp"
#include "weir/descriptor.hpp"
#include "weir/sandbox_limits.hpp"

namespace weir::sandbox {

/// The helper's only argument. Raise it whenever a message changes.
inline constexpr const char* wire_version = "wire-2";
/// The first Landlock ABI that governs connections to path sockets.
inline constexpr int landlock_abi_for_sockets = 9;
/// The first that keeps signals inside the sandbox.
inline constexpr int landlock_abi_for_signals = 6;
inline constexpr int proxy_port = 3128;
/// A caller usually has someone to answer when a task ends. Tearing its sandbox down and making the next one would take
/// two processors at that very moment, so both wait this long.
inline constexpr std::chrono::milliseconds courtesy{2};

struct Settings {
  SandboxLimits limits;
  SandboxTier tier = SandboxTier::full;
  bool proxy = false;
  int newest_landlock_abi = 0;
  std::string cgroup;
  std::string temporary_folder;
  std::vector<std::string> read_only;

  void fields(auto&& visit) { visit(limits, tier, proxy, newest_landlock_abi, cgroup, temporary_folder, read_only); }
};

/// Carries the sandbox's end of its socket, or the file or folder to share with it.
struct Order {
  enum Kind : std::uint8_t { make_now, make_soon, share } kind = make_now;
  /// Counted by the library.
  std::uint64_t sandbox = 0;
  /// It is a file that all may run and only root may change. The helper's own view of owners cannot tell.
  bool is_roots_program = false;

  void fields(auto&& visit) { visit(kind, sandbox, is_roots_program); }
};

/// Carries stdin, stdout and stderr. The input folder and then the program, if it has them, come from the helper.
struct Request {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  std::chrono::milliseconds wall_time{};
  bool has_input = false;
  bool has_program = false;
  bool start_in_input = false;

  void fields(auto&& visit) { visit(arguments, environment, wall_time, has_input, has_program, start_in_input); }
};

struct Report {
  enum Kind : std::uint8_t {
    failed,
    shared,     ///< Carries the input folder or the program.
    listening,  ///< Carries the socket that the proxy serves.
    ready,      ///< Set up, and waiting for its Request.
    finished,   ///< Every process of the task is gone. Carries /out unless it is empty.
  } kind = failed;
  std::string error;
  SandboxOutcome outcome = SandboxOutcome::exited;
  int status = 0;  ///< As from wait().
  std::int64_t cpu_microseconds = 0;
  MemoryEnforcer memory_enforcer = MemoryEnforcer::watchdog;
  int landlock_abi = 0;

  void fields(auto&& visit) { visit(kind, error, outcome, status, cpu_microseconds, memory_enforcer, landlock_abi); }
};

/// The library's first message to the proxy. Carries the socket to serve.
struct ProxyRules {
  std::vector<std::string> origins;
  std::vector<std::string> addresses;

  void fields(auto&& visit) { visit(origins, addresses); }
};

/// The proxy's answer to that, and to each later message.
struct ProxyRefusals {
  std::vector<std::string> lines;

  void fields(auto&& visit) { visit(lines); }
};

std::pair<Descriptor, Descriptor> socket_pair();
/// As execve() takes them.
std::vector<char*> pointers_to(std::vector<std::string>& texts);

/// A helper's main(). Closes inherited descriptors, and gives the exit status.
int run_helper(int count, char** arguments, void (*serve)());
/// Becomes readable when the parent ends. Its socket alone would stay open in any child that it has forked.
Descriptor open_parent();
/// Waits for the socket. False when `lifeline` has closed, or has had one of the poll() events in `ending`.
bool await_message(int socket, int lifeline, short ending);

/// False when the other end is gone.
bool send_bytes(int socket, std::string bytes, std::span<const int> fds);
/// Nothing when the other end is gone.
std::optional<std::string> receive_bytes(int socket, std::vector<Descriptor>& fds);

struct Encoder {
  std::string bytes;

  void operator()(const auto&... values) { (put(values), ...); }
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      put(value.size());
      for (const auto& item : value) put(item);
    }
  }
};

struct Decoder {
  std::string_view bytes;

  void operator()(auto&... values) { (take(values), ...); }
  template <class T>
  void take(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      need(sizeof value);
      bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
      bytes.remove_prefix(sizeof value);
    } else {
      std::size_t size = 0;
      take(size);
      need(size);
      value.resize(size);
      for (auto& item : value) take(item);
    }
  }
  void need(std::size_t size) const {
    if (bytes.size() < size) throw Failure("a message between the sandbox and its helper was cut short");
  }
};

template <class Message>
bool send(int socket, Message message, const std::vector<int>& fds = {}) {
  Encoder encoder;
  message.fields(encoder);
  return send_bytes(socket, std::move(encoder.bytes), fds);
}

template <class Message>
std::optional<Message> receive(int socket, std::vector<Descriptor>& fds) {
  const std::optional<std::string> bytes = receive_bytes(socket, fds);
  if (!bytes) return std::nullopt;
  Message message;
  message.fields(Decoder{*bytes});
  return message;
}

}  // namespace weir::sandbox
