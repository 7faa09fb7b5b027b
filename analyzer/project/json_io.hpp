// JSON that holds text from the scanned tree, and JSON that users hand to Weir.
#pragma once

#include <llvm/Support/JSON.h>

#include <string>
#include <string_view>

namespace weir::project {

inline constexpr int max_json_depth = 64;

/// An owned string, with U+FFFD for each byte that is not UTF-8.
std::string valid_utf8(std::string_view text);

/// Reads stray bytes as valid_utf8() does. The error is a phrase for the user.
llvm::Expected<llvm::json::Value> parse_json(std::string_view text);

/// The text of a regular file of UTF-8, less a byte-order mark. Throws rules::ConfigError, which names the cause.
std::string load_text(const std::string& file, std::uintmax_t max_mebibytes);
/// The same for a document of up to 64 MiB.
llvm::json::Value load_json(const std::string& file);

}  // namespace weir::project
