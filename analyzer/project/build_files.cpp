#include "analyzer/project/build_files.hpp"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/project/build_scripts.hpp"
#include "analyzer/project/cmake.hpp"
#include "analyzer/project/generated.hpp"
#include "analyzer/project/guesses.hpp"
#include "analyzer/project/paths.hpp"

namespace weir::project {
namespace {

using llvm::StringRef;

/// With more than this, the units are too unlike to gain from sharing them.
constexpr std::size_t max_spread_defines = 64;

/// A define as it will parse, or nothing if it would hide code or claim another system.
std::optional<std::string> usable_define(const std::string& word) {
  const auto [name, value] = StringRef(word).substr(2).split('=');
  if (name.contains(unknown_value) || name == "NDEBUG" ||
      (names_other_system(name) && name.size() < 16 && value.empty())) {
    return std::nullopt;
  }
  const bool broken_string = (value.count('"') - value.count("\\\"")) % 2 != 0;
  return broken_string ? "-D" + name.str() + "=\"1\"" : with_placeholders(word);
}

/// Of several standards the newest counts, as most are only the least that the code needs.
Flags read_words(const std::vector<std::string>& words, const std::string& folder, Tree& tree) {
  std::vector<std::string> kept;
  std::array<int, 2> years{};
  for (std::size_t index = 0; index < words.size(); ++index) {
    std::string word = words[index];
    if (word == "-D" && index + 1 < words.size()) word += words[++index];
    if (word.starts_with("-std=")) {
      int& year = years[StringRef(word).contains("++") ? 1 : 0];
      year = std::max(year, standard_year(StringRef(word).substr(5)));
    } else if (word.starts_with("-D")) {
      if (auto define = usable_define(word)) kept.push_back(std::move(*define));
    } else if (word == "-include" && index + 1 < words.size()) {
      kept.insert(kept.end(), {word, words[++index]});
    } else if (among("-fms-extensions -fblocks -fchar8_t -fno-char8_t -fgnu89-inline -fexperimental-library", word)) {
      kept.push_back(word);
    }
  }
  Flags flags;
  flags.read(kept, tree.absolute(folder), tree);
  if (years[0] != 0) flags.c_standard = years[0] < 1999 ? "gnu89" : years[0] < 2023 ? "gnu17" : "gnu23";
  if (years[1] != 0) flags.cxx_standard = "gnu++" + std::to_string(std::max(years[1], 2017) % 100);
  return flags;
}

/// Whether a define may turn off something that a unit without it uses, in a header that is not scanned.
bool may_restrict(StringRef name, StringRef flag) {
  return name != name.upper() || flag.ends_with("=0") || names_unwanted(name) || name.starts_with("_");
}

}  // namespace

BuildFiles::BuildFiles(Tree& tree) {
  CMakeProjects cmake = read_cmake(tree);
  wants_qt5_ = cmake.wants_qt5;
  std::vector<BuildTarget> targets = std::move(cmake.targets);
  std::map<std::string, std::vector<std::string>> folders;
  for (const BuildTarget& target : targets) folders[target.folder];
  for (BuildTarget& script : read_build_scripts(tree)) {
    if (folders.contains(script.folder)) continue;
    // A script in a subfolder adds to those above it, which come first.
    for (StringRef above = script.folder; !above.empty();) {
      above = folder_of(above);
      if (const auto parent = folders.find(above.str()); parent != folders.end()) {
        script.words.insert(script.words.begin(), parent->second.begin(), parent->second.end());
        break;
      }
    }
    folders[script.folder] = std::move(script.words);
  }
  generate_leftovers(tree);

  // A source that no target names is read like its neighbours, and one that a test also names as the product has it.
  std::set<StringRef> product_folders;
  for (const bool tests : {false, true}) {
    for (const BuildTarget& target : targets) {
      if (target.is_test != tests) continue;
      if (!tests && !target.sources.empty()) product_folders.insert(target.folder);
      if (!tests || (!product_folders.contains(target.folder) && names_test(target.folder))) {
        llvm::append_range(folders[target.folder], target.words);
      }
      if (target.sources.empty()) continue;
      const Flags& flags = flags_.emplace_back(read_words(target.words, target.folder, tree));
      for (const File* source : target.sources) by_source_.try_emplace(source, &flags);
    }
  }
  for (const auto& [folder, words] : folders)
    by_folder_[folder] = &flags_.emplace_back(read_words(words, folder, tree));
}

const Flags& BuildFiles::flags_of(const File& source) const {
  static const Flags none;
  const Flags* flags = by_source_.lookup(&source);
  for (StringRef folder = source.path; !flags && !folder.empty();) {
    folder = folder_of(folder);
    flags = by_folder_.lookup(folder);
  }
  return flags ? *flags : none;
}

void spread_defines(llvm::ArrayRef<Flags*> units, llvm::ArrayRef<llvm::ArrayRef<File*>> files) {
  std::map<std::string, std::string> agreed;
  for (const Flags* unit : units) {
    for (const auto& [name, flag] : unit->macros) {
      if (const auto [known, is_new] = agreed.emplace(name, flag); !is_new && known->second != flag) known->second = "";
    }
  }
  std::erase_if(agreed,
                [](const auto& macro) { return macro.second.empty() || may_restrict(macro.first, macro.second); });
  if (agreed.size() > max_spread_defines) return;
  for (const auto& [unit, included] : llvm::zip(units, files)) {
    for (const auto& macro : agreed) {
      const auto mentions = [&](const File* file) { return llvm::binary_search(file->directives.macros, macro.first); };
      if (!unit->macros.contains(macro.first) && llvm::none_of(included, mentions)) unit->macros.insert(macro);
    }
  }
}

}  // namespace weir::project
