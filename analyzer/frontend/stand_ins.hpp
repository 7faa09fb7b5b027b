// When a library's headers are missing, Clang drops each declaration that names one of its types, and then whatever
// uses those. So the unit is parsed again behind a header that declares each unknown name as something that accepts
// any use, guessed from how the code writes it. Rules then still match by name.
#pragma once

#include <set>

#include "analyzer/frontend/assumed_headers.hpp"
#include "analyzer/frontend/macro_guesses.hpp"

namespace clang {
class Sema;
class TagDecl;
}  // namespace clang

namespace weir::frontend {

struct Undeclared {
  std::string name;
  /// The namespace in which it was looked for, if it was qualified.
  std::string scope;
  bool is_type = false;
};

/// What one parse lacked.
struct Shortfall {
  std::vector<std::string> headers;
  std::vector<Undeclared> names;
  /// Where a name was looked for in vain, which need not be an error.
  std::set<clang::SourceLocation> not_found;
  /// Classes that were used whole where they were only declared.
  std::vector<const clang::TagDecl*> definitions;
  /// The keywords of the casts that failed.
  std::vector<clang::SourceLocation> casts;
  /// A coroutine's type, or something that it awaits, is not one that the language accepts.
  bool coroutine_support = false;
  Inactive inactive;
};

/// How own code uses a name, and the names that it writes after it with `::`.
struct NameUse {
  bool as_type = false, as_base = false, as_namespace = false, as_template = false, as_case = false;
  bool as_object = false, called = false;
  /// In C: it is written after `struct`; it seems to have members; something is cast to it, so it has none.
  bool as_tag = false, as_struct = false, as_cast = false;
  /// It is also declared outside its namespace.
  bool is_global = false;
  /// Own code defines this method, or methods of this class; a constructor initialises this member.
  bool is_defined = false, is_field = false;
  /// A bit for each of its template arguments that is a number.
  std::uint8_t numbers = 0;
  std::map<std::string, NameUse> members;
};

/// What a unit is parsed behind.
struct StandIns {
  bool is_cxx = true;
  /// The code uses a part of the standard library that its standard does not have.
  bool needs_newest_standard = false;
  bool has_switch = false;
  /// Included where they exist.
  std::set<std::string> headers;
  /// By namespace.
  std::map<std::string, NameUse> scopes;
  Macros macros;
  /// Every name written after `.`, `->` or `::`.
  std::map<std::string, NameUse> members;
  /// Own files, with the words that no declaration can make acceptable overwritten. Every position stays as it was.
  project::Buffers edited_files;

  bool empty() const { return scopes.empty() && macros.empty() && headers.empty() && !needs_newest_standard; }
};

/// Adds stand-ins for what a parse lacked. False if there is nothing new to try.
bool extend(StandIns& stand_ins, const Shortfall& shortfall,
            llvm::function_ref<std::set<std::string>()> assumed_headers, clang::Sema& sema, FileNames& files);

std::string header_for(const StandIns& stand_ins);
std::vector<std::string> names_in(const StandIns& stand_ins);

}  // namespace weir::frontend
