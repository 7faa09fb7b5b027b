// One message a line. Each tool call waits in a thread of its own, so that reading goes on and can cancel it.
#include <poll.h>

#include <array>
#include <condition_variable>
#include <thread>

#include "runtime-guard/mappers/writing.hpp"
#include "runtime-guard/messages/lines.hpp"
#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/serve/log.hpp"
#include "runtime-guard/serve/transports.hpp"

namespace weir::serve {
namespace {

using Clock = std::chrono::steady_clock;

class StdioServer {
 public:
  StdioServer(const Limits& limits, Protocol& protocol)
      : limits_(limits),
        protocol_(protocol),
        lines_(
            limits.request_bytes, [this](std::string_view line) { accept(line); },
            [this](const Outline& request) { send(protocol_.too_large(request)); }) {}

  /// Returns false at the end of the input.
  bool read_some() {
    std::array<char, 64 << 10> block;
    const ssize_t count = ::read(STDIN_FILENO, block.data(), block.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return true;
    count > 0 ? lines_.add({block.data(), static_cast<std::size_t>(count)}) : lines_.end_line();
    return count > 0;
  }

  /// Returns whether every call has been answered.
  bool wait_until_idle(std::chrono::milliseconds limit) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, limit, [&] { return calls_.empty() && busy_ == 0; });
  }

  /// Ends the threads. Only once idle.
  void close() {
    std::unique_lock lock(mutex_);
    closing_ = true;
    lock.unlock();
    arrived_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

 private:
  void accept(std::string_view line) {
    if (is_blank_line(line)) return;
    Reply reply = protocol_.accept(line, nullptr);
    if (!reply.later) return send(std::move(reply));
    std::unique_lock lock(mutex_);
    calls_.push_back(std::move(reply.later));
    const bool needs_thread = busy_ + calls_.size() > threads_.size();
    lock.unlock();
    if (needs_thread) threads_.emplace_back([this] { answer_calls(); });
    arrived_.notify_one();
    // A client that sends without reading would otherwise make threads without end.
    lock.lock();
    changed_.wait(lock, [&] { return busy_ + calls_.size() <= 2 * (limits_.concurrency + limits_.queue); });
  }

  void answer_calls() {
    std::unique_lock lock(mutex_);
    while (true) {
      arrived_.wait(lock, [&] { return closing_ || !calls_.empty(); });
      if (calls_.empty()) return;
      std::function<Reply()> call = std::move(calls_.front());
      calls_.pop_front();
      ++busy_;
      lock.unlock();
      send(std::exchange(call, nullptr)());
      lock.lock();
      --busy_;
      changed_.notify_all();
    }
  }

  void send(Reply reply) {
    if (reply.body.empty()) return;
    const std::scoped_lock lock(writing_);
    write_all(STDOUT_FILENO, reply.body += '\n');
  }

  const Limits& limits_;
  Protocol& protocol_;
  Lines lines_;
  std::vector<std::thread> threads_;
  std::mutex writing_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::condition_variable changed_;
  std::list<std::function<Reply()>> calls_;  ///< Guarded by mutex_, as are the next two.
  std::size_t busy_ = 0;
  bool closing_ = false;
};

}  // namespace

void serve_stdio(const Config& config, Protocol& protocol, const Crew& crew, int signals) {
  StdioServer server(config.limits, protocol);
  // With no events asked for, stdout reports only that its reader is gone.
  std::array<pollfd, 3> waits{{{STDOUT_FILENO, 0, 0}, {signals, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}};
  do {
    sandbox::must(TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), -1)), "wait for a request");
  } while (!waits[0].revents && !waits[1].revents && server.read_some());

  if (waits[1].revents) log_event("draining");
  const Clock::time_point end = Clock::now() + config.limits.drain;
  while (poll(waits.data(), 1, 0) == 0 && Clock::now() < end &&
         !server.wait_until_idle(std::chrono::milliseconds(20))) {
  }
  crew.stop();
  // Only a client that has stopped reading holds a thread this long.
  if (!server.wait_until_idle(last_answers_time)) _exit(0);
  server.close();
}

}  // namespace weir::serve
