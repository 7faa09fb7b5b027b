#include "analyzer/flow/allocators.hpp"

#include <llvm/ADT/STLExtras.h>

namespace weir::flow {

Allocation allocation_by(const ir::Function& function) {
  const ir::Type& result = function.variables[ir::result_variable].type;
  const auto is_raw = [](const ir::Type& type) { return type.is(ir::Type::opaque) && type.is(ir::Type::writable); };
  if (!is_raw(result) && result.shape != ir::Shape::none) return Allocation::none;
  bool takes_size = false, takes_block = false;
  for (std::uint32_t index = 0; index < function.parameter_count; ++index) {
    const ir::Type& type = function.parameter(index).type;
    // It may copy text into what it makes.
    if (type.shape == ir::Shape::c_string || (type.is(ir::Type::opaque) && !is_raw(type))) return Allocation::none;
    takes_size |= type.shape == ir::Shape::number;
    takes_block |= is_raw(type);
  }
  const llvm::StringRef name = ir::last_part(ir::text_of(function.name));
  if (!is_raw(result)) {
    const bool frees = name.ends_with_insensitive("free") || name.contains_insensitive("dealloc");
    return frees && takes_block ? Allocation::frees : Allocation::none;
  }
  if (!takes_size || !name.contains_insensitive("alloc")) return Allocation::none;
  return name.contains_insensitive("realloc") ? Allocation::resizes : Allocation::makes;
}

}  // namespace weir::flow
