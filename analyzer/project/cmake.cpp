#include "analyzer/project/cmake.hpp"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/project/cmake_syntax.hpp"
#include "analyzer/project/generated.hpp"
#include "analyzer/project/guesses.hpp"
#include "analyzer/project/paths.hpp"

namespace weir::project {
namespace {

using cmake::Command;
using cmake::max_work;
using cmake::Scope;
using llvm::StringRef;
using Words = std::vector<std::string>;
using Arguments = llvm::ArrayRef<std::string>;

/// What scripts see as the root, so that no define depends on where the tree is. The build is taken to be in-source.
constexpr StringRef virtual_root = "/project";
constexpr int max_call_depth = 32;
constexpr std::int64_t command_work = 64;

constexpr std::pair<StringRef, StringRef> platform[] = {
    {"UNIX", "1"},
    {"LINUX", "1"},
    {"CMAKE_HOST_UNIX", "1"},
    {"CMAKE_SYSTEM_NAME", "Linux"},
    {"CMAKE_HOST_SYSTEM_NAME", "Linux"},
    {"CMAKE_C_COMPILER_ID", "GNU"},
    {"CMAKE_CXX_COMPILER_ID", "GNU"},
    {"CMAKE_COMPILER_IS_GNUCXX", "1"},
    {"CMAKE_SIZEOF_VOID_P", "8"},
    {"CMAKE_BUILD_TYPE", "Release"},
    {"PROJECT_IS_TOP_LEVEL", "ON"},
};

struct Target {
  std::string folder;
  Words own, exported, links, exported_links;
  std::vector<const File*> sources;
  bool is_test = false;
};

void append(Words& words, StringRef prefix, Arguments items) {
  for (const std::string& item : cmake::evaluate_list(items)) {
    words.push_back(item.starts_with(prefix) ? item : prefix.str() + item);
  }
}

/// The value after a keyword such as VERSION.
StringRef after(Arguments arguments, StringRef keyword) {
  const auto* found = llvm::find(arguments, keyword);
  return arguments.end() - found > 1 ? StringRef(found[1]) : "";
}

class Interpreter {
 public:
  explicit Interpreter(Tree& tree) : tree_(tree) {}

  /// Reads a project, unless a folder above has brought it in.
  void read_top(const std::string& folder) {
    if (folder_words_.contains(folder)) return;
    Scope cache(nullptr, work_);
    cache_ = &cache;
    names_.clear();
    for (const auto& [name, value] : platform) cache.set(name, value);
    set_folder(cache, "CMAKE", folder);
    const std::size_t first = targets_.size();
    read_folder(folder, cache, {});
    for (const Target& target : llvm::drop_begin(targets_, first)) {
      if (!target.sources.empty()) found_.targets.push_back(finish(target));
    }
  }

  CMakeProjects result() && {
    for (auto& [folder, words] : folder_words_) found_.targets.push_back({folder, std::move(words)});
    found_.wants_qt5 = qt_versions_ == std::set<char>{'5'};
    return std::move(found_);
  }

 private:
  static void set_folder(Scope& scope, const std::string& prefix, StringRef folder) {
    for (const char* suffix : {"_SOURCE_DIR", "_BINARY_DIR"}) scope.set(prefix + suffix, path_in(virtual_root, folder));
  }

  /// As File::path.
  std::string locate(StringRef path) const {
    const std::string full = path_in(path_in(virtual_root, folder_), path);
    return within(full, virtual_root) ? StringRef(full).substr(virtual_root.size() + 1).str() : full;
  }

  void read_folder(const std::string& folder, Scope& parent, Words inherited) {
    File* file = tree_.listed(path_in(folder, "CMakeLists.txt"));
    if (!file || !folder_words_.emplace(folder, std::move(inherited)).second) return;
    const std::string outer = std::exchange(folder_, folder);
    Scope scope(&parent, work_);
    set_folder(scope, "CMAKE_CURRENT", folder);
    read_file(*file, scope);
    Words& words = folder_words_[folder];
    for (const char* name : {"CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS"}) {
      if (const std::string* flags = scope.find(name)) llvm::append_range(words, shell_words(*flags));
    }
    add_standards(words, scope);
    folder_ = outer;
  }

  static void add_standards(Words& words, const Scope& scope) {
    if (const std::string* year = scope.find("CMAKE_C_STANDARD")) words.push_back("-std=c" + *year);
    if (const std::string* year = scope.find("CMAKE_CXX_STANDARD")) words.push_back("-std=c++" + *year);
  }

