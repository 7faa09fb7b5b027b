// Lowers a project's units to IR, each in a process of its own, so that a crash in Clang costs one file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analyzer/ir/cache.hpp"
#include "analyzer/ir/ir.hpp"
#include "analyzer/project/project.hpp"

namespace weir::frontend {

struct Options {
  unsigned jobs = 1;
  /// Parse the library headers that several units include only once.
  bool share_headers = true;
  /// Lower only the units of this shard, counted from 0.
  unsigned shard = 0, shard_count = 1;
  /// What one unit may use.
  unsigned cpu_seconds = 60;
  std::uint64_t memory_bytes = 6ULL << 30U;
  /// If given, a unit that failed in an earlier run of this session is not tried again until it changes.
  std::string session;
  std::function<void(std::size_t done, std::size_t total, const std::string& file)> on_progress;
};

struct Lowered {
  /// In the project's order. A function that several units share is in the first of them only.
  std::vector<ir::Unit> units;
  std::vector<project::Skipped> skipped;
  std::size_t from_cache = 0;
};

/// Forks, so no other thread may be running.
Lowered lower_project(const project::Project& project, const ir::Cache& cache, const Options& options);

}  // namespace weir::frontend
