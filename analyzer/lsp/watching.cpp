#include "analyzer/lsp/watching.hpp"

#include <llvm/Support/Regex.h>

#include "analyzer/lsp/params.hpp"

namespace weir::lsp {
namespace {

namespace fs = std::filesystem;
using llvm::json::Array;
using llvm::json::Object;

/// The protocol's FileChangeType.
constexpr std::int64_t created = 1, deleted = 3;

bool is_read(const fs::path& name, const cli::CheckRequest& request) {
  static const llvm::Regex names(
      R"(\.([ch](\+\+|pp|xx)?|cc|hh|cp|cppm|ixx|ino|inl|ipp|tpp|tcc|txx|inc|def|cmake|mk|pr[oi]|in|am|bazel)$|)"
      R"(^(CMakeLists\.txt|(GNU)?makefile|meson\.build|xmake\.lua|BUILD|compile_commands\.json|weir.*\.(yaml|json))$)",
      llvm::Regex::IgnoreCase);
  const auto is_named = [&](const std::optional<fs::path>& file) { return file && file->filename() == name; };
  return names.match(name.native()) || is_named(request.config) || is_named(request.baseline);
}

}  // namespace

Object watch_everything() {
  Object options{{"watchers", Array{Object{{"globPattern", "**/*"}}}}};
  Object files{{"id", "files"}, {"method", "workspace/didChangeWatchedFiles"}, {"registerOptions", std::move(options)}};
  return Object{{"registrations", Array{std::move(files)}}};
}

bool may_change_findings(const Object& params, const cli::CheckRequest& request) {
  const Array* changes = params.getArray("changes");
  return changes && llvm::any_of(*changes, [&](const llvm::json::Value& each) {
           const Object* change = each.getAsObject();
           const fs::path path = change ? spelled_path(string_in(*change, "uri")) : "";
           if (path.empty() || path.native().find("/.git/") != std::string::npos) return false;
           std::error_code unreadable;
           // What is gone can be taken for a folder only by its name.
           return is_read(path.filename(), request) ||
                  (change->getInteger("type") == deleted && !path.has_extension()) ||
                  (change->getInteger("type") == created && fs::is_directory(path, unreadable));
         });
}

}  // namespace weir::lsp
