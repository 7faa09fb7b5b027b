// One run of Clang on one file: quiet, without library bodies, and past missing headers.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

#include "analyzer/project/project.hpp"

namespace weir::frontend {

/// Holds the files that exist only in memory.
inline constexpr llvm::StringLiteral virtual_folder = "/.weir/";

inline constexpr const char* shared_header_source = "/.weir/shared.h";

struct CompilerInput {
  std::string file;
  std::vector<std::string> flags;
  /// Read in place of files on disk, besides the project's overlay.
  project::Buffers buffers;
  std::string precompiled_header;
};

/// Throws std::runtime_error when Clang's driver rejects the flags. The instance is never freed: its process ends.
clang::CompilerInstance& make_compiler(const project::Project& project, const CompilerInput& input,
                                       clang::DiagnosticConsumer& diagnostics);

/// The files that the run read from disk itself, and the paths at which each missing header might appear.
std::vector<std::string> files_consulted(clang::CompilerInstance& compiler, llvm::ArrayRef<std::string> missing);

}  // namespace weir::frontend
