// The messages between the sandbox's library and its helpers, and the scanner's verdicts. Input: one message.
#include <sys/mman.h>

#include "runtime-guard/sandbox/wire.hpp"
#include "runtime-guard/scan/batch.hpp"
#include "runtime-guard/scan/wire.hpp"
#include "tests/fuzz/target.hpp"

namespace weir::test {
namespace {

template <class Message>
void check_round_trip(std::string_view bytes) {
  Message message;
  try {
    message.fields(sandbox::Decoder{bytes});
  } catch (const sandbox::Failure&) {
    return;
  }
  sandbox::Encoder encoder;
  message.fields(encoder);
  require(bytes.starts_with(encoder.bytes), "a message encodes as it was sent");
}

/// The scanner reads hostile files, so its reply may be anything.
void check_verdicts(std::string_view reply) {
  const ScannerRunner scanner = [&](const ScannerJob&) { return std::string(scan::wire::greeting).append(reply); };
  const ScanOptions options;
  scan::Batch batch(scanner, options, {});
  const Descriptor empty(memfd_create("empty", MFD_CLOEXEC));
  for (const char* name : {"a", "b"}) batch.add(empty.get(), {}, name, name);
  const ScanReport report = batch.finish();
  require(report.passed.empty() || reply.find("done\n") != std::string_view::npos, "a file passes only on a verdict");
  require(report.passed.size() == 2 || !report.findings.empty(), "a file that is held back has a finding");
}

}  // namespace

void fuzz(std::string_view input) {
  check_round_trip<sandbox::Settings>(input);
  check_round_trip<sandbox::Order>(input);
  check_round_trip<sandbox::Request>(input);
  check_round_trip<sandbox::Report>(input);
  check_round_trip<sandbox::ProxyRules>(input);
  check_round_trip<sandbox::ProxyRefusals>(input);
  check_verdicts(input);
}

}  // namespace weir::test
