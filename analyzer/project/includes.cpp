#include "analyzer/project/includes.hpp"

#include <llvm/ADT/DenseSet.h>

#include "analyzer/project/generated.hpp"
#include "analyzer/project/guesses.hpp"

namespace weir::project {
namespace {

using llvm::StringRef;
using Kind = SearchFolder::Kind;
using Place = SystemHeader::Place;

/// Clang's own limit.
constexpr int max_include_depth = 200;
/// Of equally near namesakes, only so many are compared.
constexpr std::size_t max_compared = 32;

/// The search folder under which `name` means this file.
StringRef search_folder(const Name& candidate, StringRef name) {
  return candidate.path.drop_back(name.size()).rtrim('/');
}

/// Those beneath the deepest folder around `path` that has any.
llvm::ArrayRef<Name> nearest(llvm::ArrayRef<Name> names, StringRef path) {
  for (StringRef folder = folder_of(path); !folder.empty() && names.size() > 1; folder = folder_of(folder)) {
    const std::string prefix = folder.str() + "/";
    const Name* first = llvm::partition_point(names, [&](const Name& name) { return name.path < prefix; });
    const Name* last =
        std::partition_point(first, names.end(), [&](const Name& name) { return name.path.starts_with(prefix); });
    if (first != last) return {first, last};
  }
  return names;
}

bool is_usual_search_folder(StringRef folder) {
  return llvm::is_contained({"include", "inc", "src", ""}, name_of(folder));
}

/// Stand-ins for tests, and other systems' versions.
bool is_sideline(StringRef folder) {
  return names_test(folder) || names_other_system(folder) || folder.contains("examples");
}

}  // namespace

/// Whether an include is outside any `#if`, as are all that lead to it; and whether own files alone lead there.
enum class Reach : std::uint8_t { conditional, through_library, direct };

/// One pass over a unit's includes, in the preprocessor's order.
class Includes::Walk {
 public:
  Walk(Includes& includes, File& unit, const Flags& given, std::vector<SearchFolder> inferred)
      : includes_(includes), unit_(unit), given_(given), targets_(includes.targets_[given.folders]) {
    settled_ = !inferred.empty();
    closure.folders = std::move(inferred);
    closure.files.push_back(&unit);
    seen_[&unit] = Reach::direct;
    for (const std::string& path : given.forced) {
      const Include include{path, /*angled=*/false, /*conditional=*/false, ""};
      const Target target = includes.resolve(unit, include, given);
      if (File* file = follow(unit, include, target, Reach::direct, 0)) {
        closure.forced.push_back(includes.tree_.absolute(file->path));
      } else if (target.system && target.system->place != Place::missing) {
        closure.forced.push_back(path);
      }
    }
    scan(unit, Reach::direct, 0);
  }

  Closure closure;
  /// Whether the order of the inferred folders may matter.
  bool ambiguous = false;

 private:
  void scan(File& file, Reach reach, int depth) {
    includes_.tree_.load(file);
    if (reach == Reach::direct) closure.certain_files.push_back(&file);
    const std::vector<Include>& lines = file.directives.includes;
    const auto [known, is_new] = targets_.try_emplace(&file);
    if (is_new) {
      for (const Include& include : lines) known->second.push_back(includes_.resolve(file, include, given_));
    }
    const llvm::ArrayRef<Target> targets = known->second;
    for (const auto& [include, target] : llvm::zip(lines, targets)) {
      follow(file, include, target, include.conditional ? Reach::conditional : reach, depth);
    }
  }

  File* follow(const File& from, const Include& include, const Target& target, Reach reach, int depth) {
    closure.uses_fmt |= include.name.starts_with("fmt/") || include.name.starts_with("spdlog/");
    if (target.system) {
      note_system(from, include, *target.system, reach);
      return nullptr;
    }
    File& file = target.file ? *target.file : choose(from, include, target);
    includes_.tree_.load(file);
    if (reach == Reach::direct && file.library && file.problem.empty() && listed_.insert(&file).second) {
      closure.library_includes.push_back({'"' + includes_.tree_.absolute(file.path) + '"', include.defines});
    }
    if (file.library) reach = std::min(reach, Reach::through_library);
    const auto [seen, is_new] = seen_.try_emplace(&file, reach);
    if (is_new) closure.files.push_back(&file);
    if ((is_new || reach > seen->second) && depth < max_include_depth) {
      seen->second = reach;
      scan(file, reach, depth + 1);
    }
    return &file;
  }

  void note_system(const File& from, const Include& include, const SystemHeader& header, Reach reach) {
    if (header.place == Place::missing) {
      closure.missing += include.name + '\n';
      if (reach == Reach::direct && listed_.insert(&closure).second) closure.library_includes.emplace_back();
      return;
    }
    for (const std::string& folder : header.folders) add_folder({Kind::after, folder});
    const bool certain = reach == Reach::direct;
    if (reach != Reach::conditional || (!from.library && !include.conditional))
      closure.needs_libcxx |= header.place == Place::libcxx_only;
    closure.needs_libstdcxx |= certain && (include.name == "bits/stdc++.h" || include.name.starts_with("ext/"));
    closure.uses_cxx_library |= certain && !StringRef(include.name).contains('.');
    if (certain && listed_.insert(&header).second) {
      closure.library_includes.push_back({'<' + include.name + '>', include.defines});
    }
  }

