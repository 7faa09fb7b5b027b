// The files beneath the project's root. The folders are listed once, and each file is read at most once.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <deque>

#include "analyzer/project/directives.hpp"
#include "analyzer/project/project.hpp"

namespace weir::project {

enum class FileKind : std::uint8_t { c, cxx, c_header, cxx_header, fragment, other };

struct File {
  /// Relative to the root; absolute for a file outside it.
  std::string path;
  FileKind kind = FileKind::other;
  /// Empty unless the file is source code in some language.
  llvm::StringRef language;
  /// Whether the walk found it, rather than an include that leads to a skipped folder.
  bool listed = false;
  bool requested = false;
  bool library = false;
  /// Why it cannot be read.
  std::string problem;

  // Set by Tree::load.
  bool loaded = false;
  std::uint64_t bytes = 0;
  std::string digest;  ///< Of the name and the content.
  Directives directives;

  bool is_source() const { return kind == FileKind::c || kind == FileKind::cxx; }
  bool is_header() const { return kind == FileKind::c_header || kind == FileKind::cxx_header; }
};

/// One way to reach a file: symbolic links give it several.
struct Name {
  llvm::StringRef path;
  File* file = nullptr;
};

/// The root for some absolute, link-free paths.
std::filesystem::path find_root(const std::vector<std::filesystem::path>& paths);

class Tree {
 public:
  /// `paths` are absolute and link-free. `overlay` must outlive the tree.
  Tree(const std::filesystem::path& root, const std::vector<std::filesystem::path>& paths, Buffers& overlay);

  std::string absolute(llvm::StringRef path) const;
  /// Stays absolute if outside the root.
  std::string relative(llvm::StringRef path) const;

  std::deque<File>& files() { return files_; }
  const std::vector<std::string>& requested() const { return requested_; }
  const std::vector<std::string>& build_folders() const { return build_folders_; }
  /// The folders that could not be listed.
  const std::vector<Skipped>& unreadable() const { return unreadable_; }

  File* listed(llvm::StringRef path) const { return by_path_.lookup(path); }
  /// Looks on the disk too.
  File* find(llvm::StringRef path);
  /// Those that end with these whole parts, sorted.
  llvm::ArrayRef<Name> ending_with(llvm::StringRef suffix) const;

  std::vector<Name> names_beneath(llvm::StringRef path) const;
  /// The tree's name for an absolute folder, which may be spelled through a link.
  std::string folder_named(llvm::StringRef path);

  /// Adds a header that the build would write, unless it exists.
  void add_generated(llvm::StringRef path, std::string text);

  /// The text, less a byte-order mark, and with newlines where lines end in a lone carriage return.
  /// Sets `file.problem` if it cannot be read or is longer than `limit`.
  std::string read(File& file, std::uint64_t limit = max_file_bytes) const;
  std::string read_start(File& file, std::uint64_t bytes) const;
  void load(File& file) const;
  std::uint64_t size_of(const File& file) const;

 private:
  File& add(llvm::StringRef path);
  void add_name(llvm::StringRef path, File& file);
  void walk(const std::string& folder, const std::string& real);
  void follow(const std::string& link);
  bool leads_to_request(llvm::StringRef folder) const;

  std::string root_;
  Buffers& overlay_;
  std::vector<std::string> requested_, build_folders_, links_;
  std::vector<Skipped> unreadable_;
  std::deque<File> files_;
  std::map<std::string, File*, std::less<>> names_;
  llvm::StringMap<File*> by_path_;
  llvm::StringMap<llvm::SmallVector<Name, 1>> by_suffix_;
  /// The name under which each real folder was walked.
  llvm::StringMap<std::string> walked_;
  llvm::StringMap<std::string> folder_names_;
};

}  // namespace weir::project
