#include "runtime-guard/sandbox/helper/usage.hpp"

#include <fcntl.h>
#include <linux/kcmp.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <set>

#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/sandbox/files.hpp"

namespace weir::sandbox {
namespace {

constexpr std::uint64_t kib = 1024;
/// A socket's default buffer, rounded up.
constexpr std::uint64_t socket_bytes = 256 * kib;

/// /proc/PID/stat, indexed as proc_pid_stat(5) numbers its fields.
struct Stat {
  enum Field : std::uint8_t { parent = 4, user = 14, system, children_user, children_system, threads = 20, size = 23 };

  explicit Stat(std::string_view text) {
    // The name before it may hold anything, parentheses included.
    std::size_t at = text.rfind(") ");
    if (at == std::string_view::npos) return;
    state = text[at += 2];
    for (int field = parent; field <= size && (at = text.find(' ', at)) != std::string_view::npos; ++field) {
      std::from_chars(text.data() + ++at, text.data() + text.size(), fields[field]);
    }
  }

  char state = 0;
  std::array<std::uint64_t, size + 1> fields{};
};

std::uint64_t sum(const std::vector<std::uint64_t>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
}

}  // namespace

Usage::Usage(pid_t group) : group_(group), proc_(must(open("/proc", O_PATH | O_CLOEXEC), "open /proc")) {}

void Usage::sample() {
  processes_.clear();
  threads_ = ticks_now_ = 0;
  std::map<pid_t, std::uint64_t> ticks_by_process;
  for (const std::string& name : list_folder(proc_.get(), ".")) {
    const auto pid = static_cast<pid_t>(number_after(name, ""));
    if (pid <= 1 || (group_ != 0 && getpgid(pid) != group_)) continue;
    const Stat stat(read_text(proc_.get(), name + "/stat"));
    if (stat.state == 0) continue;
    threads_ += stat.fields[Stat::threads];

    const std::uint64_t own = ticks_by_process[pid] = stat.fields[Stat::user] + stat.fields[Stat::system];
    ticks_now_ += own + stat.fields[Stat::children_user] + stat.fields[Stat::children_system];
    ticks_seen_ += own - std::min(own, ticks_by_process_[pid]);

    Process process{pid, static_cast<pid_t>(stat.fields[Stat::parent]), name, stat.state == 'R'};
    if (stat.fields[Stat::size] == 0 && stat.fields[Stat::threads] > 1) {
      const std::vector<std::string> threads = list_folder(proc_.get(), name + "/task");
      if (threads.size() > 1) process.folder.append("/task/").append(threads[1]);
    }
    processes_.push_back(std::move(process));
  }
  ticks_by_process_ = std::move(ticks_by_process);
}

std::chrono::microseconds Usage::cpu_time() const {
  const std::chrono::microseconds tick(1'000'000 / sysconf(_SC_CLK_TCK));
  // The kernel forgets the time of a child whose parent ignores SIGCHLD. What was seen of it still counts.
  return std::max<std::chrono::microseconds>(reaped_cpu_time() + tick * ticks_now_, tick * ticks_seen_);
}

bool Usage::memory_exceeds(std::uint64_t bytes) {
  std::uint64_t resident = 0;
  std::uint64_t kernel = socket_memory();
  for (const Process& process : processes_) {
    const std::string status = read_text(proc_.get(), process.folder + "/status");
    resident += (number_after(status, "\nRssAnon:") + number_after(status, "\nVmSwap:")) * kib;
    kernel += number_after(status, "\nVmPTE:") * kib;
    // Past the user's allowance a pipe holds two pages, and takes two descriptors.
    kernel += (std::max<std::uint64_t>(number_after(status, "\nFDSize:"), 256) - 256) * 4 * kib;
  }
  const auto exceeds = [&] { return resident + kernel + sum(mappings_) > bytes; };
  if (exceeds() || mappings_.size() > 4096) forget_unmapped();
  // Shares shift when a process ends during the count, so a second count must agree.
  for (int count = 0; count < 2 && exceeds(); ++count) resident = proportional_memory();
  const bool over = exceeds();
  // These count from the next check, by when they are either visible or gone.
  mappings_.insert(mappings_.end(), new_mappings_.begin(), new_mappings_.end());
  new_mappings_.clear();
  return over;
}

/// Counts once the pages that forked processes still share.
std::uint64_t Usage::proportional_memory() const {
  std::uint64_t total = 0;
  for (const Process& process : processes_) {
    const std::string totals = read_text(proc_.get(), process.folder + "/smaps_rollup");
    if (totals.empty()) {
      const std::string status = read_text(proc_.get(), process.folder + "/status");
      total += number_after(status, "\nRssAnon:") + number_after(status, "\nVmSwap:");
    } else if (process.folder.find('/') != std::string::npos ||
               syscall(SYS_kcmp, process.pid, process.parent, KCMP_VM, 0, 0) != 0) {
      // Between vfork and exec a child shows all of its parent's memory. If it has left by now, so has that figure.
      const std::uint64_t share = number_after(totals, "\nPss_Anon:") + number_after(totals, "\nSwapPss:");
      const std::string status = read_text(proc_.get(), process.folder + "/status");
      total += std::min(share, number_after(status, "\nRssAnon:") + number_after(status, "\nVmSwap:"));
    }
  }
  return total * kib;
}

std::uint64_t Usage::socket_memory() const {
  // Without a network namespace this would count the host's sockets.
  if (group_ != 0) return 0;
  const std::string counts = read_text(proc_.get(), "net/sockstat");
  return number_after(counts, "sockets: used") * socket_bytes;
}

/// A mapping's memory lives while any part of it is mapped. Which ones those are is unknown, so the largest stay.
void Usage::forget_unmapped() {
  if (mappings_.empty()) return;
  std::set<std::uint64_t> objects;
  for (const Process& process : processes_) {
    const std::string maps = read_text(proc_.get(), process.folder + "/maps");
    if (maps.empty() && Stat(read_text(proc_.get(), process.folder + "/stat")).fields[Stat::size] != 0) return;
    for (const char* name : {" /dev/zero (deleted)\n", " [anon_shmem:"}) {
      for (std::size_t at = 0; (at = maps.find(name, at + 1)) != std::string::npos;) {
        const std::size_t inode = maps.rfind(' ', maps.find_last_not_of(' ', at));
        objects.insert(number_after(std::string_view(maps).substr(inode), ""));
      }
    }
  }
  std::ranges::sort(mappings_, std::greater());
  mappings_.resize(std::min(mappings_.size(), objects.size()));
}

void Usage::slow_down_crowd() const {
  static const long processors = sysconf(_SC_NPROCESSORS_ONLN);
  if (std::ranges::count(processes_, true, &Process::running) <= std::max(8L, processors)) return;
  for (const Process& process : processes_) setpriority(PRIO_PROCESS, process.pid, 10);
}

std::chrono::microseconds reaped_cpu_time() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

}  // namespace weir::sandbox
