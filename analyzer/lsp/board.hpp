// What the editor has been told of each file.
#pragma once

#include <map>

#include "analyzer/lsp/answers.hpp"

namespace weir::lsp {

struct Published {
  std::vector<Diagnostic> diagnostics;
  std::optional<std::int64_t> version;

  bool operator==(const Published&) const = default;
};

class Board {
 public:
  /// By URI.
  using Files = std::map<std::string, Published>;

  /// Tells the editor of each file whose diagnostics or version have changed.
  void show(Files now);
  const Published& of(const std::string& uri) const;
  std::vector<const Diagnostic*> findings_at(const std::string& uri, const Range& range) const;

 private:
  Files files_;
};

}  // namespace weir::lsp
