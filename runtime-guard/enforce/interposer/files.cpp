// File operations. A variadic mode is declared as an ordinary parameter, which Linux's calling conventions allow.
#include <glob.h>
#include <sys/types.h>

#include "runtime-guard/enforce/interposer/hook.hpp"

namespace weir::enforcement {
namespace {

using Path = const char*;
using Any = void*;

bool opens(const char* function, Path path, int flags, int folder = AT_FDCWD) {
  const bool writes = (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0;
  return allows_path(writes ? Sink::write : Sink::read, function, path, folder, (flags & O_NOFOLLOW) == 0);
}

bool opens_stream(const char* function, Path path, const char* mode) {
  return opens(function, path, mode[0] == 'r' && !std::strchr(mode, '+') ? O_RDONLY : O_RDWR);
}

bool reads(const char* function, Path path, int folder = AT_FDCWD) { return opens(function, path, O_RDONLY, folder); }
bool writes(const char* function, Path path, int folder = AT_FDCWD) { return opens(function, path, O_RDWR, folder); }

/// For calls that act on the name, not on what a link of that name leads to.
bool names(const char* function, Path path, int folder = AT_FDCWD) {
  return opens(function, path, O_RDWR | O_NOFOLLOW, folder);
}

bool reads_all(const char* function, const Path* paths) {
  while (*paths && reads(function, *paths)) ++paths;
  return !*paths;
}

}  // namespace

/// The function and its large-file twin.
#define WEIR_HOOK_64(Return, name, ...) WEIR_HOOK(Return, name, __VA_ARGS__) WEIR_HOOK(Return, name##64, __VA_ARGS__)

// clang-format off
WEIR_HOOK_64(int, open, (Path path, int flags, mode_t mode), (path, flags, mode), opens(function, path, flags), -1)
WEIR_HOOK_64(int, openat, (int at, Path path, int flags, mode_t mode), (at, path, flags, mode),
             opens(function, path, flags, at), -1)
// What _FORTIFY_SOURCE turns those into.
// NOLINTBEGIN(bugprone-reserved-identifier)
WEIR_HOOK(int, __open_2, (Path path, int flags), (path, flags), opens(function, path, flags), -1)
WEIR_HOOK(int, __open64_2, (Path path, int flags), (path, flags), opens(function, path, flags), -1)
WEIR_HOOK(int, __openat_2, (int at, Path path, int flags), (at, path, flags), opens(function, path, flags, at), -1)
WEIR_HOOK(int, __openat64_2, (int at, Path path, int flags), (at, path, flags), opens(function, path, flags, at), -1)
// NOLINTEND(bugprone-reserved-identifier)
WEIR_HOOK_64(int, creat, (Path path, mode_t mode), (path, mode), writes(function, path), -1)
WEIR_HOOK_64(Any, fopen, (Path path, const char* mode), (path, mode), opens_stream(function, path, mode), nullptr)
WEIR_HOOK_64(Any, freopen, (Path path, const char* mode, Any stream), (path, mode, stream),
             opens_stream(function, path, mode), nullptr)
WEIR_HOOK(int, posix_spawn_file_actions_addopen, (Any actions, int file, Path path, int flags, mode_t mode),
          (actions, file, path, flags, mode), opens(function, path, flags), EACCES)
WEIR_HOOK(int, posix_spawn_file_actions_addchdir_np, (Any actions, Path path), (actions, path),
          reads(function, path), EACCES)

WEIR_HOOK(Any, opendir, (Path path), (path), reads(function, path), nullptr)
WEIR_HOOK_64(int, scandir, (Path path, Any list, Any keep, Any order), (path, list, keep, order),
             reads(function, path), -1)
WEIR_HOOK_64(int, scandirat, (int at, Path path, Any list, Any keep, Any order), (at, path, list, keep, order),
             reads(function, path, at), -1)
WEIR_HOOK_64(int, glob, (Path path, int flags, Any on_error, Any found), (path, flags, on_error, found),
             reads(function, path), GLOB_ABORTED)
WEIR_HOOK_64(int, ftw, (Path path, Any visit, int most), (path, visit, most), reads(function, path), -1)
WEIR_HOOK_64(int, nftw, (Path path, Any visit, int most, int flags), (path, visit, most, flags),
             reads(function, path), -1)
WEIR_HOOK(Any, fts_open, (const Path* paths, int flags, Any order), (paths, flags, order),
          reads_all(function, paths), nullptr)
WEIR_HOOK(Any, fts64_open, (const Path* paths, int flags, Any order), (paths, flags, order),
          reads_all(function, paths), nullptr)
WEIR_HOOK(int, chdir, (Path path), (path), reads(function, path), -1)
WEIR_HOOK(int, chroot, (Path path), (path), reads(function, path), -1)
WEIR_HOOK(int, inotify_add_watch, (int watcher, Path path, unsigned mask), (watcher, path, mask),
          reads(function, path), -1)

WEIR_HOOK(int, mkdir, (Path path, mode_t mode), (path, mode), names(function, path), -1)
WEIR_HOOK(int, mkdirat, (int at, Path path, mode_t mode), (at, path, mode), names(function, path, at), -1)
WEIR_HOOK(int, mkfifo, (Path path, mode_t mode), (path, mode), names(function, path), -1)
WEIR_HOOK(int, mknod, (Path path, mode_t mode, dev_t device), (path, mode, device), names(function, path), -1)
WEIR_HOOK(int, mkfifoat, (int at, Path path, mode_t mode), (at, path, mode), names(function, path, at), -1)
WEIR_HOOK(int, mknodat, (int at, Path path, mode_t mode, dev_t device), (at, path, mode, device),
          names(function, path, at), -1)
WEIR_HOOK_64(int, mkstemp, (Path path), (path), names(function, path), -1)
WEIR_HOOK_64(int, mkstemps, (Path path, int suffix), (path, suffix), names(function, path), -1)
WEIR_HOOK_64(int, mkostemp, (Path path, int flags), (path, flags), names(function, path), -1)
WEIR_HOOK_64(int, mkostemps, (Path path, int suffix, int flags), (path, suffix, flags), names(function, path), -1)
WEIR_HOOK(Any, mkdtemp, (Path path), (path), names(function, path), nullptr)
WEIR_HOOK(int, rmdir, (Path path), (path), names(function, path), -1)
WEIR_HOOK(int, remove, (Path path), (path), names(function, path), -1)
WEIR_HOOK(int, unlink, (Path path), (path), names(function, path), -1)
WEIR_HOOK(int, unlinkat, (int at, Path path, int flags), (at, path, flags), names(function, path, at), -1)

WEIR_HOOK(int, rename, (Path from, Path to), (from, to), names(function, from) && names(function, to), -1)
WEIR_HOOK(int, renameat, (int at, Path from, int to_at, Path to), (at, from, to_at, to),
          names(function, from, at) && names(function, to, to_at), -1)
WEIR_HOOK(int, renameat2, (int at, Path from, int to_at, Path to, unsigned flags), (at, from, to_at, to, flags),
          names(function, from, at) && names(function, to, to_at), -1)
WEIR_HOOK(int, link, (Path from, Path to), (from, to), writes(function, from) && names(function, to), -1)
WEIR_HOOK(int, linkat, (int at, Path from, int to_at, Path to, int flags), (at, from, to_at, to, flags),
          writes(function, from, at) && names(function, to, to_at), -1)
WEIR_HOOK(int, symlink, (Path target, Path path), (target, path), reads(function, target) && names(function, path), -1)
WEIR_HOOK(int, symlinkat, (Path target, int at, Path path), (target, at, path),
          reads(function, target, at) && names(function, path, at), -1)

WEIR_HOOK_64(int, truncate, (Path path, off_t size), (path, size), writes(function, path), -1)
WEIR_HOOK(int, chmod, (Path path, mode_t mode), (path, mode), writes(function, path), -1)
WEIR_HOOK(int, lchmod, (Path path, mode_t mode), (path, mode), names(function, path), -1)
WEIR_HOOK(int, fchmodat, (int at, Path path, mode_t mode, int flags), (at, path, mode, flags),
          writes(function, path, at), -1)
WEIR_HOOK(int, chown, (Path path, uid_t user, gid_t group), (path, user, group), writes(function, path), -1)
WEIR_HOOK(int, lchown, (Path path, uid_t user, gid_t group), (path, user, group), names(function, path), -1)
WEIR_HOOK(int, fchownat, (int at, Path path, uid_t user, gid_t group, int flags), (at, path, user, group, flags),
          (flags & AT_SYMLINK_NOFOLLOW) != 0 ? names(function, path, at) : writes(function, path, at), -1)
WEIR_HOOK(int, utime, (Path path, Any times), (path, times), writes(function, path), -1)
WEIR_HOOK(int, utimes, (Path path, Any times), (path, times), writes(function, path), -1)
WEIR_HOOK(int, lutimes, (Path path, Any times), (path, times), names(function, path), -1)
WEIR_HOOK(int, utimensat, (int at, Path path, Any times, int flags), (at, path, times, flags),
          (flags & AT_SYMLINK_NOFOLLOW) != 0 ? names(function, path, at) : writes(function, path, at), -1)
WEIR_HOOK(int, setxattr, (Path path, const char* name, Any value, std::size_t size, int flags),
          (path, name, value, size, flags), writes(function, path), -1)
WEIR_HOOK(int, lsetxattr, (Path path, const char* name, Any value, std::size_t size, int flags),
          (path, name, value, size, flags), names(function, path), -1)
WEIR_HOOK(int, removexattr, (Path path, const char* name), (path, name), writes(function, path), -1)
WEIR_HOOK(int, lremovexattr, (Path path, const char* name), (path, name), names(function, path), -1)
// clang-format on

}  // namespace weir::enforcement
