// Root's declaration and the operations that only read.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <system_error>

#include "runtime-guard/mappers/root_state.hpp"

namespace weir {
namespace {

/// OPENAT2_REGULAR and its EFTYPE, which only recent kernels and their headers have.
constexpr std::uint64_t only_regular = std::uint64_t{1} << 32U;
constexpr int wrong_file_type = 134;

Result<void> require_path(const Untrusted& path) {
  if (Result<void> text = require_text(path, "path"); !text) return text;
  if (path.size() >= PATH_MAX) return refuse_errno(path, ENAMETOOLONG);
  if (UntrustedAccess::text(path).find('\0') != std::string::npos) return refuse(path, "nul", "holds a NUL", "path");
  return {};
}

Entry entry_of(std::string name, const struct stat& status) {
  const Entry::Type type = S_ISREG(status.st_mode)   ? Entry::Type::file
                           : S_ISDIR(status.st_mode) ? Entry::Type::directory
                           : S_ISLNK(status.st_mode) ? Entry::Type::link
                                                     : Entry::Type::other;
  return {std::move(name), type, static_cast<std::uint64_t>(status.st_size), status.st_mtime};
}

/// Adds a folder's entries, in reverse order of name. E2BIG when `entries` would pass `most`.
int read_folder(int root, const std::string& folder, const std::string& prefix, std::size_t most,
                std::vector<Entry>& entries) {
  Descriptor opened = open_beneath(root, folder.c_str(), O_RDONLY | O_DIRECTORY);
  if (!opened) return errno;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(opened.get()), closedir);
  if (!stream) return errno;
  const int descriptor = opened.release();
  const std::size_t first = entries.size();
  for (errno = 0; const dirent* item = readdir(stream.get()); errno = 0) {
    const std::string_view name = item->d_name;
    if (name == "." || name == "..") continue;
    struct stat status{};
    if (fstatat(descriptor, item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
      if (errno == ENOENT) continue;
      return errno;
    }
    if (entries.size() >= most) return E2BIG;
    entries.push_back(entry_of(prefix + item->d_name, status));
  }
  if (errno != 0) return errno;
  std::ranges::sort(entries.begin() + first, entries.end(), std::greater(), &Entry::name);
  return 0;
}

}  // namespace

Refusal refuse_errno(const Untrusted& path, int error) {
  const auto because = [&](const char* rule, std::string reason) {
    return refuse(path, rule, std::move(reason), "path");
  };
  switch (error) {
    case EXDEV:
      return because("outside-root", "leads outside the root; give a path inside it");
    case ELOOP:
      return because("link", "leads through a link that loops, is changing, or is one of the kernel's own");
    case ENOENT:
      return because("not-found", "does not exist, or its folder does not");
    case EEXIST:
      return because("exists", "already exists");
    case EISDIR:
      return because("not-a-file", "is a folder");
    case ENXIO:
      return because("not-a-file", "is not a regular file");
    case ENOTDIR:
      return because("not-a-folder", "names a file where a folder is needed");
    case ENOTEMPTY:
      return because("not-empty", "is a folder that is not empty");
    case ENAMETOOLONG:
      return because("too-large", "is too long a name");
    case E2BIG:
      return because("too-large", "holds too many entries; name a smaller folder");
    case EFBIG:
      return because("too-large", "is over the size limit for one file");
    case EMLINK:
      return because("hard-link", "has another name, which may be outside the root");
    default:
      return because("system", std::generic_category().message(error));
  }
}

Root::Root(const std::filesystem::path& directory, RootOptions options) : state_(std::make_shared<State>()) {
  std::error_code error;
  Anchor& anchor = state_->anchor;
  anchor.canonical = std::filesystem::canonical(directory, error);
  if (!error) anchor.descriptor.reset(::open(anchor.canonical.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!anchor.descriptor) {
    const std::string cause = std::generic_category().message(error ? error.value() : errno);
    refuse_declaration("", "declaration", "the root cannot be opened: " + cause);
  }
  if (!open_beneath(descriptor(), ".", O_PATH) && (errno == ENOSYS || errno == EPERM)) {
    refuse_declaration("", "kernel",
                       "openat2 is unavailable; use Linux 5.6 or later, and allow it in seccomp profiles");
  }
  state_->kernel_checks_type = !open_beneath(descriptor(), ".", O_RDONLY | only_regular) && errno == wrong_file_type;
  anchor.declared = std::filesystem::absolute(directory);
  state_->options = std::move(options);
}

int Root::descriptor() const { return state_->anchor.descriptor.get(); }
const std::string& Root::directory() const { return state_->anchor.canonical; }
const RootOptions& Root::options() const { return state_->options; }

Result<std::string> Root::State::locate(const Untrusted& path, Access access, bool follow_last) const {
  if (const Result<void> valid = require_path(path); !valid) return valid.refusal();
  if (access == Access::write && options.read_only) return refuse(path, "read-only", "is in a read-only root", "path");
  std::string resolved;
  if (const int error = resolve(anchor, UntrustedAccess::text(path), follow_last, resolved)) {
    return refuse_errno(path, error);
  }
  if (access == Access::write) {
    // The name as given counts too: `.git/hooks` may be a link to an ordinary folder.
    std::string_view given = UntrustedAccess::text(path);
    for (const std::string& prefix : {anchor.canonical, anchor.declared}) {
      if (given.starts_with(prefix)) given.remove_prefix(prefix.size());
    }
    for (const std::string_view spelling : {given, std::string_view(resolved)}) {
      if (const Result<void> free = require_unprotected(options, path, spelling); !free) return free.refusal();
    }
  }
  return resolved;
}

Result<std::string> Root::locate(const Untrusted& path, Access access) const {
  Result<std::string> resolved = state_->locate(path, access, true);
  if (!resolved) return resolved;
  const Descriptor file = open_beneath(descriptor(), resolved->c_str(), O_PATH);
  if (struct stat status{}; file && fstat(file.get(), &status) == 0 && !S_ISDIR(status.st_mode)) {
    if (!S_ISREG(status.st_mode)) return refuse_errno(path, ENXIO);
    if (access == Access::write && status.st_nlink > 1) return refuse_errno(path, EMLINK);
  }
  if (resolved->empty()) *resolved = ".";
  return resolved;
}

Result<Descriptor> Root::open(const Untrusted& path) const {
  if (const Result<void> valid = require_path(path); !valid) return valid.refusal();
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const std::uint64_t flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | (state_->kernel_checks_type ? only_regular : 0);
  const std::string& text = UntrustedAccess::text(path);
  const bool inside = text.starts_with(directory()) && text[directory().size()] == '/';
  Descriptor file = open_beneath(descriptor(), text.c_str() + (inside ? directory().size() + 1 : 0), flags, true);
  // The kernel refuses every absolute link, even one that stays inside, and any ".." during a rename.
  if (!file && (errno == EXDEV || errno == EAGAIN)) {
    const Result<std::string> resolved = locate(path);
    if (!resolved) return resolved.refusal();
    file = open_beneath(descriptor(), resolved->c_str(), flags);
  }
  if (!file) return refuse_errno(path, errno == wrong_file_type ? ENXIO : errno);
  if (state_->kernel_checks_type) return file;
  struct stat status{};
  if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return refuse_errno(path, ENXIO);
  return file;
}

Result<std::string> Root::read(const Untrusted& path) const {
  const Result<Descriptor> file = open(path);
  if (!file) return file.refusal();
  struct stat status{};
  if (fstat(file->get(), &status) != 0) return refuse_errno(path, errno);
  const std::uint64_t most = options().max_file_bytes;
  if (static_cast<std::uint64_t>(status.st_size) > most) return refuse_errno(path, EFBIG);
  std::string content(status.st_size + 1, '\0');
  for (std::size_t size = 0;;) {
    const ssize_t got = ::read(file->get(), content.data() + size, content.size() - size);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) return refuse_errno(path, errno);
    size += got;
    if (size > most) return refuse_errno(path, EFBIG);
    if (got == 0) {
      content.resize(size);
      return content;
    }
    if (size == content.size()) content.resize(2 * size + 4096);
  }
}

Result<Entry> Root::stat(const Untrusted& path) const {
  const Result<std::string> resolved = state_->locate(path, Access::read, true);
  if (!resolved) return resolved.refusal();
  const Descriptor file = open_beneath(descriptor(), resolved->c_str(), O_PATH);
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return refuse_errno(path, errno);
  return entry_of(resolved->empty() ? "." : *resolved, status);
}

Result<std::vector<Entry>> Root::State::entries(const Untrusted& path, bool recursive) const {
  const Result<std::string> top = locate(path, Access::read, true);
  if (!top) return top.refusal();
  const int root = anchor.descriptor.get();
  std::vector<Entry> found;
  std::vector<Entry> pending;
  int error = read_folder(root, *top, recursive && !top->empty() ? *top + "/" : "", options.max_entries, pending);
  while (error == 0 && !pending.empty()) {
    const Entry& entry = found.emplace_back(std::move(pending.back()));
    pending.pop_back();
    if (!recursive || entry.type != Entry::Type::directory) continue;
    error = read_folder(root, entry.name, entry.name + "/", options.max_entries - found.size(), pending);
    if (error == ENOENT) error = 0;
  }
  if (error != 0) return refuse_errno(path, error);
  return found;
}

Result<std::vector<Entry>> Root::list(const Untrusted& path) const { return state_->entries(path, false); }
Result<std::vector<Entry>> Root::walk(const Untrusted& path) const { return state_->entries(path, true); }

}  // namespace weir
