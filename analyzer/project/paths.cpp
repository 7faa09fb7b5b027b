#include "analyzer/project/paths.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <stdexcept>

namespace weir::project {

llvm::StringRef folder_of(llvm::StringRef path) {
  const std::size_t slash = path.rfind('/');
  return path.take_front(slash == llvm::StringRef::npos ? 0 : slash);
}

llvm::StringRef name_of(llvm::StringRef path) { return path.substr(path.rfind('/') + 1); }

std::string path_in(llvm::StringRef folder, llvm::StringRef path) {
  llvm::SmallString<256> joined;
  if (!path.starts_with("/") && !folder.empty()) joined = {folder, "/"};
  joined += path;
  llvm::sys::path::remove_dots(joined, /*remove_dot_dot=*/true);
  return std::string(joined);
}

bool within(llvm::StringRef path, llvm::StringRef folder) {
  return folder.empty() || (path.consume_front(folder) && (path.empty() || path[0] == '/' || folder == "/"));
}

int shared_depth(llvm::StringRef a, llvm::StringRef b) {
  int depth = 0;
  while (!a.empty() && a.split('/').first == b.split('/').first) {
    a = a.split('/').second;
    b = b.split('/').second;
    ++depth;
  }
  return depth;
}

Globs::Globs(const std::vector<std::string>& patterns) {
  for (const std::string& written : patterns) {
    const llvm::StringRef text = llvm::StringRef(texts_.emplace_back(written)).rtrim('/');
    Pattern& pattern = patterns_.emplace_back();
    if (!text.contains('/')) pattern.emplace_back();
    for (const llvm::StringRef part : llvm::split(text, '/')) {
      if (part.empty() || part == ".") continue;
      if (part == "**") {
        pattern.emplace_back();
        continue;
      }
      auto glob = llvm::GlobPattern::create(part, /*MaxSubPatterns=*/1024);
      if (!glob) throw std::runtime_error("'" + written + "' is not a file pattern: " + toString(glob.takeError()));
      pattern.emplace_back(std::move(*glob));
    }
  }
}

bool Globs::match(llvm::StringRef path) const {
  return llvm::any_of(patterns_, [&](const Pattern& pattern) {
    // On a mismatch, the last `**` takes one more part.
    std::size_t next = 0;
    std::size_t after_star = 0;
    llvm::StringRef rest = path;
    llvm::StringRef rest_at_star;
    while (next < pattern.size()) {
      if (!pattern[next]) {
        after_star = ++next;
        rest_at_star = rest;
      } else if (!rest.empty() && pattern[next]->match(rest.split('/').first)) {
        ++next;
        rest = rest.split('/').second;
      } else if (!rest_at_star.empty()) {
        next = after_star;
        rest = rest_at_star = rest_at_star.split('/').second;
      } else {
        return false;
      }
    }
    return true;
  });
}

}  // namespace weir::project
