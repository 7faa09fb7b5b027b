// Stand-ins for the headers that a build would write.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "analyzer/project/tree.hpp"

namespace weir::project {

/// What a build knows of its variables.
struct Variables {
  llvm::function_ref<std::optional<std::string>(llvm::StringRef)> value;
  llvm::function_ref<bool(llvm::StringRef)> is_on;
};

/// Fills in a template of CMake's or Meson's.
std::string configure(llvm::StringRef text, const Variables& variables);

/// What CMake's generate_export_header writes, for a macro such as `ACME_EXPORT`.
std::string export_header(llvm::StringRef macro);

/// Adds the header of each template (`config.h.in`) and Qt form that nothing has made yet.
void generate_leftovers(Tree& tree);

/// Whether this is the output of Qt's moc, which adds nothing that the checker needs.
bool is_moc_output(llvm::StringRef name);

}  // namespace weir::project
