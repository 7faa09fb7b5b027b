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

  /// Without an exporter, /out is discarded. Throws Failure or Refused.
  SandboxResult run(Job job, const Exporter& exporter);

 private:
  Supply supply_;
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
