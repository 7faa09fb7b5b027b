// What a source file is lowered to: functions of basic blocks that copy values between places and call each other.
// It holds no Clang type and knows no rule, so it can be cached across changes of policy.
//
// A reference is a pointer. A method's receiver is its argument 0, a pointer. A lambda is an object whose fields are
// its captures. "Own" means the scanned project's code, as opposed to a library's.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <string>
#include <vector>

#include "analyzer/ir/names.hpp"

namespace weir::ir {

/// Identifies a function, class or global across units. Two programs may each define the same symbol.
using Symbol = std::uint64_t;

/// Lines and byte columns count from 1; the end is one past the last byte. The file is relative to the project's root.
struct Position {
  Name file{};
  std::uint32_t line = 0, column = 0, end_line = 0, end_column = 0;

  bool operator==(const Position&) const = default;
};

enum class Shape : std::uint8_t { none, number, character, c_string, pointer, object, untyped };

struct Type {
  enum Flag : std::uint8_t {
    reference = 1,  ///< The operand is the address of such a value.
    writable = 2,   ///< What it points or refers to is not const.
    own = 4,        ///< It is, or points to, an own class.
    opaque = 8,     ///< void*
    code = 16,      ///< It may hold something to call.
    base = 32,      ///< An own class, seen as its library base.
    boolean = 64,
  };

  Shape shape = Shape::none;
  std::uint8_t flags = 0;
  /// The class that it is or points to, without template arguments.
  Name name{};
  /// The first own class among the template arguments.
  Name inner{};
  /// How many templates lie around `inner`.
  std::uint8_t nesting = 0;

  bool is(Flag flag) const { return flags & flag; }
  bool is_pointer() const { return shape == Shape::c_string || shape == Shape::pointer; }
};

struct Step {
  enum class Kind : std::uint8_t {
    field,          ///< Of an own class. The name is `Class::field`, then `@` and what tells namesakes apart.
    library_field,  ///< `Class::field`
    named_field,    ///< Of an object whose type is not known.
    dereference,
    index,
    element,  ///< At an unknown index.
    part,     ///< Some characters of a text.
    holder,   ///< The object of which it is the field of that name.
  };

  Kind kind = Kind::dereference;
  Name name{};
  std::uint32_t index = 0;
};

/// Variables that every function has, before its parameters.
inline constexpr std::uint32_t result_variable = 0;
inline constexpr std::uint32_t exception_variable = 1;
inline constexpr std::uint32_t first_parameter = 2;

struct Place {
  /// A variable of the function; or, if `global`, an index into Function::globals.
  std::uint32_t variable = 0;
  bool global = false;
  llvm::SmallVector<Step, 1> steps;

  Place then(Step step) const {
    Place result = *this;
    result.steps.push_back(step);
    return result;
  }
};

struct Operand {
  enum class Kind : std::uint8_t { unknown, empty, text, number, function, class_, member, value, address };

  Kind kind = Kind::unknown;
  Type type;
  /// The text; or the name of the function, class, member or enumerator.
  Name name{};
  /// The number; or the Symbol of the function or class.
  std::int64_t number = 0;
  Place place;

  bool has_place() const { return kind == Kind::value || kind == Kind::address; }
};

struct Callee {
  enum Flag : std::uint8_t {
    method = 1,  ///< Operand 0 is the receiver.
    virtual_ = 2,
    constructor = 4,
    indirect = 8,   ///< The last operand is what is called.
    written = 16,   ///< The result is only assigned to.
    guessed = 32,   ///< Its declaration is missing, or depends on a type that is not known.
    library = 64,   ///< A library declares it.
    own_type = 128  ///< Its class is an own class.
  };

  Symbol symbol = 0;
  Name name{};
  /// The name within the receiver's class, where a base class declares the method.
  Name alias{};
  std::uint8_t flags = 0;
  /// The first integer template argument, plus one.
  std::uint32_t nth = 0;
  Type result;

  bool is(Flag flag) const { return flags & flag; }
};

enum class Op : std::uint8_t {
  copy,      ///< target = operand 0
  merge,     ///< target may also be operand 0
  mark,      ///< target is callable as, or has the class of, operand 0
  lifetime,  ///< the destructor that operand 0 names runs on target, at some time
  mix,       ///< target is computed from the operands' characters
  allocate,  ///< target points to a new object
  offset,    ///< target = pointer 0 + number 1
  select,    ///< target points to the member of *operand 0 that operand 1 names
  add,
  equal,
  less,
  negate,
  call,
};

struct Instruction {
  Op op = Op::copy;
  Place target;
  std::vector<Operand> operands;
  Callee callee;
  Position position;
};

struct Block {
  std::vector<Instruction> instructions;
  /// With two successors and a condition, the first is taken when it is true.
  llvm::SmallVector<std::uint32_t, 2> successors;
  /// A variable, or 0 for none.
  std::uint32_t condition = 0;
};

/// Blocks that every function has.
inline constexpr std::uint32_t entry_block = 0;
inline constexpr std::uint32_t return_block = 1;
inline constexpr std::uint32_t throw_block = 2;

struct Variable {
  Name name{};  ///< Empty for a temporary.
  Type type;
};

struct Global {
  Symbol symbol = 0;
  Name name{};
  bool defined_here = false;
};

struct Overridden {
  Symbol symbol = 0;
  Name name{};
};

struct Function {
  enum Flag : std::uint8_t {
    method = 1,
    call_operator = 2,
    lambda = 4,
    variadic = 8,      ///< The last parameter is the list of further arguments.
    initializer = 16,  ///< It initialises a global.
    classless = 32,  ///< A method whose class is in a missing header. It has no receiver, and its members are globals.
  };

  Symbol symbol = 0;
  Name name{};
  /// The symbol of a method's class.
  Symbol owner = 0;
  Position position;
  std::uint8_t flags = 0;
  std::uint32_t parameter_count = 0;
  std::vector<Variable> variables;
  std::vector<Global> globals;
  std::vector<Block> blocks;
  /// Every method that this one overrides, directly or not.
  std::vector<Overridden> overrides;

  bool is(Flag flag) const { return flags & flag; }
  const Variable& parameter(std::uint32_t index) const { return variables[first_parameter + index]; }
};

struct Class {
  Symbol symbol = 0;
  std::vector<Symbol> bases;
};

/// `[[clang::annotate("weir: …")]]` on a function.
struct Annotation {
  Name function{};
  Name text{};
  Position position;
};

struct Problem {
  Position position;
  Name message{};
};

struct Unit {
  Name file{};
  std::vector<Function> functions;
  std::vector<Class> classes;
  std::vector<Annotation> annotations;
  /// The first few parse errors, and how many there were.
  std::vector<Problem> errors;
  std::uint32_t error_count = 0;
  std::vector<Name> missing_headers;
  /// Undeclared names that were given a stand-in.
  std::vector<Name> stand_ins;
};

}  // namespace weir::ir
