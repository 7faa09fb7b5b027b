#include "analyzer/frontend/workers.hpp"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/raw_ostream.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

namespace weir::frontend {
namespace {

constexpr int failed_status = 3;

void check(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

void lower_limit(int resource, rlim_t soft) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(soft, limit.rlim_cur);
  setrlimit(resource, &limit);
}

/// What the process holds already, which counts against RLIMIT_DATA.
std::uint64_t data_bytes() {
  std::ifstream sizes("/proc/self/statm");
  std::uint64_t pages = 0;
  for (int field = 0; field < 6; ++field) sizes >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

/// Clang's memory only grows, and it is read at random, so it gets one large heap of huge pages.
void reserve_heap() {
  constexpr std::size_t reserved = 256 << 20, largest_block = 32 << 20, page = 4096;
  mallopt(M_TOP_PAD, reserved);
  mallopt(M_MMAP_THRESHOLD, largest_block);
  mallopt(M_TRIM_THRESHOLD, -1);
  char* const start = static_cast<char*>(sbrk(0));
  void* volatile block = std::malloc(largest_block / 2);
  if (char* const end = static_cast<char*>(sbrk(0)); end > start + page)
    madvise(start + (-reinterpret_cast<std::uintptr_t>(start) % page), end - start - page, MADV_HUGEPAGE);
  std::free(block);
}

}  // namespace

void Workers::run() {
  std::vector<char> buffer(1U << 16U);
  while (!waiting_.empty() || !running_.empty()) {
    for (; !waiting_.empty() && running_.size() < std::max(count_, 1U); waiting_.pop_front())
      start(std::move(waiting_.front()));

    std::vector<pollfd> pipes;
    pipes.reserve(running_.size());
    for (const Running& each : running_) pipes.push_back({each.pipe, POLLIN});
    check(llvm::sys::RetryAfterSignal(-1, poll, pipes.data(), pipes.size(), -1) >= 0, "poll");
    for (std::size_t i = pipes.size(); i-- > 0;) {
      if (!pipes[i].revents) continue;
      const ssize_t length = llvm::sys::RetryAfterSignal(-1, read, pipes[i].fd, buffer.data(), buffer.size());
      if (length > 0) {
        running_[i].output.append(buffer.data(), length);
        continue;
      }
      Running done = std::move(running_[i]);
      running_.erase(running_.begin() + i);
      finish(std::move(done));
    }
  }
}

void Workers::start(Job job) {
  int ends[2];
  check(pipe2(ends, O_CLOEXEC) == 0, "pipe");
  const pid_t process = fork();
  check(process >= 0, "fork");
  if (process == 0) serve(job, ends[1]);
  close(ends[1]);
  running_.push_back({process, ends[0], {}, std::move(job)});
}

void Workers::serve(const Job& job, int pipe) const {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  lower_limit(RLIMIT_CPU, cpu_seconds_);
  lower_limit(RLIMIT_DATA, data_bytes() + memory_bytes_);
  lower_limit(RLIMIT_CORE, 0);
  // A pragma in the scanned code can make Clang print.
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  reserve_heap();

  llvm::raw_fd_ostream out(pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  try {
    out << job.work();
    _exit(out.has_error());
  } catch (const std::exception& error) {
    out << error.what();
    _exit(failed_status);
  }
}

void Workers::finish(Running running) const {
  close(running.pipe);
  int status = 0;
  check(llvm::sys::RetryAfterSignal(-1, waitpid, running.process, &status, 0) >= 0, "waitpid");
  Outcome outcome{status == 0, std::move(running.output)};
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) {
    outcome.text = "parsing took more than " + std::to_string(cpu_seconds_) + " seconds";
    outcome.out_of_time = true;
  } else if (WIFSIGNALED(status)) {
    outcome.text = std::string("Clang crashed or ran out of memory (") + strsignal(WTERMSIG(status)) + ")";
  } else if (status != 0 && WEXITSTATUS(status) != failed_status) {
    outcome.text = "Clang stopped with status " + std::to_string(WEXITSTATUS(status));
  }
  running.job.then(std::move(outcome));
}

}  // namespace weir::frontend
