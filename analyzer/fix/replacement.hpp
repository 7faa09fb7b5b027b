// The typed arguments that stand for a joined command or statement. Each function throws NotMechanical.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "analyzer/fix/edit.hpp"

namespace weir::fix {

using frontend::Part;
using Parts = std::vector<Part>;

/// What takes the place of the joined text.
struct Replacement {
  /// In the order in which they are defined. The last is called.
  std::vector<std::string> helpers;
  std::vector<std::string> includes;
  std::string fixed_type, fixed, values_type;
  std::vector<std::string> values;
  std::string more_arguments;
};

/// `names` has the argument that fills each operand of text, in order.
Replacement as_command(const CallSite& site, const std::vector<std::string>& names);
Replacement as_bound_sql(const CallSite& site);

void require(bool holds, const std::string& otherwise);
/// Whatever the letter case.
bool matches(llvm::StringRef text, llvm::StringRef pattern);
/// Joins adjacent constants.
void append(Parts& parts, const Part& part);
bool is_text(const Part& part);
/// The value as a C++ string literal.
std::string literal(llvm::StringRef value);
/// Constants and numbers as one C++ expression.
std::string joined(const Parts& parts);

}  // namespace weir::fix
