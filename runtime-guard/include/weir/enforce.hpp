// The enforcement of `weir-guard run`, linked into a program that marks model text itself.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/result.hpp"
#include "weir/sandbox.hpp"  // Says where the interposer is installed.

namespace weir {

struct EnforceOptions {
  /// Where untrusted paths may lead, and the program may write. With none here or in weir.yaml, the working directory.
  std::vector<std::string> roots;
  /// Other places that the program may write.
  std::vector<std::string> write;
  /// Credentials that the program may read, and further paths that it may not.
  std::vector<std::string> read, hide;
  /// Origins that untrusted text may choose, such as "https://*.example.com".
  std::vector<std::string> origins;
  /// Empty for the nearest weir.yaml that the program cannot write.
  std::string config;
  /// A file to add JSON Lines to.
  std::string log;
  /// Refuse and confine nothing; only record.
  bool monitor = false;
  bool dangerously_without_landlock = false;
};

/// Starts enforcement for this process and its children. Call it once, before starting any thread.
Result<void> enforce(const EnforceOptions& options);

namespace enforcement {
struct Call;
}

/// One request from the model, from its arrival to its answer. What it marks stays untrusted afterwards. Thread-safe.
class ToolCall {
 public:
  /// Throws Refused unless enforce() has succeeded in this process.
  explicit ToolCall(std::string tool);
  ~ToolCall();
  ToolCall(const ToolCall&) = delete;
  ToolCall& operator=(const ToolCall&) = delete;

  void mark(std::string argument, std::string_view text);
  /// Why a sink was refused, in words to send back to the model.
  std::optional<std::string> refusal() const;

 private:
  std::shared_ptr<enforcement::Call> call_;
};

}  // namespace weir
