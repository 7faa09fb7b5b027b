#include "analyzer/ir/cache.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

namespace weir::ir {

std::string digest(llvm::StringRef bytes) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(bytes)), /*LowerCase=*/true);
}

std::filesystem::path Cache::default_folder() {
  if (const char* chosen = std::getenv("WEIR_CACHE_DIR"); chosen && *chosen) return std::filesystem::absolute(chosen);
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder)) return {};
  return std::filesystem::path(folder.c_str()) / "weir";
}

Cache::Cache(const std::optional<std::filesystem::path>& folder) {
  lasting_ = folder && !llvm::sys::fs::create_directories(folder->string(), true, llvm::sys::fs::owner_all) &&
             access(folder->c_str(), W_OK) == 0;
  if (lasting_) {
    folder_ = *folder;
    return;
  }
  std::string temporary = std::filesystem::temp_directory_path() / "weir-XXXXXX";
  if (!mkdtemp(temporary.data())) throw std::system_error(errno, std::generic_category(), temporary);
  folder_ = temporary;
}

Cache::~Cache() {
  std::error_code ignored;
  if (!lasting_) std::filesystem::remove_all(folder_, ignored);
}

// LLVM's pruner touches only files with this prefix.
std::string Cache::path_of(llvm::StringRef key) const { return folder_ / ("llvmcache-" + key).str(); }

std::optional<std::string> Cache::read(llvm::StringRef key) const {
  const auto file = llvm::MemoryBuffer::getFile(path_of(key), /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file) return std::nullopt;
  const auto [check, bytes] = (*file)->getBuffer().split('\n');
  if (check != digest(bytes)) return std::nullopt;
  return bytes.str();
}

void Cache::write(llvm::StringRef key, llvm::StringRef bytes) const {
  // A cache that cannot be written costs only time.
  auto file = llvm::sys::fs::TempFile::create(path_of(key) + "-%%%%%%%%");
  if (!file) return llvm::consumeError(file.takeError());
  llvm::raw_fd_ostream out(file->FD, /*shouldClose=*/false);
  (out << digest(bytes) << '\n' << bytes).flush();
  const bool failed = out.has_error();
  out.clear_error();
  llvm::consumeError(failed ? file->discard() : file->keep(path_of(key)));
}

void Cache::prune(std::uint64_t limit) const {
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = limit;
  llvm::pruneCache(folder_.string(), policy);
}

}  // namespace weir::ir
