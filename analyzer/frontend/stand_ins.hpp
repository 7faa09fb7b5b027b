// When a library's headers are missing, Clang drops each declaration that names one of its types, and then whatever
// uses those. So the unit is parsed again behind a header that declares each unknown name as something that accepts
// any use, guessed from how the code writes it. Rules then still match by name.
#pragma once

#include <clang/Basic/SourceLocation.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace clang {
class Sema;
}

namespace weir::frontend {

class FileNames;

/// The end of each stretch of own code that an `#if` leaves out, by its start.
using Inactive = std::map<clang::SourceLocation, clang::SourceLocation>;

struct Undeclared {
  std::string name;
  /// The namespace in which it was looked for, if it was qualified.
  std::string scope;
  bool is_type = false;
};

/// How own code uses a name, and the names that it writes after it with `::`.
struct NameUse {
  bool as_type = false, as_base = false, as_namespace = false, as_template = false, called = false;
  /// It is also declared outside its namespace.
  bool is_global = false;
  std::map<std::string, NameUse> members;
};

class StandIns {
 public:
  explicit StandIns(bool is_cxx) : is_cxx_(is_cxx) {}

  /// Adds stand-ins for what a parse lacked. False if there is nothing new to try.
  bool extend(const std::vector<Undeclared>& undeclared, const Inactive& inactive, clang::Sema& sema, FileNames& files);

  bool empty() const { return scopes_.empty() && macros_.empty() && headers_.empty() && !needs_newest_standard_; }
  /// The code uses a part of the standard library that its standard or its includes do not bring.
  bool needs_newest_standard() const { return needs_newest_standard_; }
  std::string header() const;
  std::vector<std::string> names() const;

 private:
  bool is_cxx_;
  bool needs_newest_standard_ = false;
  /// Included where they exist.
  std::set<std::string> headers_;
  /// By namespace.
  std::map<std::string, NameUse> scopes_;
  std::map<std::string, std::string> macros_;
  /// Every name written after `.`, `->` or `::`.
  std::map<std::string, NameUse> members_;
};

}  // namespace weir::frontend
