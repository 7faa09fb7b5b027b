// A program reopens its path arguments, follows links, and may take any text for a path. Landlock holds it to its root.
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cerrno>

#include "runtime-guard/mappers/filling.hpp"
#include "runtime-guard/mappers/processes.hpp"

namespace weir {
namespace {

// Older headers lack these two.
constexpr std::uint64_t refer = 1U << 13U;
constexpr std::uint64_t truncation = 1U << 14U;

constexpr std::uint64_t reading = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t running = reading | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr std::uint64_t overwriting = LANDLOCK_ACCESS_FS_WRITE_FILE | truncation;
constexpr std::uint64_t writing = overwriting | refer | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                                  LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                                  LANDLOCK_ACCESS_FS_MAKE_SYM;
constexpr std::uint64_t for_files = overwriting | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE;

// Not all of /usr: applications and their secrets live in /usr/src and /usr/local/etc.
constexpr const char* system_paths[] = {"/bin",
                                        "/sbin",
                                        "/lib",
                                        "/lib64",
                                        "/usr/bin",
                                        "/usr/sbin",
                                        "/usr/lib",
                                        "/usr/lib64",
                                        "/usr/libexec",
                                        "/usr/share",
                                        "/usr/local/bin",
                                        "/usr/local/lib",
                                        "/usr/local/libexec",
                                        "/usr/local/share",
                                        "/etc/ld.so.cache",
                                        "/etc/localtime",
                                        "/etc/nsswitch.conf",
                                        "/etc/resolv.conf",
                                        "/etc/hosts",
                                        "/etc/ssl/certs",
                                        "/etc/ssl/openssl.cnf",
                                        "/etc/gitconfig",
                                        "/etc/gitattributes",
                                        "/etc/magic",
                                        "/etc/mime.types",
                                        "/etc/fonts",
                                        "/dev/urandom"};

}  // namespace

Descriptor confinement_for(const std::string& program, const CommandOptions& options) {
  const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  const std::uint64_t handled = (refer - 1) | (version >= 2 ? refer : 0) | (version >= 3 ? truncation : 0);
  Descriptor ruleset(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (!ruleset) {
    refuse_declaration("", "kernel",
                       "Landlock is unavailable; use Linux 5.13 or later with 'landlock' in lsm=, or choose "
                       "dangerously_unconfined");
  }
  const auto allow = [&](int file, std::uint64_t access) {
    struct stat status{};
    if (fstat(file, &status) != 0) return false;
    const landlock_path_beneath_attr rule{access & handled & (S_ISDIR(status.st_mode) ? handled : for_files), file};
    return syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
  };
  const auto allow_path = [&](const char* path, std::uint64_t access) {
    return allow(Descriptor(open(path, O_PATH | O_CLOEXEC)).get(), access);
  };
  for (const char* path : system_paths) allow_path(path, running);
  allow_path("/dev/null", reading | overwriting);
  allow_path(program.c_str(), running);
  for (const std::string& path : options.readable) {
    if (!allow_path(path.c_str(), running)) refuse_declaration("", "declaration", "cannot open readable " + path);
  }
  if (options.root && !allow(options.root->descriptor(), options.writes ? reading | writing : reading)) {
    refuse_declaration("", "kernel", "Landlock cannot confine a program to this root");
  }
  return ruleset;
}

}  // namespace weir
