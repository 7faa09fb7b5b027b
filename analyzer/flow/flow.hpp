// Finds each path from a source to a sink in a whole program. It knows no library by name: that is in the policy.
#pragma once

#include <string>
#include <vector>

#include "analyzer/ir/ir.hpp"
#include "rules/policy.hpp"

namespace weir::flow {

struct TraceStep {
  enum class Kind : std::uint8_t {
    source,     ///< `subject` is what was read: a key, function or field.
    pick,       ///< The argument `subject` is picked out.
    assign,     ///< Stored in the variable or field `subject`.
    call,       ///< Passed to the function `subject`.
    parameter,  ///< Received as the parameter `subject`.
    returned,   ///< Comes back from the function `subject`.
    shared,     ///< Read from `subject`, which outlives calls: a global, or a member that another call or thread set.
    file,       ///< Written to the file or pipe that the sink runs.
    mapped,     ///< Passes the mapper `subject`.
    sink,       ///< Reaches the function `subject`.
  };

  Kind kind = Kind::source;
  ir::Position position;
  std::string function;  ///< The qualified name of the function that holds the position.
  std::string subject;
};

/// A test of the text on its way, which no mapper approves.
struct Check {
  ir::Position position;
  std::string function;  ///< The function that tests.
};

enum class Quoting : std::uint8_t { unknown, none, single, double_ };

/// Untrusted text at a sink. There is one for each (entry, tool, argument, rule, sink, mapped or not).
struct Flow {
  rules::Rule rule = rules::Rule::shell;
  /// The approved mapper that made it safe, if any. Such a flow is evidence, not a finding.
  std::string mapper;

  /// The function that picks the argument out, or else holds the source. A lambda is `enclosing::(lambda)`.
  std::string entry;
  ir::Position entry_position;  ///< The function's name.
  /// The name under which the entry is registered or dispatched; empty if not known.
  std::string tool;
  /// The argument's key; empty if the text is used whole.
  std::string argument;

  /// The source's `what`, such as "tool arguments".
  std::string source;
  /// The entry only looks like a tool handler: the code that would call it could not be analysed.
  bool guessed = false;

  /// The untrusted text is the whole string (a capability), not a part of it (an injection).
  bool whole = false;
  /// The text around the hole, with `…` for what is not constant: `grep -r '` and `' .`.
  std::string before, after;
  Quoting quoting = Quoting::unknown;
  std::vector<Check> checks;

  /// From the source, first, to the sink, last.
  std::vector<TraceStep> trace;
};

struct SourceSite {
  ir::Position position;
  std::string what;
};

struct UnresolvedCall {
  ir::Position position;
  std::string callee;  ///< Empty for a call through a pointer.
};

/// A named handler that is handed a tool's arguments, whether or not they reach a sink.
struct Tool {
  std::string name;
  std::string entry;  ///< The handler, or the dispatcher that matches the name.
  ir::Position position;
};

struct Result {
  /// Sorted by sink, rule, entry, tool and argument.
  std::vector<Flow> flows;
  std::vector<SourceSite> sources;
  /// One for each name, sorted by it.
  std::vector<Tool> tools;
  std::size_t functions = 0;
  /// Calls to own functions with no body, undeclared functions and pointers with no known target.
  /// Taint passes through them.
  std::vector<UnresolvedCall> unresolved;
  /// Functions in which a limit made the analysis coarser. Taint is kept.
  std::vector<std::string> widened;
  /// Mappers that annotations in the source declare, and the annotations that could not be read.
  std::vector<rules::Mapper> annotated_mappers;
  std::vector<ir::Problem> bad_annotations;
  /// Functions that the project's own sources, sinks and mappers name, and that nothing matched.
  std::vector<std::string> unmatched;
};

/// How closely a function is followed. It falls a step when the function costs too much. No step loses taint.
enum class Detail : std::uint8_t {
  full,
  by_field,   ///< All objects behind its pointers share each field.
  unordered,  ///< Its variables and parameters are shared too, so order and callers are not told apart.
};

struct Options {
  /// Also treat argv, the environment, stdin, files and sockets as sources.
  bool process_sources = false;
  /// The most that is tried. With less than `full`, shared state is not settled by object either.
  Detail detail = Detail::full;
};

Result analyse(std::vector<ir::Unit> units, const rules::Policy& policy, const Options& options);

}  // namespace weir::flow
