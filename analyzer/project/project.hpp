// What to parse, and with which flags. Nothing in the scanned tree is run.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rules/policy.hpp"

namespace weir::project {

inline constexpr std::uint64_t max_file_bytes = 32U << 20U;

/// Unsaved text by absolute path, read in place of the file on disk.
using Buffers = std::map<std::string, std::string>;

struct Request {
  /// Files and folders to scan.
  std::vector<std::filesystem::path> paths;
  /// Where compile_commands.json is; otherwise it is looked for.
  std::optional<std::filesystem::path> build_dir;
  /// The compiler flags after `--`.
  std::vector<std::string> flags;
  /// The folder that the policy's globs are relative to; the root if empty.
  std::filesystem::path config_dir;
  Buffers buffers;
};

/// A library header that own code includes outside any `#if` but an include guard.
struct LibraryInclude {
  /// `<vector>` for a header found outside the tree; the absolute path in quotes for a vendored one.
  std::string header;
  /// The `#define` lines between it and the include before it, less a header's guard: they may configure it.
  std::string defines;

  auto operator<=>(const LibraryInclude&) const = default;
};

/// One own source file; or an own header that no source includes.
struct Unit {
  std::string file;  ///< Relative to the root, as is every file name below.
  bool is_cxx = true;
  /// Flags for Clang's driver, one word each, that set what the code means: -x, -std, -stdlib, -D, -U, -f…
  /// They are in a fixed order, so that units which can share parsed headers have equal lists.
  std::vector<std::string> flags;
  /// -I, -iquote, -isystem and -idirafter, each joined to an absolute path; and `-include`, then its file.
  std::vector<std::string> include_flags;
  /// In the order in which they are first included, directly or through own headers. An empty one for all missing.
  std::vector<LibraryInclude> library_includes;
  /// The own files that it may include, and itself first.
  std::vector<std::string> own_files;
  /// Those of them that an earlier unit is sure to include, and so will lower.
  std::vector<std::string> borrowed_files;
  /// Covers the flags, and the name and content of every file in the tree that the unit may include.
  /// It does not change when the whole tree moves.
  std::string digest;
};

struct Skipped {
  std::string file;
  std::string reason;
};

struct Project {
  /// Absolute, without symbolic links.
  std::filesystem::path root;
  /// Sorted by file.
  std::vector<Unit> units;
  /// C and C++ files in the tree that belong to a library.
  std::set<std::string> library_files;
  /// Own sources that cannot be read. Each is a gap in the scan.
  std::vector<Skipped> skipped;
  /// Sources left out by `exclude`.
  std::vector<std::string> excluded;
  /// Text by absolute path that stands for files on disk: unsaved buffers, and headers that the build would generate.
  Buffers overlay;
  /// Some unit includes runtime-guard's headers, which are neither installed nor on its path, and gets Weir's copy.
  bool lends_guard_headers = false;
  /// Bytes of own source code by language. Weir reads "C" and "C++".
  std::map<std::string, std::uint64_t> language_bytes;
};

/// Throws std::runtime_error, with a message for the user, for a missing path or an unreadable database.
Project discover(const Request& request, const rules::Policy& policy);

/// The project as a compile_commands.json.
std::string compile_commands(const Project& project);

}  // namespace weir::project
