// The compiler flags that set what code means. No other flag gets through, whoever gives it.
#pragma once

#include "analyzer/project/tree.hpp"

namespace weir::project {

struct SearchFolder {
  /// In the order in which Clang searches them; its default folders come before `after`.
  enum class Kind : std::uint8_t { quote, normal, system, after };
  Kind kind = Kind::normal;
  std::string path;  ///< As File::path.

  auto operator<=>(const SearchFolder&) const = default;
};

/// By SearchFolder::Kind.
inline constexpr std::array<llvm::StringRef, 4> search_flags = {"-iquote", "-I", "-isystem", "-idirafter"};

struct Flags {
  /// Set by -x.
  std::optional<bool> is_cxx;
  /// As after `-std=`; empty if not given.
  std::string c_standard, cxx_standard;
  /// Set by -stdlib.
  std::optional<bool> libcxx;
  /// The -D or -U flag of each macro.
  std::map<std::string, std::string> macros;
  /// The -f or -m flag of each feature.
  std::map<std::string, std::string> features;
  std::vector<SearchFolder> folders;
  /// Given with `-include`: absolute if found in the working folder, otherwise as written.
  std::vector<std::string> forced;

  /// Adds the flags among `words`, whose paths are relative to the absolute `directory`. Later ones win.
  void read(llvm::ArrayRef<std::string> words, llvm::StringRef directory, Tree& tree);
};

/// 1998 for `gnu++98`, 2020 for `c++2a`; 0 for what Clang does not know.
int standard_year(llvm::StringRef standard);

/// Splits a command line as a POSIX shell would.
std::vector<std::string> shell_words(llvm::StringRef line);

}  // namespace weir::project