  void read_file(File& file, Scope& scope) {
    const auto [script, is_new] = scripts_.try_emplace(&file);
    if (is_new) script->second = cmake::parse(tree_.read(file));
    const std::string* outer = scope.find("CMAKE_CURRENT_LIST_DIR");
    const std::string restored = outer ? *outer : "";
    scope.set("CMAKE_CURRENT_LIST_DIR", path_in(virtual_root, folder_of(file.path)));
    run({script->second, 0, script->second.size()}, scope);
    scope.set("CMAKE_CURRENT_LIST_DIR", restored);
  }

  struct Block {
    llvm::ArrayRef<Command> script;
    std::size_t first = 0, end = 0;
  };
  struct Function {
    Block body;
    Words parameters;
    bool is_macro = false;
  };

  /// `return()` is not followed: it mostly gives up on a feature whose library is missing.
  void run(const Block& block, Scope& scope) {
    ++depth_;
    bool taken = false;
    for (std::size_t index = block.first; index < block.end && depth_ < max_call_depth && work_ < max_work; ++index) {
      const Command& command = block.script[index];
      const std::vector<cmake::Argument> expanded = scope.expand(command.arguments);
      Words arguments;
      arguments.reserve(expanded.size());
      work_ += command_work + expanded.size();
      for (const cmake::Argument& argument : expanded) arguments.push_back(argument.text);
      const Block body{block.script, index + 1, command.block_end};

      if (command.name == "if" || command.name == "elseif" || command.name == "else") {
        if (command.name == "if") taken = false;
        const auto exists = [&](StringRef test, StringRef name) { return this->exists(test, name); };
        if (!taken && (command.name == "else" || evaluate_condition(expanded, scope, exists))) {
          taken = true;
          run(body, scope);
        }
      } else if (command.name == "foreach") {
        run_foreach(body, arguments, scope);
      } else if ((command.name == "function" || command.name == "macro") && !arguments.empty()) {
        functions_[StringRef(arguments[0]).lower()] = {
            body, {arguments.begin() + 1, arguments.end()}, command.name == "macro"};
      } else if (command.name != "while") {
        if (!arguments.empty()) execute(command.name, arguments, scope);
        if (const auto function = functions_.find(command.name); function != functions_.end()) {
          call(Function(function->second), arguments, scope);
        }
        continue;
      }
      index = command.block_end - 1;
    }
    --depth_;
  }

  bool exists(StringRef test, StringRef name) const {
    if (test == "TARGET") return names_.contains(name) || name.contains("::");
    if (test == "COMMAND") return functions_.contains(name.lower());
    return true;  // Files that are missing are mostly submodules, whose code is wanted.
  }

  void run_foreach(const Block& body, Arguments arguments, Scope& scope) {
    if (arguments.size() < 2 || arguments[1] == "RANGE") return;
    bool lists = false;
    for (const std::string& item : arguments.drop_front()) {
      if (among("IN LISTS ITEMS", item)) {
        lists = item == "LISTS";
        continue;
      }
      const std::string* list = lists ? scope.find(item) : &item;
      work_ += list ? list->size() : 0;
      for (const std::string& value : cmake::evaluate_list(list ? Arguments(*list) : Arguments())) {
        work_ += command_work;
        if (work_ > max_work) return;
        scope.set(arguments[0], value);
        run(body, scope);
      }
    }
  }

  void call(const Function& function, Arguments arguments, Scope& caller) {
    Scope own(&caller, work_);
    Scope& scope = function.is_macro ? caller : own;
    for (const auto& [parameter, value] : llvm::zip(function.parameters, arguments)) scope.set(parameter, value);
    scope.set("ARGV", llvm::join(arguments, ";"));
    scope.set("ARGN", llvm::join(arguments.drop_front(std::min(function.parameters.size(), arguments.size())), ";"));
    run(function.body, scope);
  }

