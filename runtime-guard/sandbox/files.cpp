#include "runtime-guard/sandbox/files.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <array>
#include <charconv>
#include <climits>

#include "runtime-guard/sandbox/failure.hpp"

namespace weir::sandbox {

std::string read_text(const Descriptor& file) {
  std::string text;
  std::array<char, 4096> buffer;
  for (ssize_t count = 0; (count = pread(file.get(), buffer.data(), buffer.size(), text.size())) > 0;) {
    text.append(buffer.data(), count);
  }
  return text;
}

std::string read_text(int folder, const std::string& name) {
  return read_text(Descriptor(openat(folder, name.c_str(), O_RDONLY | O_CLOEXEC)));
}

long write_text(int folder, const std::string& name, std::string_view text, int flags) {
  const Descriptor file(openat(folder, name.c_str(), O_WRONLY | O_CLOEXEC | flags, 0644));
  return file ? write(file.get(), text.data(), text.size()) : -1;
}

std::vector<std::string> list_folder(int folder, const std::string& name) {
  std::vector<std::string> names;
  const Descriptor listed(openat(folder, name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  alignas(dirent64) std::array<char, 8192> buffer;
  for (ssize_t size = 0; (size = getdents64(listed.get(), buffer.data(), buffer.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&buffer[at]);
      const std::string_view found = entry->d_name;
      if (found != "." && found != "..") names.emplace_back(found);
      at += entry->d_reclen;
    }
  }
  return names;
}

Descriptor open_path(int folder, const std::string& name) {
  return Descriptor(openat(folder, name.c_str(), O_PATH | O_CLOEXEC));
}

std::uint64_t number_after(std::string_view text, std::string_view key) {
  std::size_t at = text.find(key);
  if (at != std::string_view::npos) at = text.find_first_not_of(" \t", at + key.size());
  std::uint64_t number = 0;
  if (at != std::string_view::npos) std::from_chars(text.data() + at, text.data() + text.size(), number);
  return number;
}

void make_folders(const std::string& path) {
  if (mkdir(path.c_str(), 0755) == 0 || errno == EEXIST) return;
  if (const std::size_t slash = path.rfind('/'); errno == ENOENT && slash != std::string::npos) {
    make_folders(path.substr(0, slash));
  }
  must(mkdir(path.c_str(), 0755), "make a folder in the sandbox");
}

void make_mount_point(const std::string& path, bool folder) {
  make_folders(folder ? path : path.substr(0, path.rfind('/')));
  if (!folder && mknod(path.c_str(), S_IFREG | 0644, 0) < 0 && errno != EEXIST) throw Failure(cannot("make " + path));
}

std::string link_target(int folder, const std::string& name) {
  std::array<char, PATH_MAX> target;
  const ssize_t size = readlinkat(folder, name.c_str(), target.data(), target.size());
  return size < 0 ? "" : std::string(target.data(), size);
}

bool is_beneath(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

void walk(int folder, const Visitor& visit) {
  struct Level {
    struct stat status;
    std::vector<std::string> names;
  };
  Descriptor here = open_path(folder, ".");
  std::vector<Level> levels(1, {{}, list_folder(folder, ".")});
  fstat(here.get(), &levels[0].status);
  while (true) {
    struct stat status{};
    if (levels.back().names.empty()) {
      status = levels.back().status;
      levels.pop_back();
      if (levels.empty()) return;
      here = open_path(here.get(), "..");
      // A running task may have moved the folder, and then ".." leads somewhere else.
      struct stat parent{};
      if (fstat(here.get(), &parent) < 0 || parent.st_ino != levels.back().status.st_ino) return;
    } else {
      Descriptor child(openat(here.get(), levels.back().names.back().c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
      if (fstat(child.get(), &status) < 0) {
        levels.back().names.pop_back();
        continue;
      }
      if (S_ISDIR(status.st_mode)) {
        if ((status.st_mode & S_IRWXU) != S_IRWXU) {
          chmod(("/proc/self/fd/" + std::to_string(child.get())).c_str(), status.st_mode | S_IRWXU);
        }
        levels.push_back({status, list_folder(child.get(), ".")});
        here = std::move(child);
        continue;
      }
    }
    visit(here.get(), levels.back().names.back(), status);
    levels.back().names.pop_back();
  }
}

}  // namespace weir::sandbox
