#include "analyzer/project/project.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <stdexcept>

#include "analyzer/ir/cache.hpp"
#include "analyzer/project/build_files.hpp"
#include "analyzer/project/database.hpp"
#include "analyzer/project/guard_headers.hpp"
#include "analyzer/project/guesses.hpp"
#include "analyzer/project/includes.hpp"
#include "analyzer/project/json_io.hpp"

namespace weir::project {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// Of the database's folders outside the tree, so many are offered to the sources that it lacks.
constexpr std::size_t max_borrowed_folders = 64;

/// The file need not exist.
fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (error) throw std::runtime_error("cannot scan " + path.string() + ": " + error.message());
  return path_in("", real.string());
}

std::vector<fs::path> real_paths(const Request& request, const Buffers& buffers) {
  std::vector<fs::path> paths;
  for (const fs::path& path : request.paths.empty() ? std::vector<fs::path>{"."} : request.paths) {
    const std::string real = path.empty() ? "" : paths.emplace_back(real_path(path)).string();
    if (!llvm::sys::fs::exists(real) && !buffers.contains(real)) {
      throw std::runtime_error("cannot scan " + path.string() + ": no such file or folder");
    }
  }
  return paths;
}

/// A file that may become a unit.
struct Candidate {
  File* file = nullptr;
  Flags flags;
  bool from_database = false;
  Closure closure;
};

class Discovery {
 public:
  Discovery(Project& project, const std::vector<fs::path>& paths, const Request& request, const rules::Policy& policy)
      : project_(project),
        request_(request),
        tree_(project.root, paths, project.overlay),
        libraries_(tree_, policy, (request.config_dir.empty() ? project.root : real_path(request.config_dir)).string()),
        database_(read_database(tree_, request.build_dir)),
        build_files_(tree_),
        system_(policy.header_folders, build_files_.wants_qt5()),
        includes_(tree_, libraries_, system_) {
    for (const auto& [file, flags] : database_) {
      for (const SearchFolder& folder : flags.folders) {
        if (folder.path.starts_with('/')) outside_folders_.insert(folder.path);
      }
    }
  }

  void run() {
    choose_units(&File::is_source);
    has_cxx_ = units_.empty() || llvm::any_of(units_, [&](const Candidate& unit) { return is_cxx(unit); });
    choose_units(&File::is_header);
    settle_flags();
    llvm::sort(units_, [](const Candidate& a, const Candidate& b) { return a.file->path < b.file->path; });
    llvm::DenseSet<const File*> lowered;
    for (Candidate& unit : units_) {
      project_.units.push_back(finish(unit, lowered));
      project_.lends_guard_headers |=
          llvm::is_contained(unit.closure.folders, SearchFolder{SearchFolder::Kind::after, guard_header_folder.str()});
      lowered.insert_range(unit.closure.certain_files);
    }
    account_for_files();
  }

 private:
  Candidate examine(File& file) {
    const auto entry = database_.find(&file);
    Candidate candidate{.file = &file, .from_database = entry != database_.end()};
    candidate.flags = candidate.from_database ? entry->second : build_files_.flags_of(file);
    candidate.flags.read(request_.flags, working_folder_, tree_);
    if (!candidate.from_database && outside_folders_.size() <= max_borrowed_folders) {
      for (const std::string& folder : outside_folders_) {
        candidate.flags.folders.push_back({SearchFolder::Kind::after, folder});
      }
    }
    candidate.closure = includes_.close(file, candidate.flags);
    return candidate;
  }

  /// Makes a unit of each such file that no other unit includes.
  void choose_units(bool (File::*of_kind)() const) {
    std::vector<Candidate> candidates;
    // Following includes adds files, none of them requested.
    for (std::size_t index = 0, count = tree_.files().size(); index < count; ++index) {
      File& file = tree_.files()[index];
      if (!(file.*of_kind)() || !file.requested || file.library || covered_.contains(&file)) continue;
      if (libraries_.excluded(file)) continue;
      tree_.load(file);
      if (file.problem.empty()) candidates.push_back(examine(file));
    }
    llvm::DenseSet<const File*> included;
    for (const Candidate& candidate : candidates) cover(candidate, included);
    // The second round is for files that only include each other.
    for (const bool first_round : {true, false}) {
      for (Candidate& candidate : candidates) {
        if (!candidate.file || (first_round ? included : covered_).contains(candidate.file)) continue;
        cover(candidate, covered_);
        units_.push_back(std::exchange(candidate, {}));
      }
    }
  }

