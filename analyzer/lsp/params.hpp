// The parts of an editor's message. Each reader throws std::invalid_argument for a part that must be there and is not.
#pragma once

#include "analyzer/lsp/answers.hpp"

namespace weir::lsp {

/// Empty if there is none.
const llvm::json::Object& object_in(const llvm::json::Object& parent, llvm::StringRef key);
std::string string_in(const llvm::json::Object& parent, llvm::StringRef key);
Place read_place(const llvm::json::Value* value);
Range read_range(const llvm::json::Value* value);

/// Empty unless the URI names a file.
std::string spelled_path(llvm::StringRef uri);
/// Without links or a final slash.
std::string real_path(const std::string& path);
/// The real path of the message's document.
std::string path_in(const llvm::json::Object& params);
/// The paths of a list of workspace folders, as they are spelled.
std::vector<std::string> folders_in(const llvm::json::Object& parent, llvm::StringRef key);

}  // namespace weir::lsp
