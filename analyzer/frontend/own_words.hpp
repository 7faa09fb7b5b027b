// The tokens of a unit's own files. Where a parse fails, how the code is written is all there is to go by.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <clang/Basic/TokenKinds.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringSet.h>

#include <map>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
}

namespace weir::frontend {

class FileNames;

/// The end of each stretch of own code that an `#if` leaves out, by its start.
using Inactive = std::map<clang::SourceLocation, clang::SourceLocation>;

struct Word {
  /// `unknown` for a macro, or a macro's parameter.
  clang::tok::TokenKind kind = clang::tok::unknown;
  /// Empty unless it is a name or a keyword.
  llvm::StringRef text;
  bool starts_line = false;
  /// Not directly in a file, namespace or class.
  bool in_code = false;
  clang::SourceLocation location;

  template <class... Kinds>
  bool is(Kinds... kinds) const {
    return ((kind == kinds) || ...);
  }
};

/// The head of a method that is defined outside its class, as in `Outer::Class::method(…) {`.
struct MethodHead {
  /// The namespace around it.
  std::string scope;
  /// The names before the method's own.
  llvm::SmallVector<llvm::StringRef, 2> owner;
  /// Empty for a constructor.
  llvm::StringRef name;
  /// The members that a constructor initialises.
  llvm::SmallVector<llvm::StringRef, 0> fields;
};

struct OwnWords {
  /// The tokens that are compiled or in a `#define`. Each file and each `#define` has several `;` around it, so that
  /// neighbours can be read freely.
  std::vector<Word> words;
  /// The names in conditions, and those that some `#define` sets, compiled or not.
  llvm::StringSet<> tested, defined;
  /// The classes and enumerations that it defines, and its aliases of types and namespaces.
  llvm::StringSet<> classes, aliases;
  std::vector<MethodHead> methods;
};

OwnWords own_words(clang::Preprocessor& preprocessor, const Inactive& inactive, FileNames& files);

bool is_upper_case(llvm::StringRef name);
/// Whether it names a type of the language's own.
bool is_type_keyword(const Word& word);
bool is_tag_keyword(const Word& word);

/// Past the `<…>` that starts here, or null if it is a comparison.
const Word* past_template_arguments(const Word* open);
/// Past the `(…)` that starts here, or null if it holds a statement or has no end.
const Word* past_parentheses(const Word* open);
/// What stands between the commas of a list, given without its brackets.
llvm::SmallVector<llvm::ArrayRef<Word>> items_of(llvm::ArrayRef<Word> list);

}  // namespace weir::frontend
