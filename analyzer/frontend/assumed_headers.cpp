#include "analyzer/frontend/assumed_headers.hpp"

#include <clang/Tooling/Inclusions/StandardLibrary.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "analyzer/project/directives.hpp"
#include "analyzer/project/guesses.hpp"

namespace weir::frontend {
namespace {

using llvm::StringRef;

/// Empty for a name that is not the standard library's.
StringRef standard_header(StringRef name) {
  if (name == "chrono") return "<chrono>";
  if (name == "filesystem") return "<filesystem>";
  if (name == "this_thread") return "<thread>";
  if (name == "ranges" || name == "views") return "<ranges>";
  const auto symbol = clang::tooling::stdlib::Symbol::named("std::", name);
  return symbol && symbol->header() ? symbol->header()->name() : "";
}

/// The parts of the C library that nearly every header brings along.
bool is_basic(StringRef header) {
  return project::among("<cstddef> <cstdint> <cstdio> <cstdlib> <cstring> <cctype> <cerrno>", header);
}

/// The folder that holds Qt's modules, if the unit searches one of them.
StringRef qt_folder_of(const project::Unit& unit) {
  for (const StringRef flag : unit.include_flags) {
    if (flag.ends_with("/QtCore")) return llvm::sys::path::parent_path(flag.substr(flag.find('/')));
  }
  return {};
}

}  // namespace

bool lacks_header(const project::Unit& unit) {
  return llvm::is_contained(unit.library_includes, project::LibraryInclude());
}

std::string text_of_file(const project::Project& project, const std::string& path) {
  if (const auto unsaved = project.overlay.find(path); unsaved != project.overlay.end()) return unsaved->second;
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

bool is_often_imported(StringRef name) {
  return project::among(
      "string wstring vector map multimap unordered_map set unordered_set list deque queue pair tuple function "
      "unique_ptr shared_ptr weak_ptr make_unique make_shared make_pair enable_shared_from_this mutex "
      "lock_guard unique_lock atomic stringstream istringstream ostringstream ifstream ofstream cout cerr endl",
      name);
}

std::set<std::string> AssumedHeaders::of(const project::Unit& unit) {
  std::set<std::string> headers;
  if (!unit.is_cxx) return headers;
  const StringRef qt_folder = qt_folder_of(unit);
  for (const std::string& file : unit.own_files) {
    const Mentions& mentions = mentions_in(file);
    headers.insert(mentions.standard_headers.begin(), mentions.standard_headers.end());
    if (qt_folder.empty()) continue;
    for (const std::string& name : mentions.qt_classes) headers.insert(qt_header(qt_folder, name));
  }
  headers.erase("");
  return headers;
}

const AssumedHeaders::Mentions& AssumedHeaders::mentions_in(const std::string& file) {
  const auto [entry, added] = files_.try_emplace(file);
  Mentions& mentions = entry->second;
  if (!added) return mentions;
  const std::string whole = text_of_file(project_, (project_.root / file).lexically_normal());
  bool in_std = false;
  for (StringRef text = whole; !text.empty();) {
    const StringRef word = text.take_while(project::is_word);
    if (word.empty()) {
      // Prose is full of such names.
      const StringRef end = text.starts_with("//") ? "\n" : text.starts_with("/*") ? "*/" : "";
      text = end.empty() ? text.drop_front() : text.split(end).second;
      continue;
    }
    text = text.drop_front(word.size());
    if (word == "Q_OBJECT") mentions.qt_classes.emplace("QObject");
    if (word.size() > 2 && word[0] == 'Q' && llvm::isUpper(word[1])) mentions.qt_classes.emplace(word);
    const bool is_qualified = std::exchange(in_std, word == "std" && text.starts_with("::"));
    if (!llvm::isLower(word[0])) continue;
    const StringRef header = standard_header(word);
    const bool is_used = text.starts_with('<') || word.contains("str") || word.starts_with("make_") ||
                         project::among("mutex cout cerr endl", word);
    if (!header.empty() && (is_qualified || is_basic(header) || (is_used && is_often_imported(word))))
      mentions.standard_headers.emplace(header);
  }
  return mentions;
}

const std::string& AssumedHeaders::qt_header(StringRef qt_folder, StringRef name) {
  const auto [entry, added] = qt_headers_.try_emplace((qt_folder + "/" + name).str());
  if (!added) return entry->second;
  for (const char* module : {"QtCore", "QtGui", "QtWidgets", "QtNetwork", "QtSql", "QtQml"}) {
    if (llvm::sys::fs::exists(qt_folder + "/" + module + "/" + name))
      return entry->second = (llvm::Twine("<") + module + "/" + name + ">").str();
  }
  return entry->second;
}

}  // namespace weir::frontend
