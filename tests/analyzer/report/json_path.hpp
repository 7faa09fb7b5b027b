#pragma once

#include <llvm/ADT/StringExtras.h>

#include "analyzer/report/report.hpp"

namespace weir::test {

/// The value at a path such as "runs/0/results", after a trip through the JSON parser.
inline std::string at(const llvm::json::Value& document, llvm::StringRef path) {
  const llvm::json::Value parsed = llvm::cantFail(llvm::json::parse(report::serialise(document)));
  const llvm::json::Value* value = &parsed;
  for (const llvm::StringRef step : llvm::split(path, '/')) {
    const llvm::json::Array* list = value->getAsArray();
    const std::size_t index = list ? std::stoul(step.str()) : 0;
    value = list ? (index < list->size() ? &(*list)[index] : nullptr) : value->getAsObject()->get(step);
    if (!value) return "(missing)";
  }
  return value->getAsString() ? value->getAsString()->str() : llvm::StringRef(report::serialise(*value)).trim().str();
}

}  // namespace weir::test
