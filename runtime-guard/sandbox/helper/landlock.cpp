#include "runtime-guard/sandbox/helper/landlock.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>

#include <algorithm>

#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/helper/base.hpp"
#include "runtime-guard/sandbox/wire.hpp"

namespace weir::sandbox {
namespace {

// Rights newer than the oldest headers that this builds with.
constexpr std::uint64_t first_abi_rights = (1ULL << 13U) - 1;
constexpr std::uint64_t refer = 1ULL << 13U;
constexpr std::uint64_t truncate_file = 1ULL << 14U;
constexpr std::uint64_t device_ioctl = 1ULL << 15U;
constexpr std::uint64_t connect_to_socket = 1ULL << 16U;
constexpr std::uint64_t scope_abstract_sockets_and_signals = 3;

constexpr std::uint64_t file_rights = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_WRITE_FILE |
                                      LANDLOCK_ACCESS_FS_READ_FILE | truncate_file | device_ioctl;

std::uint64_t rights_for(Ruleset::Access access) {
  switch (access) {
    case Ruleset::Access::read:
      return LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
    case Ruleset::Access::list:
      return LANDLOCK_ACCESS_FS_READ_DIR;
    case Ruleset::Access::device:
      return LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | truncate_file;
    case Ruleset::Access::write:
      // The task's own sockets need no right: Landlock lets a domain reach what it made.
      return ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK | device_ioctl | connect_to_socket);
  }
  return 0;
}

}  // namespace

int kernel_landlock_abi() {
  return static_cast<int>(syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION));
}

Ruleset::Ruleset(int abi) {
  if (abi == 0) return;
  handled_ = first_abi_rights | (abi >= 2 ? refer : 0) | (abi >= 3 ? truncate_file : 0) |
             (abi >= 5 ? device_ioctl : 0) | (abi >= landlock_abi_for_sockets ? connect_to_socket : 0);
  const struct {
    std::uint64_t files, network, scopes;
  } handled{handled_, 0, abi >= landlock_abi_for_signals ? scope_abstract_sockets_and_signals : 0};
  rules_ =
      Descriptor(must(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0), "make a Landlock ruleset"));
}

void Ruleset::allow(int file, Access access) {
  if (!rules_) return;
  struct stat status{};
  must(fstat(file, &status), "inspect an allowed path");
  const landlock_path_beneath_attr rule{rights_for(access) & handled_ & (S_ISDIR(status.st_mode) ? ~0ULL : file_rights),
                                        file};
  must(syscall(SYS_landlock_add_rule, rules_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0), "add a Landlock rule");
}

void Ruleset::allow(const std::string& path, Access access) {
  if (const Descriptor file = open_path(AT_FDCWD, path)) allow(file.get(), access);
}

/// Landlock has no exceptions, so a folder that holds a private one is allowed child by child.
void Ruleset::allow_public_part(const std::string& folder) {
  if (std::ranges::count(private_folders, folder) > 0) return;
  if (std::ranges::any_of(private_folders, [&](const char* hidden) { return is_beneath(hidden, folder); })) {
    for (const std::string& name : list_folder(AT_FDCWD, folder)) allow_public_part((folder + '/').append(name));
  } else if (const Descriptor file(open(folder.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC)); file) {
    // Not following links keeps /usr/tmp from opening /var/tmp.
    allow(file.get(), Access::read);
  }
}

void Ruleset::allow_system() {
  for (const char* folder : system_folders) allow_public_part(folder);
  for (const std::string& path : public_settings()) allow(path, Access::read);
  // Programs cope with a file that is missing better than with one that they can see and may not read.
  for (const char* path : {"/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/localtime", "/etc/debian_version",
                           "/etc/lsb-release", "/etc/system-release", "/proc/cpuinfo", "/proc/meminfo"}) {
    allow(path, Access::read);
  }
}

void Ruleset::enforce() {
  if (rules_) must(syscall(SYS_landlock_restrict_self, rules_.get(), 0), "enforce the Landlock rules");
}

}  // namespace weir::sandbox
