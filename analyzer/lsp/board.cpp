#include "analyzer/lsp/board.hpp"

#include "analyzer/lsp/channel.hpp"

namespace weir::lsp {
namespace {

void tell_diagnostics(const std::string& uri, const Published& file) {
  notify("textDocument/publishDiagnostics", [&](llvm::json::OStream& out) {
    out.attribute("uri", uri);
    if (file.version) out.attribute("version", *file.version);
    out.attributeArray("diagnostics", [&] {
      for (const Diagnostic& each : file.diagnostics) out.rawValue(each.json);
    });
  });
}

}  // namespace

void Board::show(Files now) {
  // Clearing comes first: a file that has been opened may have a new spelling, which the editor takes for the same.
  for (const auto& [uri, file] : files_) {
    if (!now.contains(uri)) tell_diagnostics(uri, {});
  }
  for (const auto& [uri, file] : now) {
    if (file != of(uri)) tell_diagnostics(uri, file);
  }
  files_ = std::move(now);
}

const Published& Board::of(const std::string& uri) const {
  static const Published nothing;
  const auto file = files_.find(uri);
  return file == files_.end() ? nothing : file->second;
}

std::vector<const Diagnostic*> Board::findings_at(const std::string& uri, const Range& range) const {
  std::vector<const Diagnostic*> found;
  for (const Diagnostic& shown : of(uri).diagnostics) {
    if (!shown.rule.empty() && shown.range.touches(range)) found.push_back(&shown);
  }
  return found;
}

}  // namespace weir::lsp
