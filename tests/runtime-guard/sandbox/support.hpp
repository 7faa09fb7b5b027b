#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <ostream>

#include "tests/support/scratch_dir.hpp"
#include "weir/descriptor.hpp"
#include "weir/sandbox.hpp"

namespace weir {

void PrintTo(SandboxOutcome outcome, std::ostream* stream);

namespace test {

using Words = std::vector<std::string>;
using testing::HasSubstr;
using testing::Not;

/// A test that holds in every tier.
class EveryTier : public testing::TestWithParam<SandboxTier> {
 protected:
  SandboxResult run(const SandboxTask& task) const { return Sandbox(policy).run(task).value(); }
  bool has_namespaces() const { return GetParam() != SandboxTier::weaker_without_namespaces; }

  SandboxPolicy policy{.tier = GetParam()};
};

std::string test_name(SandboxTier tier);

#define WEIR_IN_EVERY_TIER(suite)                                                                   \
  INSTANTIATE_TEST_SUITE_P(, suite,                                                                 \
                           testing::Values(SandboxTier::full, SandboxTier::weaker_without_landlock, \
                                           SandboxTier::weaker_without_namespaces),                 \
                           [](const auto& tier) { return test_name(tier.param); })

/// In the script, $IN is the input folder, whatever the tier.
Words bash(const std::string& script);
/// The code has os, sys, errno, socket and time, and `attempt(f)`, which prints "ok" or the name of the error.
Words python(const std::string& code);

/// Stdout, after checking that the task succeeded.
std::string output_of(const SandboxResult& result);

/// A program of the host, outside any sandbox.
class Process {
 public:
  /// `prepare` runs in the child first.
  explicit Process(Words words, std::string_view input = "", const std::function<void()>& prepare = {});
  pid_t pid() const { return pid_; }
  /// Fills `status`, `out` and `err`.
  SandboxResult finish();

 private:
  ScratchDir streams_;
  pid_t pid_;
};

/// `weir-guard` with these arguments.
Words guard(Words arguments);

/// Makes system calls fail for this process and its children, as a container or an older kernel would.
void refuse_calls(const std::vector<unsigned>& calls, int error);

/// A socket that listens on a loopback port, or on a path; a path that starts with '@' is abstract.
Descriptor listen_on_loopback(int& port);
Descriptor listen_on_path(const std::string& path);

}  // namespace test
}  // namespace weir