  void execute(StringRef command, Arguments arguments, Scope& scope) {
    const std::string& first = arguments[0];
    const Arguments rest = arguments.drop_front();
    if (command == "set") {
      set(first, rest, scope);
    } else if (command == "option" || command == "cmake_dependent_option") {
      // A library's code is not analysed, so its options keep their defaults.
      const bool wanted = !names_unwanted(first) && !tree_.listed(path_in(folder_, "CMakeLists.txt"))->library;
      const bool on = !names_other_system(first) && (wanted || (rest.size() > 1 && rest[1] == "ON"));
      if (!scope.find(first)) cache_->set(first, on ? "ON" : "OFF");
    } else if ((command == "list" || command == "string") && !rest.empty()) {
      change_variable(command == "list" ? ";" : "", first, rest, scope);
    } else if (command.starts_with("check_") && !rest.empty()) {
      // The result is the last name that these commands are given.
      const bool ours = llvm::none_of(arguments, [](StringRef word) { return names_other_system(word); });
      cache_->set(arguments.back(), ours ? "1" : "");
    } else if (command == "project") {
      start_project(first, after(rest, "VERSION"), scope);
    } else if (command == "find_package") {
      for (const StringRef word : arguments) {
        if (word == "Qt5" || word == "Qt6") qt_versions_.insert(word.back());
      }
    } else if (command == "add_subdirectory") {
      read_folder(locate(first), scope, Words(folder_words_[folder_]));
    } else if (command == "include") {
      File* file = tree_.listed(locate(first));
      if (const auto modules = tree_.ending_with(first + ".cmake"); !file && !modules.empty()) file = modules[0].file;
      if (file) read_file(*file, scope);
    } else if (command == "add_definitions" || command == "add_compile_options") {
      append(folder_words_[folder_], "", arguments);
    } else if (command == "add_compile_definitions") {
      append(folder_words_[folder_], "-D", arguments);
    } else if (command == "file" && first.starts_with("GLOB") && !rest.empty()) {
      scope.set(rest[0], glob(rest.drop_front(), first == "GLOB_RECURSE"));
    } else if (command == "aux_source_directory" && !rest.empty()) {
      change_variable(";", "APPEND", {rest[0], glob({first + "/*.c*"}, /*recurse=*/false)}, scope);
    } else if (command == "configure_file" && !rest.empty()) {
      configure_file(first, rest[0], scope);
    } else if (command == "generate_export_header") {
      generate_export_header(first, rest);
    } else if (command.ends_with("add_executable") || command.ends_with("add_library")) {
      add_target(first, rest, scope);
    } else if (command == "set_target_properties" || (command == "set_property" && first == "TARGET")) {
      set_properties(arguments);
    } else if (Target* target = names_.lookup(first); target && command.consume_front("target_")) {
      change_target(*target, command, rest);
    }
  }

  void set(const std::string& name, Arguments values, Scope& scope) {
    const auto* end = llvm::find_if(values, [](StringRef word) { return word == "CACHE" || word == "PARENT_SCOPE"; });
    const std::string value = llvm::join(values.begin(), end, ";");
    if (end == values.end()) {
      scope.set(name, value);
    } else if (*end == "PARENT_SCOPE") {
      scope.parent()->set(name, value);
    } else if (after(values, "CACHE") == "BOOL" && values.back() != "FORCE") {
      execute("option", {name, "", value}, scope);
    } else if (values.back() == "FORCE" || !cache_->find(name)) {
      cache_->set(name, value);
    }
  }

  void change_variable(StringRef separator, StringRef operation, Arguments arguments, Scope& scope) {
    if (operation == "APPEND") {
      const std::string* old = scope.find(arguments[0]);
      const std::string added = llvm::join(arguments.drop_front(), separator);
      scope.set(arguments[0], old && !old->empty() ? *old + separator.str() + added : added);
    } else if (operation == "TOUPPER" || operation == "TOLOWER") {
      const StringRef text = arguments[0];
      scope.set(arguments.back(), operation == "TOUPPER" ? text.upper() : text.lower());
    }
  }

  void start_project(const std::string& name, StringRef version, Scope& scope) {
    scope.set("PROJECT_NAME", name);
    if (!cache_->find("CMAKE_PROJECT_NAME")) cache_->set("CMAKE_PROJECT_NAME", name);
    for (const std::string& prefix : {std::string("PROJECT"), name}) {
      set_folder(scope, prefix, folder_);
      if (version.empty()) continue;
      scope.set(prefix + "_VERSION", version);
      StringRef rest = version;
      for (const char* part : {"_VERSION_MAJOR", "_VERSION_MINOR", "_VERSION_PATCH"}) {
        if (!rest.empty()) scope.set(prefix + part, rest.split('.').first);
        rest = rest.split('.').second;
      }
    }
  }

  std::string glob(Arguments patterns, bool recurse) {
    std::string list;
    for (const std::string& pattern : patterns) {
      const std::string path = locate(pattern);
      auto name = llvm::GlobPattern::create(name_of(path));
      if (!name) llvm::consumeError(name.takeError());
      if (!name || !StringRef(pattern).contains('.')) continue;
      const StringRef folder = folder_of(path).split("/**").first;
      for (const Name& file : tree_.names_beneath(folder)) {
        ++work_;
        if (file.file->is_source() && (recurse || folder_of(file.path) == folder) && name->match(name_of(file.path))) {
          list += (list.empty() ? "" : ";") + path_in(virtual_root, file.path);
        }
      }
    }
    return list;
  }

  void configure_file(StringRef input, StringRef output, const Scope& scope) {
    File* source = tree_.listed(locate(input));
    if (!source || source->library || name_of(input) == name_of(output)) return;
    if (!among("h hpp hh hxx inc", output.rsplit('.').second)) return;
    const auto value = [&](StringRef name) {
      const std::string* found = scope.find(name);
      return found ? std::optional(*found) : std::nullopt;
    };
    const auto is_on = [&](StringRef name) { return scope.is_on(name); };
    std::string text = configure(tree_.read(*source), {value, is_on});
    work_ += text.size();
    add_generated(output, std::move(text));
  }

