#include "analyzer/project/libraries.hpp"

namespace weir::project {
namespace {

/// A marker must lie this near the start of its file.
constexpr std::uint64_t marker_reach = 64U << 10U;

/// Globs that match at any depth, even those with a folder in them.
std::vector<std::string> anywhere(std::vector<std::string> globs) {
  for (std::string& glob : globs) glob.insert(0, "**/");
  return globs;
}

}  // namespace

Libraries::Libraries(Tree& tree, const rules::Policy& policy, std::string config_dir)
    : tree_(tree), config_dir_(std::move(config_dir)), include_(policy.include), exclude_(policy.exclude) {
  for (const rules::Library& library : policy.libraries) {
    for (const llvm::StringRef folder : library.folders) folders_.push_back("/" + folder.trim('/').lower() + "/");
  }
  std::vector<File*> code;
  for (File& file : tree.files()) {
    classify(file);
    if (!file.library && file.kind != FileKind::other) code.push_back(&file);
  }
  for (const rules::Library& library : policy.libraries) mark_files(library, code);
}

void Libraries::mark_files(const rules::Library& library, const std::vector<File*>& code) const {
  if (library.files.empty()) return;
  const Globs names(anywhere(library.files));
  std::set<llvm::StringRef> homes;
  for (File* file : code) {
    if (!names.match(file->path)) continue;
    if (!library.marker.empty() && tree_.read_start(*file, marker_reach).find(library.marker) == std::string::npos)
      continue;
    file->library = !matches(include_, *file);
    homes.insert(folder_of(file->path));
  }
  if (homes.empty() || library.with.empty()) return;
  std::vector<std::string> anchored = library.with;
  for (std::string& glob : anchored) glob.insert(0, "/");
  const Globs companions(anchored);
  for (File* file : code) {
    for (llvm::StringRef home = file->path; !home.empty();) {
      home = folder_of(home);
      if (homes.contains(home) && companions.match(llvm::StringRef(file->path).substr(home.size()).ltrim('/'))) {
        file->library = !matches(include_, *file);
      }
    }
  }
}

void Libraries::classify(File& file) const {
  file.library = file.path.starts_with('/') || (in_library_folder(file.path) && !matches(include_, file));
}

bool Libraries::in_library_folder(llvm::StringRef path) const {
  const auto named = [&](llvm::StringRef part) {
    const std::string lower = "/" + part.lower();
    return llvm::any_of(folders_, [&](const std::string& folder) { return lower.find(folder) != std::string::npos; });
  };
  if (!named(path)) return false;
  // Whoever asks for vendor/x by name wants it scanned.
  return llvm::none_of(tree_.requested(), [&](llvm::StringRef requested) {
    return within(path, requested) && !named(path.substr(requested.size()));
  });
}

bool Libraries::matches(const Globs& globs, const File& file) const {
  if (globs.empty()) return false;
  const std::string path = tree_.absolute(file.path);
  return globs.match(within(path, config_dir_) ? llvm::StringRef(path).substr(config_dir_.size()).ltrim('/')
                                               : llvm::StringRef(file.path));
}

}  // namespace weir::project
