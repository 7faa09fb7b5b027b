// The CMake language: commands, variable references, conditions and generator expressions.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include <string>
#include <vector>

namespace weir::project::cmake {

struct Argument {
  std::string text;
  bool quoted = false;
};

struct Command {
  std::string name;  ///< In lower case.
  std::vector<Argument> arguments;
  /// For a command that opens or continues a block, the index of the one that continues or ends it.
  std::size_t block_end = 0;
};

std::vector<Command> parse(llvm::StringRef text);

/// Work is counted in bytes handled, and a little more for each command. Reading stops at this much.
inline constexpr std::int64_t max_work = 64U << 20U;

/// The variables of a folder or a function call.
class Scope {
 public:
  /// Reading variables and expanding text add to `work`.
  Scope(Scope* parent, std::int64_t& work) : parent_(parent), work_(work) {}

  const std::string* find(llvm::StringRef name) const;
  void set(llvm::StringRef name, llvm::StringRef value);
  Scope* parent() const { return parent_; }

  /// As `if(NAME)`. A variable that nothing sets is on if it sounds like a feature.
  bool is_on(llvm::StringRef name) const;
  /// Replaces variables and splits lists.
  std::vector<Argument> expand(llvm::ArrayRef<Argument> arguments) const;

 private:
  std::string expand(llvm::StringRef text) const;

  Scope* parent_;
  std::int64_t& work_;
  llvm::StringMap<std::string> variables_;
};

/// `exists` answers the tests that look outside the variables: EXISTS, TARGET and the like.
bool evaluate_condition(llvm::ArrayRef<Argument> arguments, const Scope& scope,
                        llvm::function_ref<bool(llvm::StringRef test, llvm::StringRef name)> exists);

/// The items of a list once its generator expressions are evaluated.
std::vector<std::string> evaluate_list(llvm::ArrayRef<std::string> items);

}  // namespace weir::project::cmake
