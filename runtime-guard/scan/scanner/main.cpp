// weir-scanner: parses untrusted files for the output scan. It is meant to run inside a sandbox; see wire.hpp.
#include <sys/time.h>

#include <clocale>
#include <cstdio>
#include <memory>

#include "runtime-guard/scan/scanner/formats.hpp"
#include "runtime-guard/scan/wire.hpp"

namespace weir::scan {
namespace {

bool receive(void* into, std::size_t size) { return std::fread(into, 1, size, stdin) == size; }

bool send(std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
}

/// The signal ends the program. It counts CPU time, so that a busy machine changes no verdict.
void limit_cpu_time(const Inspection& inspection) {
  const itimerval limit{{}, {static_cast<time_t>(8 + (inspection.byte_limit() >> 23U)), 0}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

std::string judge(std::string_view name, std::string_view content, unsigned mode) {
  Inspection inspection(content.size());
  limit_cpu_time(inspection);
  try {
    inspect({inspection, comparable_name(name), content, mode});
  } catch (const Exploded&) {
    return inspection.findings();
  } catch (const std::exception& error) {
    inspection.flag("", Hazard::uninspectable, std::string("its parser failed: ") + error.what());
  }
  return inspection.findings();
}

int serve() {
  // libarchive converts members' names to the locale's encoding.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  if (!send(wire::greeting)) return 2;
  for (wire::FileHeader header{}; receive(&header, sizeof header);) {
    const std::size_t size = header.name_size + header.size;
    const auto buffer = std::make_unique_for_overwrite<char[]>(size);
    if (!receive(buffer.get(), size)) return 2;
    const std::string_view bytes(buffer.get(), size);
    const std::string findings = judge(bytes.substr(0, header.name_size), bytes.substr(header.name_size), header.mode);
    if (!send(findings + std::string(wire::verdict) + "\n")) return 2;
  }
  return 0;
}

}  // namespace
}  // namespace weir::scan

int main(int argc, char** /*argv*/) {
  if (argc == 1) return weir::scan::serve();
  std::fputs("weir-scanner is started by Weir, inside a sandbox. Use: weir-guard scan PATH...\n", stderr);
  return 2;
}
