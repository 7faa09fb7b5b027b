#pragma once

#include <gmock/gmock.h>

#include <random>
#include <string>

#include "tests/support/scratch_dir.hpp"
#include "weir/result.hpp"

namespace weir::test {

template <class T>
std::string rule_of(const Result<T>& result) {
  return result ? "allowed" : result.refusal().rule;
}

template <class Declared, class... Arguments>
std::string rule_on_declaring(const Arguments&... arguments) {
  try {
    const Declared declared(arguments...);
    return "allowed";
  } catch (const Refused& refused) {
    return refused.refusal().rule;
  }
}

/// Random bytes mixed with the punctuation of shells, SQL, HTML, URLs and templates.
inline std::string awkward_text(unsigned seed) {
  std::mt19937 random(seed);
  static constexpr const char* pieces[] = {
      "'", "\"", "`", "$(x)", ";", "|", "&",  " ",  "\n", "\r",  "\t",   "-",     "--",    "@", "=", "+", "*", "\\",
      "/", "..", ".", "%2e",  "?", "#", ":v", "$1", "/*", "<b>", "</p>", "&amp;", "{{v}}", ",", "é", "a", "b", "0"};
  std::string text;
  for (unsigned count = random() % 7; count > 0; --count) {
    if (random() % 12 == 0) {
      text += static_cast<char>(random() % 4 == 0 ? 0 : random());
    } else {
      text += pieces[random() % std::size(pieces)];
    }
  }
  return text;
}

inline std::vector<std::string> awkward_texts(unsigned count) {
  std::vector<std::string> texts(count);
  for (unsigned seed = 0; seed < count; ++seed) texts[seed] = awkward_text(seed);
  return texts;
}

}  // namespace weir::test
