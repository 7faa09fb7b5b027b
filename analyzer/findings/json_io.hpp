// JSON that holds text from the scanned tree, and JSON files that users hand to Weir.
#pragma once

#include <llvm/Support/JSON.h>

#include <string>
#include <string_view>

namespace weir::findings {

/// An owned string, with U+FFFD for each byte that is not UTF-8.
std::string valid_utf8(std::string_view text);

/// Throws rules::ConfigError, which names the file, the line and the cause.
llvm::json::Value load_json(const std::string& file);

}  // namespace weir::findings
