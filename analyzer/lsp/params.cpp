#include "analyzer/lsp/params.hpp"

#include <llvm/Support/LSP/Protocol.h>

namespace weir::lsp {

namespace fs = std::filesystem;
using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

const Object& object_in(const Object& parent, StringRef key) {
  static const Object none;
  const Object* found = parent.getObject(key);
  return found ? *found : none;
}

std::string string_in(const Object& parent, StringRef key) {
  const auto found = parent.getString(key);
  if (!found) throw std::invalid_argument("'" + key.str() + "' must be a string");
  return found->str();
}

Place read_place(const Value* value) {
  const Object* place = value ? value->getAsObject() : nullptr;
  if (!place || !place->getInteger("line") || !place->getInteger("character")) {
    throw std::invalid_argument("a position needs a line and a character");
  }
  return {*place->getInteger("line"), *place->getInteger("character")};
}

Range read_range(const Value* value) {
  const Object* range = value ? value->getAsObject() : nullptr;
  if (!range) throw std::invalid_argument("a range is missing");
  return {read_place(range->get("start")), read_place(range->get("end"))};
}

std::string spelled_path(StringRef uri) {
  const auto parsed = llvm::expectedToOptional(llvm::lsp::URIForFile::fromURI(uri));
  return parsed && parsed->scheme() == "file" ? parsed->file().str() : "";
}

std::string real_path(const std::string& path) {
  std::error_code unreadable;
  const std::string real = fs::weakly_canonical(path, unreadable);
  return real.size() > 1 ? StringRef(real).rtrim('/').str() : real;
}

std::string path_in(const Object& params) {
  return real_path(spelled_path(string_in(object_in(params, "textDocument"), "uri")));
}

std::vector<std::string> folders_in(const Object& parent, StringRef key) {
  std::vector<std::string> folders;
  const Array* list = parent.getArray(key);
  for (const Value& folder : list ? *list : Array()) {
    if (folder.getAsObject()) folders.push_back(spelled_path(string_in(*folder.getAsObject(), "uri")));
  }
  return folders;
}

}  // namespace weir::lsp
