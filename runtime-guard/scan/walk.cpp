// Walks folders by descriptor, so that nothing swapped in during the walk can lead it elsewhere.
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <memory>

#include "runtime-guard/scan/ascii.hpp"
#include "runtime-guard/scan/batch.hpp"
#include "runtime-guard/scan/destination.hpp"
#include "runtime-guard/scan/entry.hpp"
#include "runtime-guard/scan/finding.hpp"

namespace weir {
namespace scan {
namespace {

constexpr int max_depth = 100;

std::string joined(const std::string& folder, const std::string& name) {
  return folder.empty() || folder.ends_with('/') ? folder + name : folder + '/' + name;
}

std::optional<std::vector<std::string>> list(int folder) {
  Descriptor own(openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(own ? fdopendir(own.get()) : nullptr, closedir);
  if (!stream) return std::nullopt;
  own.release();
  std::vector<std::string> names;
  for (const dirent* entry = nullptr; errno = 0, (entry = readdir(stream.get())) != nullptr;) {
    if (!is_one_of(entry->d_name, {".", ".."})) names.emplace_back(entry->d_name);
  }
  if (errno != 0) return std::nullopt;
  std::sort(names.begin(), names.end());
  return names;
}

struct Walk {
  Batch& batch;
  std::function<void(const std::string& path)> on_empty_folder;

  /// `path` is how the entry is reported, and `name` how it is judged.
  void entry(int parent, const std::string& leaf, const std::string& path, const std::string& name, int depth) const {
    struct stat status{};
    if (fstatat(parent, leaf.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) return unreadable(path);
    // Opening a device can act on it, so look first. Then judge what was really opened.
    if (refuses(status, path)) return;
    const Descriptor fd(openat(parent, leaf.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (!fd || fstat(fd.get(), &status) != 0) return unreadable(path);
    if (refuses(status, path)) return;
    if (!S_ISDIR(status.st_mode)) return batch.add(fd.get(), status, path, name);
    if (depth > max_depth) return batch.hold(path, Hazard::uninspectable, "folders nest more than 100 deep");
    const auto names = list(fd.get());
    if (!names) return unreadable(path);
    if (names->empty() && on_empty_folder) on_empty_folder(path);
    children(fd.get(), *names, path, name, depth);
  }

  void children(int folder, const std::vector<std::string>& leaves, const std::string& path, const std::string& name,
                int depth) const {
    for (const std::string& leaf : leaves) {
      const std::string child = joined(path, leaf);
      if (!refuses_name(leaf, child)) entry(folder, leaf, child, joined(name, leaf), depth + 1);
    }
  }

  bool refuses_name(std::string_view leaf, const std::string& path) const {
    const auto objection = check_name(leaf);
    return objection && batch.object(path, objection->hazard, objection->reason);
  }

  bool refuses(const struct stat& status, const std::string& path) const {
    if (const auto objection = check_mode(status.st_mode)) {
      batch.hold(path, objection->hazard, objection->reason);
      return true;
    }
    return S_ISREG(status.st_mode) && status.st_nlink > 1 &&
           batch.object(path, Hazard::link, "a hard link: the same file has another name");
  }

  void unreadable(const std::string& path) const {
    batch.hold(path, Hazard::uninspectable, "cannot be read: " + std::generic_category().message(errno));
  }
};

/// The end of a path that the user named: enough to recognise `.git/hooks/pre-commit`, while the folders far above
/// a project, which are the user's own, condemn nothing.
std::string judged_name(const std::filesystem::path& path, bool is_folder) {
  const auto whole = std::filesystem::absolute(path).lexically_normal();
  std::vector<std::string> parts;
  for (const auto& part : whole.relative_path()) {
    if (!part.empty()) parts.push_back(part.string());
  }
  std::string name;
  const std::size_t kept = std::min<std::size_t>(parts.size(), is_folder ? 2 : 3);
  for (std::size_t i = parts.size() - kept; i < parts.size(); ++i) name = joined(name, parts[i]);
  return name;
}

}  // namespace
}  // namespace scan

Result<ScanReport> scan_paths(const std::vector<std::filesystem::path>& paths, const ScannerRunner& run,
                              const ScanOptions& options) try {
  scan::Batch batch(run, options, nullptr);
  const scan::Walk walk{batch, nullptr};
  for (const auto& path : paths) {
    struct stat status{};
    if (lstat(path.c_str(), &status) != 0) scan::fail_with_errno("cannot scan", path.string());
    if (walk.refuses_name(path.filename().string(), path)) continue;
    walk.entry(AT_FDCWD, path, path, scan::judged_name(path, S_ISDIR(status.st_mode)), 0);
  }
  return batch.finish();
} catch (const std::runtime_error& failure) {
  return Refusal{"", "scan-failed", failure.what()};
}

Result<ScanReport> export_scanned(int source, const std::filesystem::path& destination, const ScannerRunner& run,
                                  const ScanOptions& options) try {
  const auto names = scan::list(source);
  if (!names) scan::fail_with_errno("cannot list", "the output folder");
  scan::Destination target(destination);
  const bool keep_execute = scan::allows(options, Hazard::executable);
  const auto obstructed = "a link, or a file of another kind, is in its way at the destination";
  scan::Batch batch(run, options, [&](const std::string& path, mode_t mode, std::string_view content) {
    const bool written = target.write(path, content, keep_execute && (mode & S_IXUSR) != 0 ? 0777 : 0666);
    if (!written) batch.hold(path, Hazard::link, obstructed);
    return written;
  });
  const scan::Walk walk{batch, [&](const std::string& path) {
                          if (!target.make_folder(path)) batch.hold(path, Hazard::link, obstructed);
                        }};
  walk.children(source, *names, "", "", 0);
  return batch.finish();
} catch (const std::runtime_error& failure) {
  return Refusal{"", "scan-failed", failure.what()};
}

}  // namespace weir
