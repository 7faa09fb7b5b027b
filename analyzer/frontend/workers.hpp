// Runs jobs in forked processes, a few at a time, each under limits on CPU time and memory.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

namespace weir::frontend {

class Workers {
 public:
  struct Outcome {
    bool succeeded = false;
    /// What the job returned, or why it failed.
    std::string text;
    bool out_of_time = false;
  };

  struct Job {
    /// Runs in the child.
    std::function<std::string()> work;
    /// Runs in the parent, and may add jobs.
    std::function<void(Outcome)> then;
  };

  Workers(unsigned count, unsigned cpu_seconds, std::uint64_t memory_bytes)
      : count_(count), cpu_seconds_(cpu_seconds), memory_bytes_(memory_bytes) {}

  void add(Job job) { waiting_.push_back(std::move(job)); }
  void run();

 private:
  struct Running {
    pid_t process = 0;
    int pipe = -1;
    std::string output;
    Job job;
  };

  void start(Job job);
  [[noreturn]] void serve(const Job& job, int pipe) const;
  void finish(Running running) const;

  unsigned count_, cpu_seconds_;
  std::uint64_t memory_bytes_;
  std::deque<Job> waiting_;
  std::vector<Running> running_;
};

}  // namespace weir::frontend