  /// A test that includes a source often switches a part of it off, such as `main`, so it does not stand for it.
  static void cover(const Candidate& candidate, llvm::DenseSet<const File*>& files) {
    const bool test = names_test(candidate.file->path);
    for (const File* file : llvm::drop_begin(candidate.closure.files)) {
      if (!test || !file->is_source() || names_test(file->path)) files.insert(file);
    }
  }

  bool is_cxx(const Candidate& unit) const {
    const FileKind kind = unit.file->kind;
    return unit.flags.is_cxx.value_or(kind == FileKind::cxx || kind == FileKind::cxx_header ||
                                      unit.closure.uses_cxx_library || (kind == FileKind::c_header && has_cxx_));
  }

  void settle_flags() {
    const auto any = [&](bool Closure::* fact) {
      return llvm::any_of(units_, [&](const Candidate& unit) { return unit.closure.*fact; });
    };
    // Units that call each other must agree on the standard library's types.
    const bool libcxx = any(&Closure::needs_libcxx);
    const bool uses_fmt = any(&Closure::uses_fmt);
    const bool uses_asio = llvm::any_of(units_, [](const Candidate& unit) {
      return llvm::any_of(unit.closure.library_includes,
                          [](const LibraryInclude& each) { return llvm::StringRef(each.header).contains("asio"); });
    });
    std::vector<Flags*> inferred;
    std::vector<llvm::ArrayRef<File*>> files;
    for (Candidate& unit : units_) {
      if (unit.from_database) continue;
      inferred.push_back(&unit.flags);
      files.emplace_back(unit.closure.files);
    }
    spread_defines(inferred, files);
    // The GNU dialects define these words, which code written for a strict one may use as names.
    for (const std::string word : {"linux", "unix"}) {
      const auto tests = [&](const File& file) { return llvm::binary_search(file.directives.macros, word); };
      if (llvm::any_of(tree_.files(), tests)) continue;
      for (Flags* flags : inferred) flags->macros.emplace(word, "-U" + word);
    }
    for (Candidate& unit : units_) {
      Flags& flags = unit.flags;
      flags.libcxx = unit.closure.needs_libcxx || flags.libcxx.value_or(libcxx && !unit.closure.needs_libstdcxx);
      if (!is_cxx(unit)) {
        flags.macros.emplace("_GNU_SOURCE", "-D_GNU_SOURCE");
      } else if (uses_fmt) {
        // Clang 22 rejects the compile-time format checks of fmt before 11.1.
        flags.macros.emplace("FMT_CONSTEVAL", "-DFMT_CONSTEVAL=");
      }
      // Debian 12's Asio looks for a header that Clang's coroutines no longer have.
      if (is_cxx(unit) && uses_asio &&
          (flags.cxx_standard.empty() || llvm::StringRef(flags.cxx_standard).contains("++2"))) {
        for (const std::string name : {"ASIO_HAS_CO_AWAIT", "BOOST_ASIO_HAS_CO_AWAIT"})
          flags.macros.emplace(name, "-D" + name);
      }
    }
  }

