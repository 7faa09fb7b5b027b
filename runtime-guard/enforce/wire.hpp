// What a guarded process and its session share: a filter in shared memory, and questions over a socket or in a
// mailbox.
// The interposer includes this, so nothing here may need the C++ runtime.
#pragma once

#include <linux/futex.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace weir::enforcement {

/// Names the session's folder, which holds these two files.
inline constexpr char session_variable[] = "WEIR_GUARD_SESSION";
inline constexpr char filter_file[] = "/filter";
inline constexpr char socket_file[] = "/socket";

/// The interposer keeps its own path, and all its data fits one page so that it loads quickly.
inline constexpr std::size_t most_interposer_path_bytes = 1000;

enum class Sink : std::uint8_t { shell, exec, sqlite, postgres, read, write, library, format, url, host, connection };

/// Followed by texts that each end in NUL: the asker's name, the function, the folder that a relative path starts from,
/// the text itself, `arguments` arguments, then environment entries.
struct QuestionHeader {
  std::uint64_t bytes;
  std::uint32_t arguments;
  Sink sink;
  /// The folder is one that the program opened, not its working directory.
  bool from_descriptor;
  /// A link as the last name is followed.
  bool follows;
  /// The answer is to carry the mailbox's descriptor.
  bool wants_mailbox;
};

/// An answer on the socket, as sendmsg() and recvmsg() take it.
struct Verdict {
  Verdict() = default;
  Verdict(const Verdict&) = delete;

  /// To receive one, pass -1.
  void attach(int file) {
    message.msg_control = control;
    message.msg_controllen = sizeof control;
    const cmsghdr rights{.cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(control, &rights, sizeof rights);
    std::memcpy(control + CMSG_LEN(0), &file, sizeof file);
  }

  /// Negative for none.
  int attached() const {
    int file = -1;
    if (message.msg_controllen > 0) std::memcpy(&file, control + CMSG_LEN(0), sizeof file);
    return file;
  }

  char allowed = 0;
  iovec data{&allowed, 1};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
};

/// Shared memory for the short questions of a process that has many, since a connection costs ten times a decision.
struct Mailbox {
  enum Answer : std::uint32_t { awaited, slept_on, refused, allowed };
  struct Slot {
    std::atomic<std::uint32_t> answer;
    char question[4092];
  };

  /// A bit for each slot. One that a killed process had taken is lost, and with none left the socket serves.
  std::atomic<std::uint32_t> taken, asked;
  /// The session is awake, and so will answer sooner than a sleeper could be woken.
  std::atomic<bool> attentive;
  alignas(4096) Slot slots[32];

  static void wake(std::atomic<std::uint32_t>& word) { syscall(SYS_futex, &word, FUTEX_WAKE, 1); }
  static long sleep_while(std::atomic<std::uint32_t>& word, std::uint32_t value, const timespec* longest) {
    return syscall(SYS_futex, &word, FUTEX_WAIT, value, longest);
  }
};

/// Lets a process skip the question for text that nothing untrusted can be in. Only the session writes it.
struct Filter {
  static constexpr std::size_t words = 8192;
  static constexpr std::size_t recent_words = 64;

  bool monitor;
  /// As many of the roots as fit, each with a slash and a NUL after it.
  char roots[1024];
  std::atomic<bool> any_text, any_percent;
  /// Bloom filters of the last name of each untrusted string, up to its extension. A string of a call in flight counts
  /// anywhere in a path, and a kept one only at its end.
  std::atomic<std::uint64_t> recent_names[recent_words], names[words];

  static std::size_t word_of(std::uint64_t key) { return key >> 51U; }
  static std::uint64_t bits_of(std::uint64_t key) { return 1ULL << (key >> 45U & 63U) | 1ULL << (key >> 39U & 63U); }

  /// Takes one name, with the slash after it, off the front, and hashes it up to its extension.
  static std::uint64_t take_key(const char*& path) {
    std::uint64_t hash = 1;
    if (*path == '.') ++path;
    for (; *path != '\0' && *path != '/' && *path != '.'; ++path) hash = hash * 33 + static_cast<unsigned char>(*path);
    while (*path != '\0' && *path != '/') ++path;
    if (*path == '/') ++path;
    return hash * 0x9E3779B97F4A7C15ULL;
  }

  /// For a path that is free of links.
  bool is_beneath_root(const char* path) const {
    for (const char* root = roots; *root != '\0'; root += std::strlen(root) + 1) {
      if (std::strncmp(path, root, std::strlen(root)) == 0) return true;
    }
    return false;
  }

  bool may_touch(const char* path) const {
    if (path[0] == '/' && path[1] != '\0') ++path;
    std::uint64_t key = 0;
    const auto is_in = [&](const std::atomic<std::uint64_t>& word) {
      return (word.load(std::memory_order_relaxed) & bits_of(key)) == bits_of(key);
    };
    while (*path != '\0') {
      if (path[0] == '.' && path[1] == '.') return true;
      key = take_key(path);
      if (is_in(recent_names[word_of(key) % recent_words])) return true;
    }
    return is_in(names[word_of(key)]);
  }
};

}  // namespace weir::enforcement
