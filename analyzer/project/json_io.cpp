#include "analyzer/project/json_io.hpp"

#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>

#include "rules/yaml_reader.hpp"

namespace weir::project {
namespace {

/// LLVM's parser recurses without a limit.
bool nested_too_deeply(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size() && depth <= max_json_depth; ++i) {
    quoted ^= text[i] == '"';
    if (text[i] == '\\') {
      ++i;
    } else if (!quoted) {
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    }
  }
  return depth > max_json_depth;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

llvm::Expected<llvm::json::Value> parse_json(std::string_view text) {
  if (nested_too_deeply(text)) return llvm::createStringError("nested more than %d deep", max_json_depth);
  auto value = llvm::json::isUTF8(text) ? llvm::json::parse(text) : llvm::json::parse(llvm::json::fixUTF8(text));
  if (value) return value;
  const std::string cause = llvm::toString(value.takeError());
  if (text.find("\n<<<<<<< ") != std::string_view::npos)
    return llvm::createStringError("it holds an unresolved merge conflict");
  return llvm::createStringError(llvm::StringRef(text).trim().empty() ? "it is empty" : "not valid JSON: " + cause);
}

std::string load_text(const std::string& file, std::uintmax_t max_mebibytes) {
  const auto refusal = [&](const std::string& cause) { return rules::ConfigError(file + ": " + cause); };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) throw refusal(error == std::errc::not_supported ? "not a regular file" : error.message());
  if (size > max_mebibytes << 20U) throw refusal("larger than the limit of " + std::to_string(max_mebibytes) + " MiB");
  const auto buffer = llvm::MemoryBuffer::getFileSlice(file, size, 0, /*IsVolatile=*/true);
  if (!buffer) throw refusal(buffer.getError().message());
  llvm::StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  if (text.contains('\0')) throw refusal("not UTF-8 text; if it is UTF-16, save it as UTF-8");
  return text.str();
}

llvm::json::Value load_json(const std::string& file) {
  llvm::Expected<llvm::json::Value> value = parse_json(load_text(file, 64));
  if (!value) throw rules::ConfigError(file + ": " + llvm::toString(value.takeError()));
  return std::move(*value);
}

}  // namespace weir::project
