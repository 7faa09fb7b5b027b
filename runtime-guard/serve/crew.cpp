#include "runtime-guard/serve/crew.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>

#include <array>
#include <csignal>

#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/serve/log.hpp"
#include "runtime-guard/serve/worker.hpp"

namespace weir::serve {
namespace {

constexpr std::chrono::milliseconds no_limit{};

/// Returns when the worker has exited, so that its seat is really free. Workers are reaped by the kernel.
void dismiss(Descriptor& worker) {
  if (!worker) return;
  shutdown(worker.get(), SHUT_WR);
  while (receive_message(worker.get())) {
  }
  worker.reset();
}

}  // namespace

Crew::Crew(const Config& config) : config_(config), free_(config.limits.concurrency) {
  free_.back() = start_worker(true);
  std::optional<Message> verdict = receive_message(free_.back().get());
  if (!verdict) throw sandbox::Failure("a worker ended while it read the tools");
  if (verdict->head != "ready") throw rules::ConfigError(verdict->body);
  catalogue_ = std::move(verdict->body);
}

Crew::~Crew() {
  for (Seat& seat : free_) dismiss(seat);
}

Crew::Seat Crew::start_worker(bool first) const {
  std::array<int, 2> ends{};
  sandbox::must(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "make a socket for a worker");
  Seat seat(ends[0]);
  Descriptor far_end(ends[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, far_end.get(), worker_socket);
  posix_spawn_file_actions_addclosefrom_np(&actions, worker_socket + 1);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  // It inherits the block on SIGTERM and SIGINT, so a signal to the whole group still lets calls drain.
  sigset_t children;
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &children);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  std::string name = "weir-guard-serve";
  std::string option = "--worker";
  const std::array<char*, 3> arguments{name.data(), option.data(), nullptr};
  const int error = posix_spawn(nullptr, "/proc/self/exe", &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  errno = error;
  if (error != 0) throw sandbox::Failure(sandbox::cannot("start a worker"));

  far_end.reset();
  send_message(seat.get(), (first ? "first " : " ") + config_.file, config_.text);
  return seat;
}

Crew::Wake Crew::wait(int descriptor, const Interruptions& interruptions, std::chrono::milliseconds limit) const {
  std::array<pollfd, 4> waits{{{interruptions.cancelled, POLLIN, 0},
                               {interruptions.client, POLLRDHUP, 0},
                               {stopped_.descriptor(), POLLIN, 0},
                               {descriptor, POLLIN, 0}}};
  const int timeout = limit == no_limit ? -1 : static_cast<int>(std::min<std::int64_t>(limit.count(), INT32_MAX));
  sandbox::must(TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), timeout)), "wait for a worker");
  if (waits[0].revents || waits[1].revents) return Wake::cancelled;
  if (waits[2].revents) return Wake::stopped;
  return waits[3].revents ? Wake::ready : Wake::late;
}

Message Crew::interrupted(Wake why) {
  if (why == Wake::cancelled) return {"cancelled"};
  if (why == Wake::late) return refusal_message({"", "time-limit", "the tool ran out of time"});
  return refusal_message({"", "stopped", "the service stopped before this call had finished"});
}

Message Crew::run(Seat& seat, std::size_t tool, std::string_view arguments, const Interruptions& interruptions) {
  // A worker that died while idle has not taken the call, so a new one can.
  if (!seat || !send_message(seat.get(), std::to_string(tool), arguments)) {
    seat = start_worker(false);
    if (const Wake why = wait(seat.get(), interruptions, no_limit); why != Wake::ready) {
      dismiss(seat);
      return interrupted(why);
    }
    const Message verdict = receive_message(seat.get()).value_or(Message{"error", "a worker ended as it started"});
    if (verdict.head != "ready") throw sandbox::Failure(verdict.body);
    send_message(seat.get(), std::to_string(tool), arguments);
  }
  if (const Wake why = wait(seat.get(), interruptions, interruptions.deadline); why != Wake::ready) {
    dismiss(seat);
    return interrupted(why);
  }
  std::optional<Message> answer = receive_message(seat.get());
  if (!answer) throw sandbox::Failure("a worker ended in the middle of a call");
  return std::move(*answer);
}

void Crew::give_back(Seat seat) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.empty()) {
    free_.insert(seat ? free_.end() : free_.begin(), std::move(seat));
    return;
  }
  waiting_.front()->seat = std::move(seat);
  waiting_.front()->turn.set();
  waiting_.pop_front();
}

Message Crew::call(std::size_t tool, std::string_view arguments, const Interruptions& interruptions) {
  Seat seat;
  std::unique_lock lock(mutex_);
  if (!free_.empty()) {
    seat = std::move(free_.back());
    free_.pop_back();
    lock.unlock();
  } else {
    Waiter waiter;
    waiting_.push_back(&waiter);
    lock.unlock();
    const Wake why = wait(waiter.turn.descriptor(), interruptions, no_limit);
    lock.lock();
    if (!waiter.seat) waiting_.remove(&waiter);
    lock.unlock();
    if (why != Wake::ready) {
      if (waiter.seat) give_back(std::move(*waiter.seat));
      return interrupted(why);
    }
    seat = std::move(*waiter.seat);
  }

  Message answer;
  try {
    answer = run(seat, tool, arguments, interruptions);
  } catch (const std::exception& error) {
    // The cause may name paths of the host, so it goes only to the log.
    log_event("worker-failed", {{"reason", error.what()}});
    answer = refusal_message({"", "internal", "the service could not finish this call; its log says why"});
    seat.reset();
  }
  give_back(std::move(seat));
  return answer;
}

}  // namespace weir::serve
