#include "runtime-guard/scan/batch.hpp"

#include <unistd.h>

#include <cstring>

#include "runtime-guard/scan/ascii.hpp"
#include "runtime-guard/scan/finding.hpp"
#include "runtime-guard/scan/wire.hpp"

namespace weir::scan {
namespace {

constexpr std::size_t batch_bytes = 32U << 20U;
constexpr std::size_t batch_files = 8192;

bool read_exactly(int fd, char* into, std::size_t size) {
  while (size > 0) {
    const ssize_t count = read(fd, into, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    into += count;
    size -= count;
  }
  char beyond = 0;
  return read(fd, &beyond, 1) == 0;
}

}  // namespace

void Batch::hold(std::string_view path, Hazard hazard, std::string_view reason) {
  report_.findings.push_back(make_finding(path, "", hazard, reason));
}

bool Batch::object(std::string_view path, Hazard hazard, std::string_view reason) {
  if (allows(options_, hazard)) return false;
  hold(path, hazard, reason);
  return true;
}

void Batch::add(int fd, const struct stat& status, const std::string& path, std::string_view name) {
  const auto size = static_cast<std::uint64_t>(status.st_size);
  if (size > options_.max_file_bytes) {
    return hold(path, Hazard::uninspectable,
                "larger than the limit of " + std::to_string(options_.max_file_bytes) + " bytes");
  }
  if (size > options_.max_total_bytes - total_bytes_) {
    return hold(path, Hazard::uninspectable,
                "the files together pass the limit of " + std::to_string(options_.max_total_bytes) + " bytes");
  }
  total_bytes_ += size;
  if (input_.size() + size > batch_bytes || files_.size() == batch_files) flush();

  const wire::FileHeader header{size, static_cast<std::uint32_t>(name.size()), status.st_mode};
  const std::size_t header_at = input_.size();
  input_.append(reinterpret_cast<const char*>(&header), sizeof header).append(name);
  const std::size_t content_at = input_.size();
  input_.resize(content_at + size);
  if (!read_exactly(fd, input_.data() + content_at, size)) {
    input_.resize(header_at);
    return hold(path, Hazard::uninspectable, "it could not be read, or changed size while it was read");
  }
  files_.push_back({path, status.st_mode, header_at, content_at, size});
}

std::size_t Batch::read_verdicts(std::string_view reply, std::size_t first) {
  std::size_t next = first;
  bool flagged = false;
  for (std::size_t end = 0; next < files_.size() && (end = reply.find('\n')) != npos; reply.remove_prefix(end + 1)) {
    const File& file = files_[next];
    if (reply.substr(0, end) == wire::verdict) {
      const auto content = std::string_view(input_).substr(file.content_at, file.size);
      if (!flagged && (!on_pass_ || on_pass_(file.path, file.mode, content))) report_.passed.push_back(file.path);
      flagged = false;
      ++next;
      continue;
    }
    std::vector<std::string_view> fields;
    for_each_piece(reply.substr(0, end), '\t', [&](std::string_view field) { fields.push_back(field); });
    const auto hazard = hazard_named(fields[0]);
    if (!hazard || fields.size() != 3) break;
    if (allows(options_, *hazard)) continue;
    report_.findings.push_back(make_finding(file.path, fields[1], *hazard, fields[2]));
    flagged = true;
  }
  return next;
}

void Batch::flush() {
  for (std::size_t first = 0; first < files_.size();) {
    const std::string_view input = std::string_view(input_).substr(files_[first].header_at);
    const auto reply =
        run_({"weir-scanner", input, (2ULL << 30U) + 4 * input.size(), 256U << 20U, std::chrono::seconds(300)});
    if (!reply) throw ScanFailure("cannot start the scanner: " + reply.refusal().reason);
    if (!reply->starts_with(wire::greeting)) {
      throw ScanFailure("weir-scanner did not start in its sandbox: it lacks a library, or is of another version");
    }
    const std::size_t next = read_verdicts(std::string_view(*reply).substr(wire::greeting.size()), first);
    // A file that followed others may have failed through their fault, so it is blamed only when it ran first.
    if (next == first)
      hold(files_[first].path, Hazard::uninspectable, "its parser crashed, or ran out of time or memory");
    first = std::max(next, first + 1);
  }
  files_.clear();
  input_.clear();
}

ScanReport Batch::finish() {
  flush();
  auto& findings = report_.findings;
  const auto key = [](const ScanFinding& f) { return std::tie(f.path, f.member, f.hazard, f.reason); };
  std::sort(findings.begin(), findings.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
  // A file that was tried twice reported twice.
  const auto same = [&](const auto& a, const auto& b) { return key(a) == key(b); };
  findings.erase(std::unique(findings.begin(), findings.end(), same), findings.end());
  return std::move(report_);
}

}  // namespace weir::scan
