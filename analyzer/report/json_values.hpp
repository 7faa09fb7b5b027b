// Shorthands for the formats that are JSON.
#pragma once

#include <llvm/Support/JSON.h>

#include "analyzer/project/json_io.hpp"

namespace weir::report {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;
using project::valid_utf8;

template <class Range, class Convert>
Array array_of(const Range& items, Convert convert) {
  Array result;
  for (const auto& item : items) result.push_back(convert(item));
  return result;
}

inline Value text_or_null(std::string_view text) { return text.empty() ? Value(nullptr) : Value(valid_utf8(text)); }

template <class Enum, std::size_t size>
Value word_for(Enum value, const std::array<std::string_view, size>& names) {
  return llvm::StringRef(names[static_cast<std::size_t>(value)]);
}

}  // namespace weir::report
