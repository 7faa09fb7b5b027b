#include "analyzer/project/project.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <stdexcept>

#include "analyzer/ir/cache.hpp"
#include "analyzer/project/includes.hpp"

namespace weir::project {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> real_paths(const Request& request) {
  std::vector<fs::path> paths;
  for (const fs::path& path : request.paths.empty() ? std::vector<fs::path>{"."} : request.paths) {
    std::error_code error;
    paths.push_back(fs::canonical(path, error));
    if (error) throw std::runtime_error("cannot scan " + path.string() + ": " + error.message());
  }
  return paths;
}

}  // namespace

Project discover(const Request& request, const rules::Policy& policy) {
  Project project;
  const std::vector<fs::path> paths = real_paths(request);
  project.root = find_root(paths);
  project.overlay = request.buffers;
  Tree tree(project.root, paths, project.overlay);
  const Libraries libraries(tree, policy, (request.config_dir.empty() ? project.root : request.config_dir).string());
  SystemHeaders system(policy.header_folders, false);
  Includes includes(tree, libraries, system);

  std::map<std::string, Closure> closures;
  std::set<const File*> included;
  for (const bool sources : {true, false}) {
    for (std::size_t index = 0; index < tree.files().size(); ++index) {
      File& file = tree.files()[index];
      if (!file.requested || file.library || !(sources ? file.is_source() : file.is_header())) continue;
      if (included.contains(&file)) continue;
      if (libraries.excluded(file)) {
        project.excluded.push_back(file.path);
        continue;
      }
      tree.load(file);
      if (!file.problem.empty()) {
        project.skipped.push_back({file.path, file.problem});
        continue;
      }
      const Closure& closure = closures[file.path] = includes.close(file, {});
      included.insert(closure.files.begin() + 1, closure.files.end());
    }
  }
  const bool libcxx = llvm::any_of(closures, [](const auto& entry) { return entry.second.needs_libcxx; });
  for (auto& [path, closure] : closures) {
    if (included.contains(closure.files.front())) continue;
    Unit unit{.file = path, .is_cxx = closure.files.front()->kind != FileKind::c};
    unit.flags = {unit.is_cxx ? "-xc++" : "-xc", unit.is_cxx ? "-std=gnu++23" : "-std=gnu17", "-fPIC"};
    if (!unit.is_cxx) unit.flags.emplace_back("-D_GNU_SOURCE");
    if (unit.is_cxx && libcxx) unit.flags.emplace_back("-stdlib=libc++");
    llvm::append_range(unit.flags, request.flags);
    std::string covered = llvm::join(unit.flags, "\n") + closure.missing;
    for (const SearchFolder& folder : closure.folders) {
      const char* flag = std::array{"-iquote", "-I", "-isystem", "-idirafter"}[static_cast<int>(folder.kind)];
      unit.include_flags.push_back(flag + tree.absolute(folder.path));
      covered += flag + folder.path + '\n';
    }
    for (const File* file : closure.files) {
      covered += file->digest;
      if (!file->library) unit.own_files.push_back(file->path);
    }
    unit.library_includes = std::move(closure.library_includes);
    unit.digest = ir::digest(covered);
    project.units.push_back(std::move(unit));
  }
  for (const File& file : tree.files()) {
    if (file.library && (file.kind != FileKind::other || file.loaded) && !file.path.starts_with('/')) {
      project.library_files.insert(file.path);
    } else if (file.requested && !file.library && !file.language.empty()) {
      project.language_bytes[file.language.str()] += tree.size_of(file);
    }
  }
  return project;
}

std::string compile_commands(const Project& project) {
  llvm::json::Array entries;
  for (const Unit& unit : project.units) {
    const std::string file = (project.root / unit.file).string();
    std::vector<std::string> arguments{unit.is_cxx ? WEIR_CLANG "++" : WEIR_CLANG};
    llvm::append_range(arguments, unit.flags);
    llvm::append_range(arguments, unit.include_flags);
    arguments.insert(arguments.end(), {"-c", file});
    entries.push_back(
        llvm::json::Object{{"directory", project.root.string()}, {"file", file}, {"arguments", arguments}});
  }
  return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(entries))).str();
}

}  // namespace weir::project