  Unit finish(Candidate& candidate, const llvm::DenseSet<const File*>& lowered) const {
    const Flags& flags = candidate.flags;
    Unit unit{.file = candidate.file->path, .is_cxx = is_cxx(candidate)};
    const std::string& standard = unit.is_cxx ? flags.cxx_standard : flags.c_standard;
    const char* newest = unit.is_cxx ? "gnu++23" : "gnu17";
    // Qt's headers insist on -fPIC, and it harms no others.
    unit.flags = {unit.is_cxx ? "-xc++" : "-xc", "-std=" + (standard.empty() ? newest : standard), "-fPIC"};
    if (unit.is_cxx && flags.libcxx == true) unit.flags.emplace_back("-stdlib=libc++");
    llvm::append_range(unit.flags, llvm::make_second_range(flags.features));
    llvm::append_range(unit.flags, llvm::make_second_range(flags.macros));

    for (const SearchFolder& folder : candidate.closure.folders) {
      unit.include_flags.push_back(search_flags[static_cast<int>(folder.kind)].str() + tree_.absolute(folder.path));
    }
    for (const std::string& header : candidate.closure.forced) {
      // Clang's driver would load a precompiled header that lies beside the first of these. This one is harmless.
      const bool precompiled = llvm::sys::fs::exists(header + ".pch") || llvm::sys::fs::exists(header + ".gch");
      if (precompiled) unit.include_flags.insert(unit.include_flags.end(), {"-include", "stdc-predef.h"});
      unit.include_flags.insert(unit.include_flags.end(), {"-include", header});
    }

    const std::string all_flags = llvm::join(llvm::concat<const std::string>(unit.flags, unit.include_flags), "\n");
    std::string covered = llvm::join(llvm::split(all_flags, project_.root.native()), "\t") + candidate.closure.missing;
    for (const File* file : candidate.closure.files) {
      covered += file->digest;
      if (!file->library && file->problem.empty()) unit.own_files.push_back(file->path);
      if (file != candidate.file && lowered.contains(file)) unit.borrowed_files.push_back(file->path);
    }
    unit.digest = ir::digest(covered);
    unit.library_includes = std::move(candidate.closure.library_includes);
    return unit;
  }

  void account_for_files() {
    for (const File& file : tree_.files()) {
      const bool is_code = file.kind != FileKind::other || file.loaded;
      if (file.library) {
        if (is_code && !file.path.starts_with('/')) project_.library_files.insert(file.path);
      } else if (libraries_.excluded(file)) {
        if (file.requested && file.is_source()) project_.excluded.push_back(file.path);
      } else if (file.loaded && !file.problem.empty()) {
        project_.skipped.push_back({file.path, file.problem});
      } else if (file.requested && !file.language.empty()) {
        const StringRef language = file.kind == FileKind::c_header && has_cxx_ ? "C++" : file.language;
        project_.language_bytes[language.str()] += tree_.size_of(file);
      }
    }
    for (const Skipped& folder : tree_.unreadable()) {
      File inside{.path = path_in(folder.file, "-")};
      libraries_.classify(inside);
      const bool requested = llvm::any_of(tree_.requested(), [&](StringRef path) { return within(folder.file, path); });
      if (requested && !inside.library && !libraries_.excluded(inside)) project_.skipped.push_back(folder);
    }
    llvm::sort(project_.excluded);
    llvm::sort(project_.skipped, [](const Skipped& a, const Skipped& b) { return a.file < b.file; });
  }

  Project& project_;
  const Request& request_;
  const std::string working_folder_ = fs::current_path().string();
  Tree tree_;
  const Libraries libraries_;
  const Database database_;
  const BuildFiles build_files_;
  SystemHeaders system_;
  Includes includes_;
  std::set<std::string> outside_folders_;
  std::vector<Candidate> units_;
  llvm::DenseSet<const File*> covered_;
  bool has_cxx_ = true;
};

}  // namespace

Project discover(const Request& request, const rules::Policy& policy) {
  Project project;
  for (const auto& [path, text] : request.buffers) project.overlay[real_path(path).string()] = text;
  const std::vector<fs::path> paths = real_paths(request, project.overlay);
  project.root = find_root(paths);
  Discovery(project, paths, request, policy).run();
  if (project.lends_guard_headers) project.overlay.insert(guard_headers().begin(), guard_headers().end());
  return project;
}

std::string compile_commands(const Project& project) {
  llvm::json::Array entries;
  for (const Unit& unit : project.units) {
    const std::string file = valid_utf8((project.root / unit.file).string());
    llvm::json::Array arguments{unit.is_cxx ? WEIR_CLANG "++" : WEIR_CLANG};
    for (const std::string& flag : llvm::concat<const std::string>(unit.flags, unit.include_flags)) {
      arguments.push_back(valid_utf8(flag));
    }
    arguments.push_back("-c");
    arguments.push_back(file);
    entries.push_back(llvm::json::Object{
        {"directory", valid_utf8(project.root.string())}, {"file", file}, {"arguments", std::move(arguments)}});
  }
  return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(entries))).str();
}

}  // namespace weir::project
