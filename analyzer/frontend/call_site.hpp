// How the text of a sink call is put together, read from Clang's AST. The types here are free of Clang's.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "analyzer/project/project.hpp"

namespace weir::frontend {

/// Byte offsets; `end` is past the last byte.
struct Span {
  std::size_t begin = 0, end = 0;

  bool operator==(const Span&) const = default;
};

/// Why a call cannot be rewritten without a person's judgement.
struct NotMechanical : std::runtime_error {
  using runtime_error::runtime_error;
};

/// One operand of a chain of `+`.
struct Part {
  enum class Kind : std::uint8_t { constant, text, number };
  Kind kind = Kind::constant;
  /// A constant's value; otherwise the expression as it is written.
  std::string text;
};

struct CallSite {
  /// A local string that holds the text, and is used for nothing else.
  struct Variable {
    std::string name;
    Span declaration;
  };

  std::string callee;
  Span name;
  /// The argument that holds the text, with those after it that the rewrite drops.
  Span arguments;
  /// No two constants are adjacent.
  std::vector<Part> parts;
  std::optional<Variable> variable;
  /// Each `pclose` of the stream that a `popen` returns.
  std::vector<Span> closers;
  /// The function that holds the call.
  Span function;
};

/// The call that starts at each offset of `file`, an absolute path that `unit` is or includes.
/// Meant for a process that ends afterwards.
std::vector<std::variant<CallSite, NotMechanical>> read_call_sites(const project::Project& project,
                                                                   const project::Unit& unit, const std::string& file,
                                                                   const std::vector<std::size_t>& offsets);

}  // namespace weir::frontend