  void generate_export_header(StringRef target, Arguments options) {
    const auto option = [&](StringRef keyword, const std::string& otherwise) {
      return after(options, keyword).empty() ? otherwise : after(options, keyword).str();
    };
    std::string base = option("BASE_NAME", target.str());
    const std::string file = option("EXPORT_FILE_NAME", StringRef(base).lower() + "_export.h");
    std::ranges::replace_if(base, std::not_fn(is_word), '_');
    add_generated(file, export_header(option("EXPORT_MACRO_NAME", StringRef(base).upper() + "_EXPORT")));
  }

  void add_generated(StringRef output, std::string text) {
    std::string path = locate(with_placeholders(output.str()));
    if (path.starts_with('/')) path = path_in(folder_, name_of(path));
    tree_.add_generated(path, std::move(text));
  }

  void add_target(const std::string& name, Arguments sources, const Scope& scope) {
    if (!sources.empty() && sources[0] == "ALIAS") {
      if (Target* real = names_.lookup(sources.back())) names_[name] = real;
      return;
    }
    Target& target = targets_.emplace_back();
    names_[name] = &target;
    target.folder = folder_;
    target.is_test = names_test(name) || names_test(folder_);
    add_standards(target.own, scope);
    change_target(target, "sources", sources);
  }

  void set_properties(Arguments arguments) {
    for (const std::string& name : arguments) {
      Target* target = names_.lookup(name);
      if (!target) continue;
      append(target->own, "-std=c++", after(arguments, "CXX_STANDARD").str());
      append(target->own, "-std=c", after(arguments, "C_STANDARD").str());
      append(target->own, "-D", after(arguments, "COMPILE_DEFINITIONS").str());
    }
  }

  void change_target(Target& target, StringRef what, Arguments arguments) {
    bool own = true;
    bool exported = true;
    for (const std::string& text : cmake::evaluate_list(arguments)) {
      StringRef item = text;
      Words added;
      if (among("PRIVATE PUBLIC INTERFACE", item)) {
        own = item != "INTERFACE";
        exported = item != "PRIVATE";
      } else if (what == "sources") {
        if (const File* file = tree_.listed(locate(item)); file && file->is_source()) target.sources.push_back(file);
      } else if (what == "link_libraries") {
        if (own) target.links.push_back(text);
        if (exported) target.exported_links.push_back(text);
      } else if (what == "compile_definitions") {
        append(added, "-D", text);
      } else if (what == "compile_options") {
        added = item.consume_front("SHELL:") ? shell_words(item) : Words{text};
      } else if (what == "compile_features" && item.contains("_std_")) {
        added = {(item.starts_with("cxx") ? "-std=c++" : "-std=c") + item.rsplit('_').second.str()};
      } else if (what == "precompile_headers" && item.contains(item.starts_with("<") ? '>' : '.')) {
        added = {"-include", item.starts_with("<") ? item.trim("<>").str() : tree_.absolute(locate(item))};
      }
      if (own) llvm::append_range(target.own, added);
      if (exported) llvm::append_range(target.exported, added);
    }
  }

  BuildTarget finish(const Target& target) {
    BuildTarget built{target.folder, folder_words_[target.folder], target.sources, target.is_test};
    std::set<const Target*> seen{&target};
    std::vector<StringRef> links(target.links.begin(), target.links.end());
    while (!links.empty()) {
      const Target* linked = names_.lookup(links.back());
      links.pop_back();
      if (!linked || !seen.insert(linked).second) continue;
      llvm::append_range(built.words, linked->exported);
      llvm::append_range(links, linked->exported_links);
    }
    llvm::append_range(built.words, target.own);
    return built;
  }

  Tree& tree_;
  CMakeProjects found_;
  std::map<const File*, std::vector<Command>> scripts_;
  std::map<std::string, Words> folder_words_;
  std::deque<Target> targets_;
  llvm::StringMap<Target*> names_;
  llvm::StringMap<Function> functions_;
  std::set<char> qt_versions_;
  Scope* cache_ = nullptr;
  std::string folder_;
  int depth_ = 0;
  std::int64_t work_ = 0;
};

}  // namespace

CMakeProjects read_cmake(Tree& tree) {
  std::set<std::string> folders;
  for (const Name& name : tree.ending_with("CMakeLists.txt")) {
    if (!name.file->library) folders.insert(folder_of(name.path).str());
  }
  Interpreter interpreter(tree);
  for (const std::string& folder : folders) interpreter.read_top(folder);
  return std::move(interpreter).result();
}

}  // namespace weir::project
