// Paths as plain text, with `/` between parts. The root's own relative path is empty.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/GlobPattern.h>

#include <deque>
#include <string>
#include <vector>

namespace weir::project {

llvm::StringRef folder_of(llvm::StringRef path);
llvm::StringRef name_of(llvm::StringRef path);
/// `path` as seen from `folder`, without `.` and `..`.
std::string path_in(llvm::StringRef folder, llvm::StringRef path);
/// Whether `path` is `folder` or lies beneath it.
bool within(llvm::StringRef path, llvm::StringRef folder);
/// How many leading parts two paths share.
int shared_depth(llvm::StringRef a, llvm::StringRef b);

/// Patterns as in .gitignore: one without a `/` matches at any depth, and a folder stands for all beneath it.
class Globs {
 public:
  /// Throws std::runtime_error for a malformed pattern.
  explicit Globs(const std::vector<std::string>& patterns);
  bool empty() const { return patterns_.empty(); }
  bool match(llvm::StringRef path) const;

 private:
  /// One glob for each part of the path; none for `**`.
  using Pattern = std::vector<std::optional<llvm::GlobPattern>>;
  std::deque<std::string> texts_;  // GlobPattern refers to its text.
  std::vector<Pattern> patterns_;
};

}  // namespace weir::project
