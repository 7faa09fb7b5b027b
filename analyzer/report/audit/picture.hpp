// Lays out the picture of flows: tools on the left, what guards them in the middle, sinks on the right.
#pragma once

#include <llvm/Support/JSON.h>

namespace weir::report {

/// Boxes and curves for the page's template, from the audit's facts. Many tools make several figures, each of which
/// fits a printed page.
llvm::json::Array pictures(const llvm::json::Object& facts);

}  // namespace weir::report
