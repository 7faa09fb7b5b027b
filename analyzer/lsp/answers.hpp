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
};

/// Both throw std::invalid_argument for anything else.
Place read_place(const llvm::json::Value* value);
Range read_range(const llvm::json::Value* value);
llvm::json::Value json_of(const Range& range);

/// The URI by which the editor knows an absolute path.
using UriOf = std::function<std::string(const std::string& path)>;

enum class Severity : std::uint8_t { error = 1, warning, information, hint };
llvm::json::Object diagnostic(const Range& range, Severity severity, std::string_view message);

/// Runs the check, and gives a list of diagnostics for each URI that has any.
llvm::json::Object diagnostics(const cli::CheckRequest& request, const UriOf& uri_of);

/// Runs the check, and gives the actions for the findings that have a diagnostic in the range.
llvm::json::Array code_actions(const cli::CheckRequest& request, const UriOf& uri_of, const std::string& uri,
                               const Range& range);

/// Markdown. It holds no text from the scanned tree.
std::string hover_text(rules::Rule rule);

}  // namespace weir::lsp
