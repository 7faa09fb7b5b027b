// The small language in which a model says what a library function does. docs/models.md is its manual.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weir::rules {

enum class Verb : std::uint8_t {
  // Operands.
  receiver,   // this
  whole,      // self: the receiver, even where `this` is only its library base class
  argument,   // a0
  arguments,  // a0..
  last,
  result,
  standard_input,
  nth,  // the call's first integer template argument
  unknown,
  literal,
  number,
  // Operators.
  dereference,
  address,
  element,  // x[]
  lookup,   // x[key]
  slot,     // x.name, or x.'Class::field'
  assign,
  append,
  merge,
  give,  // return
  // Functions, from here on.
  text,
  chars,
  mix,
  either,
  printf,
  braces,
  fill,
  replace,
  inserted,
  hex,
  part,
  each,
  back,
  member,
  list,
  entries,
  object,
  push,
  insert,
  shuffle,
  swap,
  allocate,
  token,
  call,
  later,
  connect,
  method,
  hook,
  escape,
  wait,
  equal,
  differ,
  among,
  provided,
  search,
  sink,
  runs,
  spawn,
  write,
  copy_file,
  array,
};

inline constexpr std::size_t verb_count = static_cast<std::size_t>(Verb::array) + 1;

struct Effect {
  Verb verb = Verb::unknown;
  int number = 0;
  std::string text;
  std::vector<Effect> operands;

  /// Whether this or any nested effect has the verb.
  bool uses(Verb wanted) const;
};

/// Reads statements separated by `;`. Throws std::invalid_argument with what is wrong.
std::vector<Effect> parse_effects(std::string_view source);

}  // namespace weir::rules
