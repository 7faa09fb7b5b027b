#include "analyzer/project/database.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>

#include <stdexcept>

#include "analyzer/project/guesses.hpp"
#include "analyzer/project/json_io.hpp"
#include "analyzer/project/paths.hpp"

namespace weir::project {
namespace {

using llvm::StringRef;

constexpr StringRef database_name = "compile_commands.json";
constexpr std::uint64_t max_database_bytes = 256U << 20U;
/// For each command.
constexpr int max_response_files = 16;
constexpr std::uint64_t max_response_bytes = 1U << 20U;

std::string find_database(Tree& tree, const std::optional<std::filesystem::path>& build_dir) {
  if (build_dir) {
    const std::string given = std::filesystem::absolute(*build_dir).string();
    return path_in(given, llvm::sys::fs::is_directory(given) ? database_name : "");
  }
  std::vector<std::string> folders = tree.requested();
  folders.insert(folders.end(), {"", "build"});
  llvm::append_range(folders, tree.build_folders());
  for (const std::string& folder : folders) {
    const std::string path = tree.absolute(path_in(folder, database_name));
    if (llvm::sys::fs::is_regular_file(path)) return path;
  }
  return "";
}

void expand(const std::vector<std::string>& words, StringRef directory, const Tree& tree, int& files_left,
            std::vector<std::string>& expanded) {
  for (const std::string& word : words) {
    if (!word.starts_with('@')) {
      expanded.push_back(word);
    } else if (files_left-- > 0) {
      File response{.path = path_in(directory, word.substr(1))};
      expand(shell_words(tree.read(response, max_response_bytes)), directory, tree, files_left, expanded);
    }
  }
}

std::optional<std::vector<std::string>> words_of(const llvm::json::Object& entry) {
  std::vector<std::string> words;
  llvm::json::Path::Root where;
  if (const llvm::json::Value* arguments = entry.get("arguments")) {
    return fromJSON(*arguments, words, where) ? std::optional(words) : std::nullopt;
  }
  const auto command = entry.getString("command");
  return command ? std::optional(shell_words(*command)) : std::nullopt;
}

/// The compiler is among the words before the first flag, behind any launcher such as ccache.
bool runs_cxx_driver(const std::vector<std::string>& words, StringRef file) {
  for (const StringRef word : words) {
    if (word.starts_with("-") || name_of(word) == name_of(file)) break;
    if (name_of(word).contains("++")) return true;
  }
  return false;
}

}  // namespace

Database read_database(Tree& tree, const std::optional<std::filesystem::path>& build_dir) {
  Database database;
  File source{.path = find_database(tree, build_dir)};
  if (source.path.empty()) return database;
  const auto error = [&](const std::string& problem) { return std::runtime_error(source.path + ": " + problem); };

  const std::string text = tree.read(source, max_database_bytes);
  if (!source.problem.empty()) throw error(source.problem);
  auto json = parse_json(text);
  if (!json) throw error(toString(json.takeError()));
  if (!json->getAsArray()) throw error("expected a list of compile commands");

  std::set<const File*> from_test;
  for (const auto [index, value] : llvm::enumerate(*json->getAsArray())) {
    const llvm::json::Object* entry = value.getAsObject();
    const auto words = entry ? words_of(*entry) : std::nullopt;
    const auto name = entry ? entry->getString("file") : std::nullopt;
    if (!words || !name) {
      throw error("entry " + std::to_string(index + 1) + " needs a 'file', and a 'command' or a list of 'arguments'");
    }
    const std::string directory = path_in(folder_of(source.path), entry->getString("directory").value_or(""));
    const std::string path = path_in(directory, *name);
    const File* file = tree.listed(path_in(tree.folder_named(folder_of(path)), name_of(path)));
    if (!file) continue;

    // A source that is also built into a test is read as the product builds it.
    const auto output = llvm::find(*words, "-o");
    const bool test = words->end() - output > 1 && names_test(tree.relative(output[1]));
    if (database.contains(file) && (test || from_test.erase(file) == 0)) continue;
    if (test) from_test.insert(file);

    std::vector<std::string> expanded;
    int files_left = max_response_files;
    expand(*words, directory, tree, files_left, expanded);
    Flags flags;
    if (runs_cxx_driver(expanded, *name)) flags.is_cxx = true;
    flags.read(expanded, directory, tree);
    database[file] = std::move(flags);
  }
  return database;
}

}  // namespace weir::project
