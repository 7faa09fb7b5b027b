#include "runtime-guard/sandbox/helper/cgroup.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <csignal>

#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/sandbox/files.hpp"

namespace weir::sandbox {
namespace {

std::string own_memory_cgroup() {
  const std::string lines = "\n" + read_text(AT_FDCWD, "/proc/self/cgroup");
  for (const auto& [key, mount] : {std::pair{":memory:", "/sys/fs/cgroup/memory"}, {"\n0::", "/sys/fs/cgroup"}}) {
    if (std::size_t at = lines.find(key); at != std::string::npos) {
      at += std::string_view(key).size();
      return mount + lines.substr(at, lines.find('\n', at) - at);
    }
  }
  return "";
}

/// Process ids mean something only within one PID namespace, and containers can share a cgroup.
const std::string& name_prefix() {
  static const std::string prefix = [] {
    struct stat status{};
    stat("/proc/self/ns/pid", &status);
    return "weir-" + std::to_string(status.st_ino) + "-";
  }();
  return prefix;
}

}  // namespace

Cgroups::Cgroups(const std::string& named)
    : parent_(open_path(AT_FDCWD, named.empty() ? own_memory_cgroup() : named)), required_(!named.empty()) {
  struct statfs system{};
  fstatfs(parent_.get(), &system);
  unified_ = system.f_type == CGROUP2_SUPER_MAGIC;
  const bool has_memory =
      unified_ ? read_text(parent_.get(), "cgroup.subtree_control").find("memory") != std::string::npos
               : system.f_type == CGROUP_SUPER_MAGIC && faccessat(parent_.get(), "memory.limit_in_bytes", F_OK, 0) == 0;
  if (!has_memory || faccessat(parent_.get(), ".", W_OK, 0) < 0) {
    if (required_) {
      throw Failure(
          "the named cgroup must be writable and give its children the memory controller. Delegate one, or "
          "name none");
    }
    parent_ = Descriptor();
    return;
  }
  const std::string& prefix = name_prefix();
  for (const std::string& name : list_folder(parent_.get(), ".")) {
    const auto helper = static_cast<pid_t>(name.starts_with(prefix) ? number_after(name, prefix) : 0);
    if (helper > 0 && (helper == getpid() || (kill(helper, 0) < 0 && errno == ESRCH))) {
      unlinkat(parent_.get(), name.c_str(), AT_REMOVEDIR);
    }
  }
}

std::string Cgroups::name_for(int sandbox) const {
  return name_prefix() + std::to_string(getpid()) + "-" + std::to_string(sandbox);
}

std::vector<Descriptor> Cgroups::make(int sandbox, std::uint64_t memory_bytes) const {
  std::vector<Descriptor> files;
  if (!parent_) return files;
  try {
    const std::string name = name_for(sandbox);
    must(mkdirat(parent_.get(), name.c_str(), 0755), "make a cgroup");
    const Descriptor group = open_path(parent_.get(), name);
    const std::string limit = std::to_string(memory_bytes);
    must(write_text(group.get(), unified_ ? "memory.max" : "memory.limit_in_bytes", limit), "limit memory");
    // A kernel that does not count swap has no such file, and then swap would be a way round the limit.
    must(write_text(group.get(), unified_ ? "memory.swap.max" : "memory.memsw.limit_in_bytes", unified_ ? "0" : limit),
         "limit swap");
    // Moving one thread through `tasks` skips a system-wide lock that costs milliseconds.
    for (const auto& [file, mode] : {std::pair{unified_ ? "cgroup.procs" : "tasks", O_WRONLY},
                                     {unified_ ? "memory.events" : "memory.oom_control", O_RDONLY}}) {
      files.emplace_back(must(openat(group.get(), file, mode | O_CLOEXEC), "open the cgroup"));
    }
  } catch (const Failure&) {
    if (required_) throw;
    files.clear();
  }
  return files;
}

void Cgroups::remove(int sandbox) const {
  if (parent_) unlinkat(parent_.get(), name_for(sandbox).c_str(), AT_REMOVEDIR);
}

}  // namespace weir::sandbox
