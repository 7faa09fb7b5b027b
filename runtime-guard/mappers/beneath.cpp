#include "runtime-guard/mappers/beneath.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <climits>

namespace weir {
namespace {

/// Takes the next name off the front, passing over slashes and ".". Empty at the end.
std::string_view take_name(std::string_view& path) {
  while (!path.empty()) {
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(path.size(), name.size() + 1));
    if (!name.empty() && name != ".") return name;
  }
  return {};
}

bool strip_prefix(std::string_view& path, std::string_view prefix) {
  std::string_view rest = path;
  for (std::string_view name = take_name(prefix); !name.empty(); name = take_name(prefix)) {
    if (take_name(rest) != name) return false;
  }
  path = rest;
  return true;
}

bool make_relative(const Anchor& root, std::string_view& path) {
  return strip_prefix(path, root.canonical) || strip_prefix(path, root.declared);
}

}  // namespace

Descriptor open_beneath(int directory, const char* path, std::uint64_t flags, bool follow_links) {
  open_how how{};
  how.flags = flags | O_CLOEXEC;
  how.mode = (flags & O_CREAT) != 0 ? 0666 : 0;
  how.resolve = RESOLVE_BENEATH | (follow_links ? RESOLVE_NO_MAGICLINKS : RESOLVE_NO_SYMLINKS);
  return Descriptor(static_cast<int>(syscall(SYS_openat2, directory, *path != '\0' ? path : ".", &how, sizeof how)));
}

int resolve(const Anchor& root, std::string_view path, bool follow_last, std::string& resolved) {
  constexpr int most_links = 40;  // As in the kernel.
  resolved.clear();
  if (path.starts_with('/') && !make_relative(root, path)) return EXDEV;
  std::string expanded;
  int links = 0;
  for (std::string_view name = take_name(path); !name.empty(); name = take_name(path)) {
    const std::size_t parent_size = resolved.size();
    if (name == "..") {
      if (resolved.empty()) return EXDEV;
      const std::size_t slash = resolved.rfind('/');
      resolved.resize(slash == std::string::npos ? 0 : slash);
      continue;
    }
    resolved.append(resolved.empty() ? "" : "/").append(name);
    if (std::string_view rest = path; !follow_last && take_name(rest).empty()) break;

    const Descriptor step = open_beneath(root.descriptor.get(), resolved.c_str(), O_PATH | O_NOFOLLOW);
    if (!step && errno == ENOENT) continue;
    struct stat status{};
    if (!step || fstat(step.get(), &status) != 0) return errno;
    if (!S_ISLNK(status.st_mode)) continue;

    if (++links > most_links) return ELOOP;
    std::array<char, PATH_MAX> buffer{};
    const ssize_t size = readlinkat(step.get(), "", buffer.data(), buffer.size());
    if (size < 0) return errno;
    std::string_view target(buffer.data(), size);
    resolved.resize(target.starts_with('/') ? 0 : parent_size);
    if (target.starts_with('/') && !make_relative(root, target)) return EXDEV;
    expanded = std::string(target).append("/").append(path);
    path = expanded;
  }
  return 0;
}

}  // namespace weir
