// An outcome in the protocol's terms: diagnostics, hover text and code actions.
#pragma once

#include <llvm/Support/JSON.h>

#include "analyzer/cli/pipeline.hpp"

namespace weir::lsp {

/// A line and a column in UTF-16 code units, both from 0.
using Place = std::pair<std::int64_t, std::int64_t>;

struct Range {
  Place start, end;

  bool touches(const Range& other) const { return start <= other.end && other.start <= end; }
  bool operator==(const Range&) const = default;
};

llvm::json::Value json_of(const Range& range);

/// The URI by which the editor knows an absolute path.
using UriOf = std::function<std::string(const std::string& path)>;

enum class Severity : std::uint8_t { error = 1, warning, information, hint };

/// It is kept as text: each of LLVM's JSON objects takes 4 KiB, and a trace has dozens.
struct Diagnostic {
  std::string uri;
  Range range;
  /// Empty unless it is a finding.
  std::string rule;
  std::string json;

  bool operator==(const Diagnostic&) const = default;
};

void fields(auto& io, Diagnostic& each) {
  auto& [start, end] = each.range;
  io(each.uri, start.first, start.second, end.first, end.second, each.rule, each.json);
}

/// `write_more`, if given, adds attributes.
Diagnostic diagnostic(std::string uri, const Range& range, Severity severity, std::string_view message,
                      llvm::function_ref<void(llvm::json::OStream&)> write_more = {});

/// Runs the check.
std::vector<Diagnostic> diagnostics(const cli::CheckRequest& request, const UriOf& uri_of);

/// Runs the check, and gives the actions for the findings that have a diagnostic in the range.
llvm::json::Array code_actions(const cli::CheckRequest& request, const UriOf& uri_of, const std::string& uri,
                               const Range& range);

/// It holds no text from the scanned tree.
std::string hover_text(rules::Rule rule, bool markdown);

}  // namespace weir::lsp
