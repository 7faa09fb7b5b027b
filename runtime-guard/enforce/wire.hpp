// What a guarded process and its session share: a filter in shared memory, and questions over a socket.
// The interposer includes this, so nothing here may need the C++ runtime.
#pragma once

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
/// the text itself, `arguments` arguments, then environment entries. The answer is one byte, 1 to allow.
struct QuestionHeader {
  std::uint64_t bytes;
  std::uint32_t arguments;
  Sink sink;
  /// The folder is one that the program opened, not its working directory.
  bool from_descriptor;
  /// A link as the last name is followed.
  bool follows;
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
