#include "analyzer/project/tree.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>

#include "analyzer/ir/cache.hpp"
#include "analyzer/project/paths.hpp"

namespace weir::project {
namespace {

namespace fs = std::filesystem;
namespace disk = llvm::sys::fs;
using llvm::StringRef;

struct Language {
  StringRef name;
  FileKind kind = FileKind::other;
  StringRef extensions;
};

constexpr Language languages[] = {
    {"C", FileKind::c, "c"},
    {"C++", FileKind::cxx, "cpp cc cxx c++ cp cppm ixx ino"},
    {"C", FileKind::c_header, "h"},
    {"C++", FileKind::cxx_header, "hpp hh hxx h++"},
    {"C++", FileKind::fragment, "inl ipp tpp tcc txx"},
    {"", FileKind::fragment, "inc def"},
    {"Python", FileKind::other, "py"},
    {"JavaScript", FileKind::other, "js mjs cjs jsx"},
    {"TypeScript", FileKind::other, "ts tsx mts"},
    {"Go", FileKind::other, "go"},
    {"Rust", FileKind::other, "rs"},
    {"Java", FileKind::other, "java"},
    {"Kotlin", FileKind::other, "kt"},
    {"C#", FileKind::other, "cs"},
    {"Swift", FileKind::other, "swift"},
    {"Objective-C", FileKind::other, "m mm"},
    {"CUDA", FileKind::other, "cu cuh"},
    {"QML", FileKind::other, "qml"},
    {"Shell", FileKind::other, "sh bash zsh"},
    {"PowerShell", FileKind::other, "ps1"},
    {"Lua", FileKind::other, "lua"},
    {"Ruby", FileKind::other, "rb"},
    {"PHP", FileKind::other, "php"},
    {"Perl", FileKind::other, "pl pm"},
    {"Dart", FileKind::other, "dart"},
    {"Zig", FileKind::other, "zig"},
};

Language language_of(StringRef path) {
  static const auto by_extension = [] {
    llvm::StringMap<Language> table;
    for (const Language& language : languages) {
      for (const StringRef extension : llvm::split(language.extensions, ' ')) table[extension] = language;
    }
    return table;
  }();
  if (name_of(path) == "xmake.lua") return {};
  return by_extension.lookup(name_of(path).rsplit('.').second.lower());
}

bool holds(const fs::path& folder, std::initializer_list<const char*> names) {
  return llvm::any_of(names, [&](const char* name) { return disk::exists((folder / name).string()); });
}

bool has_build_file(const fs::path& folder) {
  return holds(folder, {"CMakeLists.txt", "Makefile", "makefile", "GNUmakefile", "meson.build", "xmake.lua",
                        "configure.ac", "MODULE.bazel", "WORKSPACE", "compile_commands.json"});
}

}  // namespace

fs::path find_root(const std::vector<fs::path>& paths) {
  fs::path common = disk::is_directory(paths.front().string()) ? paths.front() : paths.front().parent_path();
  for (const fs::path& path : paths) {
    while (!within(path.string(), common.string())) common = common.parent_path();
  }
  for (fs::path folder = common; folder.has_relative_path(); folder = folder.parent_path()) {
    if (holds(folder, {".git"})) return folder;
  }
  // Only a folder with a conventional name is plainly a part of its parent.
  fs::path root = common;
  for (fs::path part = common; part.parent_path().has_relative_path(); part = part.parent_path()) {
    const std::string name = StringRef(part.filename().string()).lower();
    const fs::path parent = part.parent_path();
    const bool conventional = llvm::is_contained<std::initializer_list<StringRef>>(
        {"src", "source", "sources", "include", "lib", "app", "apps", "tools", "test", "tests", "examples"}, name);
    const bool shared = parent == "/usr" || parent == "/usr/local" || parent == "/tmp";
    if (conventional && !shared && (has_build_file(parent) || (holds(parent, {"include"}) && holds(parent, {"src"})))) {
      root = parent;
      break;
    }
    if (has_build_file(part)) break;
  }
  return root;
}

Tree::Tree(const fs::path& root, const std::vector<fs::path>& paths, Buffers& overlay)
    : root_(root.string()), overlay_(overlay) {
  for (const fs::path& path : paths) requested_.push_back(relative(path.string()));
  walk("", root_);
  for (const auto& [path, text] : overlay_) {
    if (within(path, root_) && !listed(relative(path))) add(relative(path)).listed = true;
  }
  // Links come last, so that a file is known by its real name. Following one may find more.
  for (std::size_t next = 0; next < links_.size();) follow(std::string(links_[next++]));

  for (const std::string& path : requested_) {
    for (const Name& name : names_beneath(path)) name.file->requested = true;
  }
  for (const auto& [path, file] : names_) {
    if (file->kind == FileKind::other && !file->language.empty()) continue;
    for (StringRef suffix = path; !suffix.empty(); suffix = suffix.split('/').second) {
      by_suffix_[suffix].push_back({path, file});
    }
  }
}

std::string Tree::absolute(StringRef path) const { return path_in(root_, path); }

std::string Tree::relative(StringRef path) const {
  return (within(path, root_) ? path.substr(root_.size()).ltrim('/') : path).str();
}

File& Tree::add(StringRef path) {
  const Language language = language_of(path);
  File& file = files_.emplace_back();
  file.path = path.str();
  file.kind = language.kind;
  file.language = language.name;
  add_name(path, file);
  return file;
}

void Tree::add_name(StringRef path, File& file) {
  by_path_[path] = &file;
  names_.emplace(path, &file);
}

std::vector<Name> Tree::names_beneath(StringRef path) const {
  std::vector<Name> found;
  for (auto name = names_.lower_bound(path.str()); name != names_.end() && name->first.starts_with(path); ++name) {
    if (within(name->first, path)) found.push_back({name->first, name->second});
  }
  return found;
}

bool Tree::leads_to_request(StringRef folder) const {
  return llvm::any_of(requested_, [&](StringRef path) { return within(path, folder); });
}

void Tree::walk(const std::string& folder, const std::string& real) {
  if (!walked_.try_emplace(real, folder).second) return;
  std::map<std::string, disk::file_type> entries;
  std::error_code error;
  for (disk::directory_iterator entry(real, error, /*follow_symlinks=*/false), end; !error && entry != end;
       entry.increment(error)) {
    entries.emplace(name_of(entry->path()), entry->type());
  }
  if (error) unreadable_.push_back({folder, "the folder cannot be listed: " + error.message()});

  // A build in the source folder leaves its cache beside the CMakeLists.txt.
  if ((entries.contains("CMakeCache.txt") && !entries.contains("CMakeLists.txt")) || entries.contains("meson-info") ||
      entries.contains("pyvenv.cfg")) {
    build_folders_.push_back(folder);
    if (!leads_to_request(folder)) return;
  }
  for (const auto& [name, type] : entries) {
    const std::string path = path_in(folder, name);
    const bool skipped = name.starts_with('.') || name == "node_modules" || name == "CMakeFiles" || name == "CVS" ||
                         (type == disk::file_type::symlink_file && name.starts_with("bazel-"));
    if (skipped && !leads_to_request(path)) continue;
    if (type == disk::file_type::directory_file) {
      walk(path, path_in(real, name));
    } else if (type == disk::file_type::symlink_file) {
      links_.push_back(path);
    } else {
      add(path).listed = true;
    }
  }
}

void Tree::follow(const std::string& link) {
  std::error_code broken;
  const std::string real = fs::canonical(absolute(link), broken).string();
  if (listed(link)) return;
  if (broken || !disk::is_directory(real)) {
    const auto folder = walked_.find(folder_of(real));
    if (File* target = folder == walked_.end() ? nullptr : listed(path_in(folder->second, name_of(real)));
        target && target->kind == language_of(link).kind) {
      add_name(link, *target);
    } else {
      add(link).listed = true;
    }
    return;
  }
  if (within(root_, real) || within(real, "/proc") || within(real, "/sys") || within(real, "/dev")) return;
  const auto known = walked_.find(real);
  if (known == walked_.end()) return walk(link, real);
  if (within(link, known->second)) return;
  for (const Name& name : names_beneath(known->second)) {
    // Names of names would double with each link.
    if (name.path == name.file->path) add_name(link + name.path.substr(known->second.size()).str(), *name.file);
  }
}

File* Tree::find(StringRef path) {
  const std::string full = absolute(path);
  const std::string name = relative(full);
  if (const auto known = by_path_.find(name); known != by_path_.end()) return known->second;
  disk::file_status status;
  if (disk::status(full, status) || disk::is_directory(status)) return by_path_[name] = nullptr;
  return &add(name);
}

llvm::ArrayRef<Name> Tree::ending_with(StringRef suffix) const {
  const auto found = by_suffix_.find(suffix);
  return found == by_suffix_.end() ? llvm::ArrayRef<Name>() : found->second;
}

void Tree::add_generated(StringRef path, std::string text) {
  if (find(path)) return;
  overlay_[absolute(path)] = std::move(text);
  File& file = add(path);
  for (StringRef suffix = file.path; !suffix.empty(); suffix = suffix.split('/').second) {
    auto& names = by_suffix_[suffix];
    names.insert(llvm::partition_point(names, [&](const Name& name) { return name.path < path; }), {file.path, &file});
  }
}

std::string Tree::folder_named(StringRef path) {
  const auto [known, is_new] = folder_names_.try_emplace(path);
  if (!is_new) return known->second;
  llvm::SmallString<256> real;
  return known->second = relative(within(path, root_) || disk::real_path(path, real) ? path : real.str());
}

std::string Tree::read_start(File& file, std::uint64_t bytes) const {
  const std::string path = absolute(file.path);
  if (const auto unsaved = overlay_.find(path); unsaved != overlay_.end()) return unsaved->second.substr(0, bytes);
  const auto fail = [&](std::string problem) {
    file.problem = std::move(problem);
    return "";
  };
  disk::file_status status;
  if (const std::error_code error = disk::status(path, status)) return fail("cannot be read: " + error.message());
  if (!disk::is_regular_file(status)) return fail("not a regular file");
  // Not mapped: a file that shrinks meanwhile would end the program.
  const auto buffer = llvm::MemoryBuffer::getFileSlice(path, std::min(bytes, status.getSize()), 0, /*IsVolatile=*/true);
  if (!buffer) return fail("cannot be read: " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

std::string Tree::read(File& file, std::uint64_t limit) const {
  std::string text = read_start(file, limit + 1);
  if (text.size() > limit) file.problem = "larger than the limit of " + std::to_string(limit >> 20U) + " MiB";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) file.problem = "saved as UTF-16; save it as UTF-8";
  if (!file.problem.empty()) return "";
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

void Tree::load(File& file) const {
  if (std::exchange(file.loaded, true)) return;
  const std::string text = read(file);
  file.bytes = text.size();
  file.digest = ir::digest(file.path + '\0' + ir::digest(text) + file.problem);
  file.directives = scan_directives(text);
}

std::uint64_t Tree::size_of(const File& file) const {
  disk::file_status status;
  if (file.loaded && file.problem.empty()) return file.bytes;
  return disk::status(absolute(file.path), status) ? 0 : status.getSize();
}

}  // namespace weir::project
