#include "analyzer/project/system_headers.hpp"

#include <glob.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "analyzer/project/directives.hpp"
#include "analyzer/project/guard_headers.hpp"
#include "analyzer/project/guesses.hpp"
#include "analyzer/project/paths.hpp"

namespace weir::project {
namespace {

using llvm::StringRef;

/// Names that many libraries use for a header of their own, and so identify none.
constexpr StringRef generic_names =
    "config common util utils version types debug log logger logging error errors platform compat base core api "
    "object context buffer token parser client server plugin module options message status export exports port c "
    "compile marshal warnings frame code ast json value reader writer list hash";

/// The C library's headers, without `.h`.
constexpr StringRef libc_names =
    "aio alloca assert byteswap complex ctype dirent dlfcn elf endian err errno error execinfo fcntl features fenv "
    "fnmatch ftw getopt glob grp iconv ifaddrs inttypes langinfo libgen libintl limits link locale malloc math memory "
    "mntent mqueue netdb paths poll pthread pty pwd regex resolv sched search semaphore setjmp signal spawn stdint "
    "stdio stdlib string strings syscall sysexits syslog termios threads time uchar ucontext unistd utime utmp wait "
    "wchar wctype wordexp";

bool has(StringRef folder, StringRef name) { return llvm::sys::fs::is_regular_file(folder + "/" + name); }
bool any_has(const std::vector<std::string>& folders, StringRef name) {
  return llvm::any_of(folders, [&](StringRef folder) { return has(folder, name); });
}

/// The folders that match, the highest version first.
std::vector<std::string> expand(const std::string& pattern) {
  glob_t matches{};
  std::vector<std::string> folders;
  if (glob((pattern + "/").c_str(), GLOB_ONLYDIR, nullptr, &matches) == 0) {
    for (StringRef path : llvm::ArrayRef(matches.gl_pathv, matches.gl_pathc)) folders.push_back(path.rtrim('/').str());
  }
  globfree(&matches);
  llvm::sort(folders, [](StringRef a, StringRef b) { return a.compare_numeric(b) > 0; });
  return folders;
}

}  // namespace

SystemHeaders::SystemHeaders(std::vector<std::string> header_folders, bool prefer_qt5)
    : globs_(std::move(header_folders)),
      roots_{"/usr/local/include", "/usr/include", "/usr/include/" WEIR_MULTIARCH},
      prefer_qt5_(prefer_qt5) {
  const std::string llvm_home = folder_of(folder_of(WEIR_CLANG)).str();
  libcxx_ = llvm_home + "/include/c++/v1";
  compiler_folders_ = {llvm_home + "/lib/clang/" + std::to_string(LLVM_VERSION_MAJOR) + "/include"};
  const std::vector<std::string> libstdcxx = expand("/usr/include/c++/[0-9]*");
  if (!libstdcxx.empty()) {
    compiler_folders_.push_back(libstdcxx.front());
    compiler_folders_.push_back("/usr/include/" WEIR_MULTIARCH "/c++/" + name_of(libstdcxx.front()).str());
  }
}

bool SystemHeaders::is_standard(StringRef name) {
  const auto [known, is_new] = standard_.try_emplace(name);
  if (!is_new) return known->second;
  const auto [first, rest] = name.split('/');
  return known->second = (name.ends_with(".h") && among(libc_names, name.drop_back(2))) ||
                         (among("sys bits linux asm net netinet arpa", first) && any_has(roots_, name)) ||
                         any_has(compiler_folders_, name) || has(libcxx_, name);
}

const std::vector<std::string>& SystemHeaders::extra_folders() {
  if (extra_folders_) return *extra_folders_;
  std::vector<std::string> folders;
  for (const std::string& pattern : globs_) {
    for (const std::string& root : roots_) llvm::append_range(folders, expand(path_in(root, pattern)));
  }
  if (prefer_qt5_ && llvm::any_of(folders, [](StringRef folder) { return folder.contains("/qt5"); })) {
    std::erase_if(folders, [](StringRef folder) { return folder.contains("/qt6"); });
  }
  return extra_folders_.emplace(std::move(folders));
}

std::vector<std::string> SystemHeaders::needs_of(const std::string& folder, StringRef name) {
  std::vector<std::string> folders{folder};
  // GLib and D-Bus keep their configuration beside the binary.
  const std::string configuration = "/usr/lib/" WEIR_MULTIARCH "/" + name_of(folder).str() + "/include";
  if (llvm::sys::fs::is_directory(configuration)) folders.push_back(configuration);

  // Qt's headers name each other by module, and a module brings those that it depends on.
  const bool in_module = name_of(folder_of(folder)).starts_with("qt");
  if (!in_module && !name_of(folder).starts_with("qt")) return folders;
  const StringRef qt = in_module ? folder_of(folder) : StringRef(folder);
  const StringRef module = in_module ? name_of(folder) : name.split('/').first;
  folders = {qt.str(), path_in(qt, module)};
  if (const auto depends = llvm::MemoryBuffer::getFile(folders.back() + "/" + module + "Depends")) {
    for (const Include& include : scan_directives((*depends)->getBuffer()).includes) {
      folders.push_back(path_in(qt, folder_of(include.name)));
    }
  }
  return folders;
}

const SystemHeader& SystemHeaders::find(StringRef name, bool look_further) {
  const auto [known, is_new] = known_.try_emplace(name);
  SystemHeader& header = known->second;
  if (!is_new) return header;
  if (any_has(compiler_folders_, name) || any_has(roots_, name)) {
    header.place = SystemHeader::Place::default_folder;
  } else if (has(libcxx_, name)) {
    header.place = SystemHeader::Place::libcxx_only;
  } else if (look_further && is_guard_header(name)) {
    header = {SystemHeader::Place::extra_folder, {guard_header_folder.str()}};
  } else if (look_further && !among(generic_names, name.rsplit('.').first) && !name.contains("..")) {
    const auto folder = llvm::find_if(extra_folders(), [&](StringRef extra) { return has(extra, name); });
    if (folder != extra_folders().end()) header = {SystemHeader::Place::extra_folder, needs_of(*folder, name)};
  }
  return header;
}

}  // namespace weir::project