  File& choose(const File& from, const Include& include, const Target& target) {
    const std::string name = path_in("", include.name);
    if (target.candidates.size() > 1) {
      ambiguous = true;
      if (File* found = settled_ ? search_inferred(name, include.angled) : nullptr) return *found;
    }
    const auto near = nearest(nearest(target.candidates, from.path), unit_.path).take_front(max_compared);
    const Name& best = *llvm::min_element(near, [&](const Name& a, const Name& b) {
      const auto rank = [&](const Name& candidate) {
        const StringRef folder = search_folder(candidate, name);
        return std::tuple(is_sideline(folder), candidate.file->library != from.library, !is_usual_search_folder(folder),
                          folder.count('/'));
      };
      return rank(a) < rank(b);
    });
    const Kind kind = !include.angled ? Kind::quote : target.hides_system ? Kind::normal : Kind::after;
    add_folder({kind, search_folder(best, name).str()});
    return *best.file;
  }

  File* search_inferred(StringRef name, bool angled) const {
    for (const Kind kind : {Kind::quote, Kind::normal, Kind::after}) {
      for (const SearchFolder& folder : closure.folders) {
        if (folder.kind != kind || (angled && kind == Kind::quote)) continue;
        if (File* file = includes_.tree_.listed(path_in(folder.path, name))) return file;
      }
    }
    return nullptr;
  }

  void add_folder(SearchFolder folder) {
    if (!llvm::is_contained(closure.folders, folder)) closure.folders.push_back(std::move(folder));
  }

  Includes& includes_;
  const File& unit_;
  const Flags& given_;
  Targets& targets_;
  bool settled_ = false;
  llvm::DenseMap<const File*, Reach> seen_;
  llvm::DenseSet<const void*> listed_;
};

File* Includes::find(StringRef path) {
  File* file = tree_.find(path);
  if (file && !file->listed) libraries_.classify(*file);
  return file;
}

bool Includes::shadows_standard(StringRef folder) {
  if (!shadowing_) {
    shadowing_.emplace();
    for (const File& file : tree_.files()) {
      const StringRef name = name_of(file.path);
      if (file.kind != FileKind::c_header && name.contains('.')) continue;
      const StringRef home = folder_of(file.path);
      if (system_.is_standard(name)) shadowing_->insert(home);
      if (system_.is_standard(path_in(name_of(home), name))) shadowing_->insert(folder_of(home));
    }
  }
  return shadowing_->contains(folder);
}

Includes::Target Includes::resolve_given(const Include& include, const Flags& given, bool after) {
  static const SystemHeader installed{Place::default_folder, {}};
  for (const SearchFolder& folder : given.folders) {
    if ((folder.kind == Kind::after) != after || (include.angled && folder.kind == Kind::quote)) continue;
    if (File* file = find(path_in(folder.path, include.name))) {
      if (!file->path.starts_with('/')) return {.file = file};
      return {.system = &outside_.try_emplace(include.name, installed).first->second};
    }
  }
  return {};
}

Includes::Target Includes::resolve(const File& from, const Include& include, const Flags& given) {
  if (!include.angled || include.name.starts_with('/')) {
    if (is_moc_output(include.name)) tree_.add_generated(path_in(folder_of(from.path), include.name), "");
    if (File* file = find(path_in(folder_of(from.path), include.name))) return {.file = file};
  }
  if (const Target target = resolve_given(include, given, /*after=*/false); target.file || target.system) return target;

  const std::string name = path_in("", include.name);
  const llvm::ArrayRef<Name> candidates = tree_.ending_with(name);
  const SystemHeader& installed = system_.find(include.name, /*look_further=*/candidates.empty());
  if (installed.place == Place::missing || installed.place == Place::extra_folder) {
    const Target target = resolve_given(include, given, /*after=*/true);
    if (target.file || target.system) return target;
    return candidates.empty() ? Target{.system = &installed} : Target{.candidates = candidates};
  }

  // Both have it. The tree's copy is the version that the code was written for, unless it is only a namesake.
  const auto near = nearest(candidates, from.path).take_front(max_compared);
  for (const Name& candidate : near) {
    const StringRef folder = search_folder(candidate, name);
    if (candidate.file == &from || (is_sideline(folder) && shared_depth(folder, from.path) == 0)) continue;
    const bool meant = system_.is_standard(name)
                           ? !include.angled && candidate.file->is_header() && is_usual_search_folder(folder)
                           : !include.angled || !shadows_standard(folder);
    if (meant) return {.candidates = candidate, .hides_system = true};
  }
  return {.system = &installed};
}

Closure Includes::close(File& unit, const Flags& given) {
  Walk first(*this, unit, given, {});
  Closure closure = std::move(first.closure);
  const auto rank = [&](const SearchFolder& folder) {
    return std::tuple(folder.kind, folder.path.starts_with('/'), -shared_depth(folder.path, unit.path),
                      StringRef(folder.path));
  };
  llvm::sort(closure.folders, [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  // With the folders in their final order, a name that several files have may mean another of them.
  if (first.ambiguous) closure = Walk(*this, unit, given, closure.folders).closure;
  closure.folders.insert(closure.folders.begin(), given.folders.begin(), given.folders.end());
  return closure;
}

}  // namespace weir::project
