// Library headers are most of a parse. Those that several units include are precompiled once, without their bodies.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyzer/frontend/dependencies.hpp"
#include "analyzer/project/project.hpp"

namespace weir::frontend {

struct HeaderPlan {
  bool is_cxx = true;
  std::vector<std::string> flags, include_flags;
  std::vector<project::LibraryInclude> headers;
  /// Indexes into the project's units.
  std::vector<std::size_t> units;
};

/// One plan for each set of units that have equal flags and headers in common.
std::vector<HeaderPlan> plan_shared_headers(const project::Project& project);

/// What a precompiled header holds, so that a unit can tell whether it sees more than it included.
struct HeaderIndex {
  struct File {
    std::uint64_t device = 0, inode = 0;
    std::vector<std::uint32_t> includes;
  };

  std::string path;
  /// The text that was precompiled. Clang wants to find it again.
  std::string source;
  std::uint64_t checksum = 0;
  std::vector<File> files;
  /// Sorted hashes of every identifier that the preprocessor met, and of the words that an `#if` left out.
  std::vector<std::uint32_t> identifiers, inactive_words;
  std::vector<Dependency> dependencies;
};

void fields(auto& io, HeaderIndex::File& file) { io(file.device, file.inode, file.includes); }
void fields(auto& io, HeaderIndex& index) {
  io(index.source, index.checksum, index.files, index.identifiers, index.inactive_words, index.dependencies);
}

}  // namespace weir::frontend
