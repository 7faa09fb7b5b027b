// One task in one sandbox, as the caller sees it. Nothing here is scanned yet.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "runtime-guard/sandbox/supply.hpp"

namespace weir::sandbox {

struct Job {
  Request request;
  std::string_view input;
  int input_descriptor = -1;
  /// Open on the host.
  Descriptor folder;
  Descriptor program;
  /// For stdout and stderr together, and for each.
  std::uint64_t output_bytes = 0;
  std::uint64_t stream_bytes = UINT64_MAX;
  /// Null for no network.
  const ProxyRules* network = nullptr;
};

struct Remains {
  Report report;
  std::string out;
  std::string err;
  std::vector<std::string> refused_connections;
  /// /out, unless it is empty. It lasts as long as `connection`.
  Descriptor files;
  Connection connection;
};

Remains run_job(Supply& supply, Job job);

}  // namespace weir::sandbox
