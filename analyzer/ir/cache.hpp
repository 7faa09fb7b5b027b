// A folder of files named by the digest of what they were made from. Any number of runs may share it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <filesystem>
#include <optional>
#include <string>

namespace weir::ir {

/// 32 hex digits of a cryptographic hash: the scanned tree must not be able to forge another file's key.
std::string digest(llvm::StringRef bytes);

class Cache {
 public:
  static constexpr std::uint64_t max_bytes = 2ULL << 30U;

  /// $WEIR_CACHE_DIR, or `weir` in the user's cache folder.
  static std::filesystem::path default_folder();

  /// With no folder, or one that cannot be made, entries last only as long as this object.
  explicit Cache(const std::optional<std::filesystem::path>& folder);
  ~Cache();
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;

  bool lasting() const { return lasting_; }

  /// A damaged entry is a miss.
  std::optional<std::string> read(llvm::StringRef key) const;
  /// Writes all or nothing.
  void write(llvm::StringRef key, llvm::StringRef bytes) const;

  /// For an entry that another library reads and writes in place.
  std::string path_of(llvm::StringRef key) const;

  /// Removes the entries that were used longest ago, until the rest fit.
  void prune(std::uint64_t limit = max_bytes) const;

 private:
  std::filesystem::path folder_;
  bool lasting_ = false;
};

}  // namespace weir::ir
