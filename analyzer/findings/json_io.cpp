#include "analyzer/findings/json_io.hpp"
#include "rules/yaml_reader.hpp"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>

namespace weir::findings {
namespace {

constexpr std::uintmax_t max_bytes = 64U << 20U;
constexpr int max_depth = 64;

/// LLVM's parser recurses without a limit.
bool nested_too_deeply(llvm::StringRef text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size() && depth <= max_depth; ++i) {
    quoted ^= text[i] == '"';
    if (text[i] == '\\') {
      ++i;
    } else if (!quoted) {
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    }
  }
  return depth > max_depth;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

llvm::json::Value load_json(const std::string& file) {
  const auto refusal = [&](const std::string& cause) { return rules::ConfigError(file + ": " + cause); };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) throw refusal(error == std::errc::not_supported ? "not a regular file" : error.message());
  if (size > max_bytes) throw refusal("larger than the limit of 64 MiB");
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  if (!buffer) throw refusal(buffer.getError().message());
  llvm::StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  if (text.contains('\0')) throw refusal("not UTF-8 text; if it is UTF-16, save it as UTF-8");
  if (text.trim().empty()) throw refusal("the file is empty");
  if (text.contains("\n<<<<<<< ")) throw refusal("it holds an unresolved merge conflict");
  if (nested_too_deeply(text)) throw refusal("nested too deeply");
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  if (!value) throw refusal("not valid JSON: " + llvm::toString(value.takeError()));
  return std::move(*value);
}

}  // namespace weir::findings
