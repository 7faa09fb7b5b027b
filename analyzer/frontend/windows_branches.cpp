#include "analyzer/frontend/windows_branches.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "analyzer/project/directives.hpp"
#include "analyzer/project/guesses.hpp"

namespace weir::frontend {
namespace {

using llvm::StringRef;

/// As short as the shortest name that each replaces.
constexpr StringRef is_on = "WEIRW", is_off = "WEIRN";

void for_each_word(StringRef text, llvm::function_ref<void(StringRef word, StringRef rest)> visit) {
  while (!(text = text.drop_until(project::is_word)).empty()) {
    const StringRef word = text.take_while(project::is_word);
    visit(word, text = text.drop_front(word.size()));
  }
}

/// What takes the place of a name in a condition, if it names a system.
StringRef replacement_for(StringRef name) {
  const StringRef bare = name.trim('_');
  if (name.size() < is_on.size() || bare.starts_with("NO_") || bare.contains("_NO_")) return {};
  const std::string last = bare.substr(bare.rfind('_') + 1).lower();
  if (project::among("win win32 win64 windows", last)) return is_on;
  return project::among("linux unix posix", last) ? is_off : "";
}

/// Calls `visit` for each name in a condition that names a system, and that the file does not define itself.
void for_each_system(StringRef file, llvm::function_ref<void(StringRef name, StringRef replacement)> visit) {
  for (const StringRef line : llvm::split(file, '\n')) {
    StringRef directive = line.ltrim();
    if (!directive.consume_front("#") ||
        !(directive.ltrim().starts_with("if") || directive.ltrim().starts_with("elif")))
      continue;
    for_each_word(directive, [&](StringRef name, StringRef /*rest*/) {
      const StringRef replacement = replacement_for(name);
      if (!replacement.empty() && !file.contains(("define " + name + "\n").str())) visit(name, replacement);
    });
  }
}

bool starts_program(StringRef function) {
  return function.starts_with("CreateProcess") || function.starts_with("ShellExecute") || function == "WinExec" ||
         function.starts_with("_spawn") || function.starts_with("_wspawn") || function.ends_with("popen") ||
         project::among("system _wsystem _tsystem", function);
}

}  // namespace

bool may_matter_on_windows(StringRef left_out, StringRef file) {
  bool matters = 2 * left_out.size() > file.size(), asks = false;
  for_each_word(left_out, [&](StringRef word, StringRef rest) {
    matters |= rest.ltrim().starts_with('(') && starts_program(word);
  });
  if (matters) for_each_system(file, [&](StringRef /*name*/, StringRef replacement) { asks |= replacement == is_on; });
  return asks;
}

StandIns as_for_windows(const project::Project& project, const project::Unit& unit) {
  StandIns stand_ins{.is_cxx = unit.is_cxx, .macros = {{is_on.str(), {" 1"}}}};
  for (const std::string& file : unit.own_files) {
    const std::string path = (project.root / file).lexically_normal();
    const std::string text = text_of_file(project, path);
    for_each_system(text, [&](StringRef name, StringRef replacement) {
      std::string& edited = stand_ins.edited_files.try_emplace(path, text).first->second;
      edited.replace(name.data() - text.data(), name.size(),
                     replacement.str().append(name.size() - replacement.size(), ' '));
    });
  }
  return stand_ins;
}

void add_windows_bodies(const project::Project& project, const StandIns& edits, ir::Unit& unit,
                        llvm::ArrayRef<ir::Position> left_out, ir::Unit windows) {
  const auto was_left_out = [&](const ir::Instruction& instruction) {
    const ir::Position& at = instruction.position;
    return llvm::any_of(left_out, [&](const ir::Position& stretch) {
      return stretch.file == at.file && stretch.line < at.line && at.line < stretch.end_line;
    });
  };
  llvm::DenseSet<ir::Symbol> known;
  for (const ir::Function& function : unit.functions) known.insert(function.symbol);
  for (ir::Function& function : windows.functions) {
    const auto differs = [&](const ir::Block& block) { return llvm::any_of(block.instructions, was_left_out); };
    // The first unit to have a header's function gives it to all, so that must not be a body for Windows alone.
    const std::string path = (project.root / ir::text_of(function.position.file).str()).lexically_normal();
    const bool may_add = function.position.file == unit.file || !edits.edited_files.contains(path);
    if ((may_add && !known.contains(function.symbol)) || llvm::any_of(function.blocks, differs))
      unit.functions.push_back(std::move(function));
  }
  llvm::append_range(unit.classes, windows.classes);
}

}  // namespace weir::frontend
