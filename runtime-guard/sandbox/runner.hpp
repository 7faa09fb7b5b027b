// What a Sandbox and its copies share. Every task passes through run(), and so through the scan.
#pragma once

#include <functional>
#include <map>

#include "runtime-guard/sandbox/session.hpp"
#include "weir/sandbox.hpp"

namespace weir::sandbox {

class Runner {
 public:
  /// Moves what may leave from the open /out, and records that in the result.
  using Exporter = std::function<void(int files, SandboxResult& result)>;

  explicit Runner(const SandboxPolicy& policy);

  Supply& supply() { return supply_; }
  const SandboxLimits& limits() const { return supply_.settings().limits; }
  const ScanOptions& scan_options() const { return scan_options_; }

  /// Without an exporter, /out is discarded. Throws Failure or Refused.
  SandboxResult run(Job job, const Exporter& exporter);
  void export_to(int files, const std::filesystem::path& folder, const ScanOptions& options, SandboxResult& result);
  Result<std::string> run_scanner(const ScannerJob& job);

 private:
  Supply& scanner_supply(std::uint64_t memory_bytes);

  Supply supply_;
  const ScanOptions scan_options_;
  const ProxyRules network_;
  std::mutex mutex_;
  std::map<std::uint64_t, Supply> scanners_;  ///< By memory limit. Guarded by mutex_.
};

[[noreturn]] void refuse_task(const char* argument, const std::string& reason);
/// None for an empty path.
Descriptor open_if_named(const char* argument, const std::filesystem::path& path, int flags);

template <class Work>
auto as_result(Work work) -> Result<decltype(work())> {
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return {};
    } else {
      return work();
    }
  } catch (const Refused& refused) {
    return refused.refusal();
  } catch (const Failure& failure) {
    return Refusal{"", "no-sandbox", failure.what()};
  }
}

}  // namespace weir::sandbox
