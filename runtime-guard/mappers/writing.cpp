#include "runtime-guard/mappers/writing.hpp"

#include <fcntl.h>
#include <poll.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <string>

#include "weir/descriptor.hpp"

namespace weir {
namespace {

/// Leaves in `bytes` what was not written.
int write_from(int file, std::string_view& bytes) {
  while (!bytes.empty()) {
    if (const ssize_t size = write(file, bytes.data(), bytes.size()); size >= 0) {
      bytes.remove_prefix(size);
    } else if (pollfd room{file, POLLOUT, 0}; errno == EAGAIN) {
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

int fill(int file, const Replacement& replacement) {
  if (const int error = write_all(file, replacement.content)) return error;
  if (const struct stat* old = replacement.like) {
    if (fchown(file, old->st_uid, old->st_gid) != 0 && errno != EPERM && errno != EINVAL) return errno;
    if (fchmod(file, old->st_mode & 0777) != 0) return errno;
  }
  return replacement.durable && fdatasync(file) != 0 ? errno : 0;
}

/// The file gets its name once it is whole, so that not even SIGKILL leaves a part of it.
int make_draft(int folder, const char* name, const Replacement& replacement) {
  const mode_t mode = replacement.like ? 0600 : replacement.mode;
  if (const Descriptor file(openat(folder, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, mode)); file) {
    if (const int error = fill(file.get(), replacement)) return error;
    const std::string link = "/proc/self/fd/" + std::to_string(file.get());
    if (linkat(AT_FDCWD, link.c_str(), folder, name, AT_SYMLINK_FOLLOW) == 0) return 0;
  }
  // NFS and FAT have no unnamed files, and a chroot may have no /proc.
  const Descriptor file(openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  return file ? fill(file.get(), replacement) : errno;
}

}  // namespace

int write_all(int file, std::string_view bytes) { return write_from(file, bytes); }

int append_whole(int file, std::string_view bytes) {
  std::string_view rest = bytes;
  const int error = write_from(file, rest);
  if (error == 0 || rest.size() == bytes.size()) return error;
  const off_t end = lseek(file, 0, SEEK_CUR);
  struct stat status{};
  const bool is_last = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == end;
  return is_last && ftruncate(file, end - static_cast<off_t>(bytes.size() - rest.size())) != 0 ? errno : error;
}

int replace_file(int folder, const char* name, const Replacement& replacement) {
  thread_local std::random_device random;
  const std::string draft = ".weir-" + std::to_string(random()) + std::to_string(random());
  int error = make_draft(folder, draft.c_str(), replacement);
  if (error == 0 && renameat(folder, draft.c_str(), folder, name) != 0) error = errno;
  if (error != 0) unlinkat(folder, draft.c_str(), 0);
  return error;
}

}  // namespace weir
