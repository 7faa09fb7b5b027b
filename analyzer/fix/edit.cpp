#include "analyzer/fix/edit.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace weir::fix {

std::string edited(std::string_view text, const std::vector<Edit>& edits) {
  std::vector<Edit> sorted;
  for (const Edit& edit : edits) {
    if (llvm::is_contained(sorted, edit)) continue;
    const auto begin = [](const Edit& each) { return each.span.begin; };
    sorted.insert(std::ranges::upper_bound(sorted, edit.span.begin, {}, begin), edit);
  }
  std::string result;
  std::size_t done = 0;
  for (const auto& [span, replacement] : sorted) {
    if (span.begin < done) throw std::runtime_error("two rewrites change the same text");
    result.append(text.substr(done, span.begin - done)).append(replacement);
    done = span.end;
  }
  return result.append(text.substr(done));
}

std::string with_endings_of(std::string_view file, std::string_view lines) {
  const llvm::StringRef ending = llvm::StringRef(file).detectEOL() == "\r\n" ? "\r\n" : "\n";
  std::string result;
  for (const char c : lines) {
    if (c != '\r') result += c == '\n' ? ending : llvm::StringRef(&c, 1);
  }
  return result;
}

std::string indent_at(std::string_view file, std::size_t offset) {
  const llvm::StringRef line = file.substr(file.substr(0, offset).find_last_of("\r\n") + 1);
  return line.take_while([](char c) { return c == ' ' || c == '\t'; }).str();
}

}  // namespace weir::fix
