// Root's operations that change the tree. Each acts on one name in a folder that is already open.
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <ranges>

#include "runtime-guard/mappers/root_state.hpp"
#include "runtime-guard/mappers/writing.hpp"

namespace weir {
namespace {

Result<void> done_unless(const Untrusted& path, int error) {
  if (error != 0) return refuse_errno(path, error);
  return {};
}

std::pair<std::string, std::string> folder_and_name(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return {slash == std::string::npos ? "" : path.substr(0, slash), path.substr(slash + 1)};
}

int unlink_beneath(int root, const std::string& path) {
  const auto [folder, name] = folder_and_name(path);
  const Descriptor opened = open_beneath(root, folder.c_str(), O_PATH | O_DIRECTORY);
  if (!opened) return errno;
  if (unlinkat(opened.get(), name.c_str(), 0) == 0) return 0;
  return errno == EISDIR && unlinkat(opened.get(), name.c_str(), AT_REMOVEDIR) == 0 ? 0 : errno;
}

int rename_to_new_name(int from_folder, const char* from, int to_folder, const char* to) {
  if (renameat2(from_folder, from, to_folder, to, RENAME_NOREPLACE) == 0) return 0;
  struct stat status{};
  if (errno != EINVAL || fstatat(from_folder, from, &status, AT_SYMLINK_NOFOLLOW) != 0) return errno;
  // NFS and many FUSE file systems take no flag. There, an empty stand-in claims the name first.
  const bool is_folder = S_ISDIR(status.st_mode);
  if (is_folder ? mkdirat(to_folder, to, 0700) != 0 : !open_beneath(to_folder, to, O_WRONLY | O_CREAT | O_EXCL)) {
    return errno;
  }
  if (renameat(from_folder, from, to_folder, to) == 0) return 0;
  const int error = errno;
  unlinkat(to_folder, to, is_folder ? AT_REMOVEDIR : 0);
  return error;
}

}  // namespace

const std::vector<std::string>& run_on_sight_names() {
  // HEAD makes any folder a bare Git repository, whose `config` Git then obeys.
  // Never destroyed: enforcement goes on while a program exits.
  static const auto& names = *new std::vector<std::string>{".git",
                                                           ".gitconfig",
                                                           ".gitmodules",
                                                           ".githooks",
                                                           "HEAD",
                                                           ".hg",
                                                           ".hgrc",
                                                           ".svn",
                                                           ".husky",
                                                           ".pre-commit-config.yaml",
                                                           ".github",
                                                           ".gitlab-ci.yml",
                                                           ".circleci",
                                                           ".vscode",
                                                           ".idea",
                                                           ".devcontainer",
                                                           ".claude",
                                                           ".codex",
                                                           ".cursor",
                                                           ".gemini",
                                                           ".mcp.json",
                                                           ".envrc",
                                                           ".profile",
                                                           ".bashrc",
                                                           ".bash_profile",
                                                           ".bash_login",
                                                           ".bash_logout",
                                                           ".bash_aliases",
                                                           ".zshrc",
                                                           ".zshenv",
                                                           ".zprofile",
                                                           ".zlogin",
                                                           ".vimrc",
                                                           ".exrc",
                                                           ".nvim.lua",
                                                           ".dir-locals.el",
                                                           ".gdbinit",
                                                           ".lldbinit",
                                                           ".ripgreprc",
                                                           ".npmrc",
                                                           ".yarnrc",
                                                           ".yarnrc.yml",
                                                           ".pnpmfile.cjs",
                                                           ".cargo",
                                                           ".config",
                                                           ".ssh",
                                                           "sitecustomize.py",
                                                           "usercustomize.py",
                                                           "weir.yaml"};
  return names;
}

Result<void> require_unprotected(const RootOptions& options, const Untrusted& path, std::string_view resolved) {
  for (const auto part : std::views::split(resolved, '/')) {
    for (const std::string& name : options.protected_names) {
      if (!equal_ignoring_case({part.begin(), part.end()}, name)) continue;
      return refuse(path, "protected", "would change '" + name + "', which other tools run or obey", "path");
    }
  }
  return {};
}

Result<Root::State::Place> Root::State::place_to_change(const Untrusted& path, bool follow_last) const {
  Result<std::string> resolved = locate(path, Access::write, follow_last);
  if (!resolved) return resolved.refusal();
  if (resolved->empty()) return refuse(path, "root-itself", "names the root itself", "path");
  auto [folder, name] = folder_and_name(*resolved);
  Descriptor opened = open_beneath(anchor.descriptor.get(), folder.c_str(), O_PATH | O_DIRECTORY);
  if (!opened) return refuse_errno(path, errno);
  return Place{std::move(opened), std::move(name), std::move(*resolved)};
}

Result<void> Root::State::spend(const Untrusted& content, std::uint64_t existing_bytes) {
  if (Result<void> text = require_text(content, "content"); !text) return text;
  if (existing_bytes + content.size() > options.max_file_bytes) {
    const std::string most = std::to_string(options.max_file_bytes);
    return refuse(content, "too-large", "would make a file of more than " + most + " bytes", "content");
  }
  for (std::uint64_t before = written; content.size() <= options.max_written_bytes - before;) {
    if (written.compare_exchange_weak(before, before + content.size())) return {};
  }
  return refuse(content, "quota", "would pass the limit on all that may be written", "content");
}

Result<void> Root::write(const Untrusted& path, const Untrusted& content) const {
  const Result<State::Place> place = state_->place_to_change(path, true);
  if (!place) return place.refusal();
  const int folder = place->folder.get();
  const char* name = place->name.c_str();
  struct stat old{};
  const bool replaces = fstatat(folder, name, &old, AT_SYMLINK_NOFOLLOW) == 0;
  if (replaces && !S_ISREG(old.st_mode)) return refuse_errno(path, S_ISDIR(old.st_mode) ? EISDIR : ENXIO);
  // A rename would replace even a file that this user may not write.
  if (replaces && faccessat(folder, name, W_OK, AT_EACCESS) != 0) return refuse_errno(path, errno);
  if (Result<void> allowed = state_->spend(content, 0); !allowed) return allowed;
  const Replacement replacement{
      .content = UntrustedAccess::text(content), .like = replaces ? &old : nullptr, .durable = true};
  return done_unless(path, replace_file(folder, name, replacement));
}

Result<void> Root::append(const Untrusted& path, const Untrusted& content) const {
  const Result<State::Place> place = state_->place_to_change(path, true);
  if (!place) return place.refusal();
  constexpr int flags = O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY;
  Descriptor file = open_beneath(place->folder.get(), place->name.c_str(), flags);
  struct stat status{};
  if (file ? fstat(file.get(), &status) != 0 : errno != ENOENT) return refuse_errno(path, errno);
  // Spend before making the file, so that a refusal leaves nothing behind.
  if (Result<void> allowed = state_->spend(content, status.st_size); !allowed) return allowed;
  if (!file) file = open_beneath(place->folder.get(), place->name.c_str(), flags | O_CREAT);
  if (!file || fstat(file.get(), &status) != 0) return refuse_errno(path, errno);
  if (!S_ISREG(status.st_mode)) return refuse_errno(path, ENXIO);
  // With a count of one, the name here may have just been removed, leaving only a name outside.
  struct stat named{};
  if (fstatat(place->folder.get(), place->name.c_str(), &named, AT_SYMLINK_NOFOLLOW) != 0) {
    return refuse_errno(path, errno);
  }
  if (status.st_nlink > 1 || named.st_nlink > 1 || named.st_ino != status.st_ino) return refuse_errno(path, EMLINK);
  return done_unless(path, append_whole(file.get(), UntrustedAccess::text(content)));
}

Result<void> Root::make_directory(const Untrusted& path) const {
  const Result<std::string> resolved = state_->locate(path, Access::write, true);
  if (!resolved) return resolved.refusal();
  Descriptor folder;
  for (const auto part : std::views::split(*resolved, '/')) {
    const std::string name(part.begin(), part.end());
    const int parent = folder ? folder.get() : descriptor();
    if (mkdirat(parent, name.c_str(), 0777) != 0 && errno != EEXIST) return refuse_errno(path, errno);
    folder = open_beneath(parent, name.c_str(), O_PATH | O_DIRECTORY);
    if (!folder) return refuse_errno(path, errno);
  }
  return {};
}

Result<void> Root::rename(const Untrusted& from, const Untrusted& to) const {
  const Result<State::Place> source = state_->place_to_change(from, false);
  if (!source) return source.refusal();
  const Result<State::Place> target = state_->place_to_change(to, false);
  if (!target) return target.refusal();
  const int error =
      rename_to_new_name(source->folder.get(), source->name.c_str(), target->folder.get(), target->name.c_str());
  if (error == EXDEV) return refuse(to, "system", "is on another file system", "path");
  return done_unless(error == ENOENT ? from : to, error);
}

Result<void> Root::remove(const Untrusted& path) const {
  const Result<State::Place> place = state_->place_to_change(path, false);
  if (!place) return place.refusal();
  return done_unless(path, unlink_beneath(place->folder.get(), place->name));
}

Result<void> Root::remove_all(const Untrusted& path) const {
  const Result<State::Place> place = state_->place_to_change(path, false);
  if (!place) return place.refusal();
  const int error = unlink_beneath(place->folder.get(), place->name);
  if (error != ENOTEMPTY) return done_unless(path, error);

  const Result<std::vector<Entry>> content = walk(path);
  if (!content) return content.refusal();
  for (const Entry& entry : *content) {
    if (Result<void> free = require_unprotected(options(), path, entry.name); !free) return free;
  }
  for (const Entry& entry : std::views::reverse(*content)) {
    if (const int failed = unlink_beneath(descriptor(), entry.name)) return refuse_errno(path, failed);
  }
  return done_unless(path, unlink_beneath(place->folder.get(), place->name));
}

}  // namespace weir
