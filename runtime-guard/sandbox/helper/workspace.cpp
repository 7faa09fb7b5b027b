#include "runtime-guard/sandbox/helper/workspace.hpp"

#include <sys/mount.h>
#include <sys/sendfile.h>
#include <sys/vfs.h>

#include <algorithm>
#include <cstdlib>

#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/helper/kernel.hpp"

namespace weir::sandbox {
namespace {

Descriptor open_folder(int parent, const char* name) {
  return Descriptor(
      must(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), "open a folder of the sandbox"));
}

/// Copies folders, files and links. The copy belongs to root and is readable by all, inside a folder closed to others.
void copy_tree(int from, int to, int depth) {
  if (depth > 256) throw Failure("the input folder is nested more than 256 deep");
  for (const std::string& entry : list_folder(from, ".")) {
    const char* name = entry.c_str();
    struct stat status{};
    must(fstatat(from, name, &status, AT_SYMLINK_NOFOLLOW), "read the input folder");
    if (S_ISDIR(status.st_mode)) {
      must(mkdirat(to, name, 0755), "copy the input folder");
      copy_tree(open_folder(from, name).get(), open_folder(to, name).get(), depth + 1);
    } else if (S_ISLNK(status.st_mode)) {
      must(symlinkat(link_target(from, entry).c_str(), to, name), "copy the input folder");
    } else if (S_ISREG(status.st_mode)) {
      const Descriptor source(
          must(openat(from, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), "read an input file"));
      const Descriptor copy(
          must(openat(to, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & S_IXUSR ? 0755 : 0644),
               "copy an input file"));
      while (must(sendfile(copy.get(), source.get(), nullptr, 1U << 30U), "copy an input file") > 0) {
      }
    }
  }
}

}  // namespace

Workspace::Workspace(const Host& host) : host_(host) {
  try {
    host.has_namespaces() ? mount_memory() : make_temporary_folder();
    out_ = open_folder(top_.get(), "out");
    own_files_ = use().files;
  } catch (...) {
    remove();
    throw;
  }
}

Workspace::~Workspace() { remove(); }

void Workspace::mount_memory() {
  std::vector<std::pair<std::string, Descriptor>> covered;
  std::uint64_t own_files = 4;
  for (const std::string& path : host_.settings().read_only) {
    if (!is_beneath(path, "/tmp")) continue;
    covered.emplace_back(path, clone_mounts(path.c_str()));
    own_files += std::ranges::count(path, '/') - 1;
  }

  // The kernel allows one page and one file past each limit, which tells reaching a limit from breaking it.
  const SandboxLimits& limits = host_.settings().limits;
  const std::uint64_t page = getpagesize();
  const std::string options = "size=" + std::to_string((limits.disk_bytes / page + 1) * page) +
                              ",nr_inodes=" + std::to_string(limits.files + own_files + 1);
  must(mount("task", "/tmp", "tmpfs", MS_NOSUID | MS_NODEV, options.c_str()), "mount the sandbox's /tmp");
  top_ = open_folder(AT_FDCWD, "/tmp");
  for (const auto& [folder, target] : {std::pair{"/tmp/out", "/out"}, {"/tmp/shm", "/dev/shm"}, {"/tmp/tmp", "/tmp"}}) {
    make_folders(folder);
    must(mount(folder, target, nullptr, MS_BIND, nullptr), "mount the sandbox's folders");
  }

  for (const auto& [path, tree] : covered) {
    struct stat status{};
    fstat(tree.get(), &status);
    make_mount_point(path, S_ISDIR(status.st_mode));
    must(attach_mounts(tree.get(), path.c_str()), "mount a read-only folder");
  }
}

void Workspace::make_temporary_folder() {
  std::string name = host_.settings().temporary_folder + "/weir-task-XXXXXX";
  must(mkdtemp(name.data()) ? 0 : -1, "make the task's temporary folder");
  prefix_ = name;
  top_ = open_folder(AT_FDCWD, name.c_str());
  must(fchown(top_.get(), -1, host_.task_group()), "give the task its folder");
  restore_mode();
  for (const char* folder : {"in", "out", "tmp"}) must(mkdirat(top_.get(), folder, 0755), "make the task's folders");
  for (const char* folder : {"out", "tmp"}) {
    must(fchownat(top_.get(), folder, host_.task_user(), host_.task_group(), AT_SYMLINK_NOFOLLOW),
         "give the task its folders");
  }
}

/// Root's task passes through by its group. A task of the same user can change the mode.
void Workspace::restore_mode() const { fchmod(top_.get(), S_IRWXU | (geteuid() == host_.task_user() ? 0 : S_IXGRP)); }

void Workspace::remove() const {
  if (prefix_.empty()) return;
  restore_mode();
  walk(top_.get(), [](int parent, const std::string& name, const struct stat& status) {
    unlinkat(parent, name.c_str(), S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0);
  });
  rmdir(prefix_.c_str());
}

void Workspace::copy_input(int source) const { copy_tree(source, open_folder(top_.get(), "in").get(), 0); }

DiskUse Workspace::use() const {
  DiskUse use;
  if (host_.has_namespaces()) {
    struct statfs system{};
    must(fstatfs(top_.get(), &system), "measure the sandbox's disk");
    use = {(system.f_blocks - system.f_bfree) * system.f_bsize, system.f_files - system.f_ffree};
  } else {
    walk_written([&](int, const std::string&, const struct stat& status) {
      use.bytes += status.st_blocks * 512;
      ++use.files;
    });
  }
  use.files -= std::min(use.files, own_files_);
  return use;
}

void Workspace::walk_written(const Visitor& visit) const {
  // The task cannot replace these folders, since it may not write to the one that holds them.
  if (!host_.has_namespaces()) restore_mode();
  for (const char* name : {"out", "tmp", "shm"}) {
    fchmodat(top_.get(), name, 0755, 0);
    if (const Descriptor folder = open_path(top_.get(), name)) walk(folder.get(), visit);
  }
}

std::uint64_t Workspace::largest_file() const {
  std::uint64_t largest = 0;
  struct stat own{};
  fstat(top_.get(), &own);
  walk_written([&](int, const std::string&, const struct stat& status) {
    if (status.st_dev == own.st_dev && S_ISREG(status.st_mode))
      largest = std::max<std::uint64_t>(largest, status.st_size);
  });
  return largest;
}

Descriptor Workspace::output() const {
  fchmod(out_.get(), 0755);
  if (list_folder(out_.get(), ".").empty()) return {};
  walk(out_.get(), [](int parent, const std::string& name, const struct stat& status) {
    if (S_ISREG(status.st_mode) && !(status.st_mode & S_IRUSR)) {
      fchmodat(parent, name.c_str(), status.st_mode | S_IRUSR, 0);
    }
  });
  return open_folder(out_.get(), ".");
}

}  // namespace weir::sandbox
