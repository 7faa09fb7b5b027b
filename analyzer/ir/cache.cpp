#include "analyzer/ir/cache.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>

namespace weir::ir {
namespace {

/// The temporary folder that an interrupt should remove, and the process that made it.
std::array<char, PATH_MAX> temporary_folder;
pid_t temporary_owner = 0;

/// Only system calls, as befits a signal handler.
void empty_folder(int folder) {
  lseek(folder, 0, SEEK_SET);
  alignas(dirent64) std::array<char, 4096> entries;
  for (ssize_t length = 0; (length = getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (const char* next = entries.data(); next < entries.data() + length;) {
      const auto* entry = reinterpret_cast<const dirent64*>(next);
      unlinkat(folder, entry->d_name, 0);
      next += entry->d_reclen;
    }
  }
}

void remove_temporary_folder(int signal) {
  const int folder = getpid() == temporary_owner ? open(temporary_folder.data(), O_DIRECTORY) : -1;
  // Workers live on until this process ends, and may add entries for as long as the folder is there.
  for (int attempts = 100; folder >= 0 && rmdir(temporary_folder.data()) != 0 && attempts > 0; --attempts)
    empty_folder(folder);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void remove_on_interrupt(const std::string& folder) {
  temporary_folder[folder.copy(temporary_folder.data(), temporary_folder.size() - 1)] = '\0';
  temporary_owner = getpid();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A program that ignores or handles one keeps its way.
    if (const auto before = std::signal(signal, remove_temporary_folder); before != SIG_DFL)
      std::signal(signal, before);
  }
}

}  // namespace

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
  remove_on_interrupt(temporary);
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
