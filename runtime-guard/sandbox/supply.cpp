#include "runtime-guard/sandbox/supply.hpp"

#include <poll.h>
#include <sys/stat.h>

namespace weir::sandbox {

Report Connection::receive_report(Descriptor& carried) {
  std::vector<Descriptor> fds;
  const std::optional<Report> report = receive<Report>(socket.get(), fds);
  if (!report) throw Failure("the program weir-sandbox was killed, or belongs to another version of Weir");
  if (report->kind == Report::failed) throw Failure(report->error);
  if (report->kind == Report::ready) ready = true;
  if (!fds.empty()) (report->kind == Report::listening ? listener : carried) = std::move(fds[0]);
  return *report;
}

void Connection::wait_until_ready() {
  for (Descriptor none; !ready;) receive_report(none);
}

bool Connection::has_reported() const {
  pollfd report{socket.get(), POLLIN, 0};
  return ready || poll(&report, 1, 0) > 0;
}

void Supply::ensure_helper() {
  if (helper_ && helper_->is_usable()) return;
  pool_.clear();
  helper_.emplace("weir-sandbox");
  send(helper_->socket(), settings_);
}

Connection Supply::place(Order::Kind when) {
  auto [outer, inner] = socket_pair();
  // If the helper has just ended, the connection says so.
  send(helper_->socket(), Order{when, ++ordered_}, {inner.get()});
  return {.socket = std::move(outer), .number = ordered_};
}

Connection Supply::take() {
  const std::scoped_lock lock(mutex_);
  ensure_helper();
  if (pool_.empty()) return place(Order::make_now);
  Connection oldest = std::move(pool_.front());
  pool_.pop_front();
  return oldest;
}

void Supply::refill() {
  if (pool_size_ == 0) return;
  const std::scoped_lock lock(mutex_);
  ensure_helper();
  const bool has_spare = !pool_.empty() && pool_.front().has_reported();
  while (pool_.size() < pool_size_) pool_.push_back(place(has_spare ? Order::make_soon : Order::make_now));
}

void Supply::wait_until_full() {
  if (pool_size_ == 0) return take().wait_until_ready();
  refill();
  const std::scoped_lock lock(mutex_);
  try {
    for (Connection& connection : pool_) connection.wait_until_ready();
  } catch (const Failure&) {
    pool_.clear();
    throw;
  }
}

void Supply::share(const Connection& sandbox, const Descriptor& source) {
  struct stat status{};
  const bool is_roots_program = fstat(source.get(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == 0 &&
                                (status.st_mode & (S_IWGRP | S_IWOTH | S_IXOTH)) == S_IXOTH;
  const std::scoped_lock lock(mutex_);
  // A helper that has ended took the sandbox with it.
  if (helper_) send(helper_->socket(), Order{Order::share, sandbox.number, is_roots_program}, {source.get()});
}

}  // namespace weir::sandbox
