// Files beneath one directory. The kernel checks and opens in one step, so no link or race leads out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "weir/descriptor.hpp"
#include "weir/untrusted.hpp"

namespace weir {

/// Names of files and folders whose content other tools run or obey on sight, such as `.git` and `.envrc`.
const std::vector<std::string>& run_on_sight_names();

struct RootOptions {
  bool read_only = false;
  /// The largest file that may be read or written.
  std::uint64_t max_file_bytes = std::uint64_t{64} << 20U;
  /// All that may be written through this Root and its copies.
  std::uint64_t max_written_bytes = std::numeric_limits<std::uint64_t>::max();
  /// The most entries that one list or walk may give.
  std::size_t max_entries = 100'000;
  /// Nothing with one of these names, at any depth and in any letter case, may be changed, nor anything beneath it.
  std::vector<std::string> protected_names = run_on_sight_names();
};

struct Entry {
  enum class Type : std::uint8_t { file, directory, link, other };

  /// From list(), the name. From walk() and stat(), the path from the root.
  std::string name;
  Type type = Type::other;
  std::uint64_t size = 0;
  /// Seconds since 1970.
  std::int64_t modified = 0;
};

/// A path is relative to the root, or absolute and inside it. Links are followed while they stay inside.
/// Thread-safe. Copies share one descriptor.
class Root {
 public:
  enum class Access : std::uint8_t { read, write };

  /// Throws Refused when the directory cannot be opened, or the kernel lacks openat2.
  explicit Root(const std::filesystem::path& directory, RootOptions options = {});

  Result<std::string> read(const Untrusted& path) const;
  /// A regular file, open for reading.
  Result<Descriptor> open(const Untrusted& path) const;
  Result<Entry> stat(const Untrusted& path) const;
  /// Sorted by name.
  Result<std::vector<Entry>> list(const Untrusted& path = ".") const;
  /// Everything beneath a folder, each folder before its content. Enters no link.
  Result<std::vector<Entry>> walk(const Untrusted& path = ".") const;

  /// Replaces or makes the file in one step: a reader sees the old content or the new.
  Result<void> write(const Untrusted& path, const Untrusted& content) const;
  Result<void> append(const Untrusted& path, const Untrusted& content) const;
  /// Makes the folder and those above it.
  Result<void> make_directory(const Untrusted& path) const;
  /// Refuses to replace anything.
  Result<void> rename(const Untrusted& from, const Untrusted& to) const;
  /// Removes a file, an empty folder, or a link itself.
  Result<void> remove(const Untrusted& path) const;
  Result<void> remove_all(const Untrusted& path) const;

  /// The path from the root, free of links and `..`, if that access is allowed now. It need not exist. The tree may
  /// change afterwards, so whoever opens the answer needs confining too.
  Result<std::string> locate(const Untrusted& path, Access access = Access::read) const;

  /// An O_PATH descriptor, owned by the Root.
  int descriptor() const;
  /// Canonical, as it was when declared.
  const std::string& directory() const;
  const RootOptions& options() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace weir
