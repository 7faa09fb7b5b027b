// Runs a Command in a Sandbox. A command that writes works on a copy of its root in /out, and what it changed goes
// back through the root's own rules and the scan.
#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/runner.hpp"
#include "runtime-guard/scan/finding.hpp"

namespace weir {
namespace {

using sandbox::must;

constexpr const char* copy_then_run =
    R"(command -p cp -RP --preserve=mode,timestamps "${WEIR_IN-/in}"/. . && exec "$@")";
constexpr int deepest = 64;

Descriptor open_entry(int folder, const std::string& name, int flags) {
  return Descriptor(openat(folder, name.c_str(), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
}

bool same_content(const Descriptor& first, const Descriptor& second) {
  std::array<std::array<char, 16 << 10>, 2> blocks;
  while (true) {
    const ssize_t count = read(first.get(), blocks[0].data(), blocks[0].size());
    if (count < 0 || count != read(second.get(), blocks[1].data(), blocks[1].size())) return false;
    if (count == 0) return true;
    if (std::memcmp(blocks[0].data(), blocks[1].data(), count) != 0) return false;
  }
}

/// Removes from the copy all that must not go back, and leaves the rest for the scan.
class Changes {
 public:
  explicit Changes(const Root& root) : root_(root) { clock_gettime(CLOCK_REALTIME, &start_); }

  const std::string& notes() const { return notes_; }
  void note(std::string_view path, const std::string& text) {
    notes_ += "weir: " + scan::printable(path) + ": " + text + "\n";
  }

  /// `original` is negative for a folder that the command made.
  void sift(int copy, int original, const std::string& prefix, int depth) {
    if (depth > deepest)
      sandbox::refuse_task("root", "has folders nested more than 64 deep, so nothing was written back");
    for (const std::string& name : sandbox::list_folder(original, ".")) {
      if (!open_entry(copy, name, O_PATH)) note(prefix + name, "not removed: a sandbox only adds and changes files");
    }
    for (const std::string& name : sandbox::list_folder(copy, "."))
      sift_entry(copy, original, name, prefix + name, depth);
  }

 private:
  void sift_entry(int copy, int original, const std::string& name, const std::string& path, int depth) {
    struct stat now{};
    struct stat before{};
    must(fstatat(copy, name.c_str(), &now, AT_SYMLINK_NOFOLLOW), "read the command's files");
    const bool existed = fstatat(original, name.c_str(), &before, AT_SYMLINK_NOFOLLOW) == 0 &&
                         (before.st_mode & S_IFMT) == (now.st_mode & S_IFMT);
    bool drop = false;
    if (S_ISDIR(now.st_mode)) {
      const Descriptor folder = open_entry(copy, name, O_PATH);
      sift(folder.get(), existed ? open_entry(original, name, O_PATH).get() : -1, path + "/", depth + 1);
      drop = sandbox::list_folder(folder.get(), ".").empty() && (existed || refuses(path));
    } else if (existed && is_unchanged(copy, original, name, now.st_mode)) {
      drop = true;
    } else if (existed &&
               std::tie(before.st_ctim.tv_sec, before.st_ctim.tv_nsec) > std::tie(start_.tv_sec, start_.tv_nsec)) {
      note(path, "held back: something else changed it while the command ran");
      drop = true;
    } else {
      drop = refuses(path);
    }
    if (drop) must(unlinkat(copy, name.c_str(), S_ISDIR(now.st_mode) ? AT_REMOVEDIR : 0), "sift the command's files");
  }

  static bool is_unchanged(int copy, int original, const std::string& name, mode_t mode) {
    if (S_ISLNK(mode)) return sandbox::link_target(copy, name) == sandbox::link_target(original, name);
    return !S_ISREG(mode) || same_content(open_entry(copy, name, O_RDONLY), open_entry(original, name, O_RDONLY));
  }

  bool refuses(const std::string& path) {
    const Result<std::string> allowed = root_.locate(path, Root::Access::write);
    if (!allowed) note(path, "held back: " + allowed.refusal().reason);
    return !allowed;
  }

  const Root& root_;
  timespec start_{};
  std::string notes_;
};

Output::Ending ending_for(SandboxOutcome outcome) {
  switch (outcome) {
    case SandboxOutcome::exited:
      return Output::Ending::exited;
    case SandboxOutcome::signalled:
    case SandboxOutcome::violation:
      return Output::Ending::signalled;
    case SandboxOutcome::wall_time_limit:
    case SandboxOutcome::cpu_limit:
      return Output::Ending::time_limit;
    case SandboxOutcome::output_limit:
      return Output::Ending::output_limit;
    default:
      throw Refused(
          {"", std::string(name_of(outcome)), "the program did not start in its sandbox, or broke this limit"});
  }
}

Output run_invocation(sandbox::Runner& runner, const Invocation& invocation) {
  const bool writes = invocation.root && invocation.writes;
  sandbox::Job job{.request = {.arguments = invocation.arguments,
                               .environment = invocation.environment,
                               .wall_time = std::min(invocation.timeout, runner.limits().wall_time),
                               .start_in_input = invocation.root && !writes},
                   .input = invocation.input,
                   .output_bytes = runner.limits().output_bytes,
                   .stream_bytes = invocation.max_output_bytes};
  if (invocation.root)
    job.folder.reset(must(fcntl(invocation.root->descriptor(), F_DUPFD_CLOEXEC, 3), "share the root"));

  std::optional<Changes> changes;
  sandbox::Runner::Exporter write_back;
  if (writes) {
    const Root& root = *invocation.root;
    job.request.arguments.insert(job.request.arguments.begin(), {"/bin/sh", "-c", copy_then_run, "sh"});
    changes.emplace(root);
    write_back = [&](int files, SandboxResult& result) {
      // The copy itself may be what was cut short.
      if (result.outcome != SandboxOutcome::exited) return;
      changes->sift(files, root.descriptor(), "", 0);
      ScanOptions options = runner.scan_options();
      options.max_file_bytes = std::min(options.max_file_bytes, root.options().max_file_bytes);
      options.max_total_bytes = std::min(options.max_total_bytes, root.options().max_written_bytes);
      runner.export_to(files, root.directory(), options, result);
    };
  }

  SandboxResult result = runner.run(std::move(job), write_back);
  Output output{ending_for(result.outcome), result.status, std::move(result.out), std::move(result.err)};
  if (changes) output.err += changes->notes();
  for (const ScanFinding& finding : result.held_back) output.err += "weir: held back " + to_string(finding) + "\n";
  for (const std::string& refusal : result.refused_connections)
    output.err += "weir: the proxy refused " + refusal + "\n";
  return output;
}

}  // namespace

Sandbox::operator Isolation() const {
  return Isolation([runner = runner_](const Invocation& invocation) {
    return sandbox::as_result([&] { return run_invocation(*runner, invocation); });
  });
}

}  // namespace weir
