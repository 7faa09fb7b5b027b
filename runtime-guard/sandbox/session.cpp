#include "runtime-guard/sandbox/session.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <array>

#include "runtime-guard/sandbox/proxy.hpp"

namespace weir::sandbox {
namespace {

constexpr std::size_t chunk_bytes = 64 << 10;

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    must(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
    reader.reset(ends[0]);
    writer.reset(ends[1]);
    // Root's task is another user, and must be able to open /dev/stdout. The pipe has no name for anyone else to find.
    fchmod(ends[0], 0666);
  }

  Descriptor reader;
  Descriptor writer;
};

class Session {
 public:
  Session(Connection connection, const Job& job) : job_(job), pending_(job.input), source_(job.input_descriptor) {
    remains_.connection = std::move(connection);
  }

  Remains run() {
    std::optional<Proxy> proxy;
    if (job_.network) {
      remains_.connection.wait_until_ready();
      proxy.emplace(*job_.network, remains_.connection.listener);
    }
    send_request();
    while (!step()) {
    }
    // Every writer is gone, but a child that this process has just forked may hold a copy, so the end is not awaited.
    while (collect(out_, remains_.out)) {
    }
    while (collect(err_, remains_.err)) {
    }
    if (proxy) remains_.refused_connections = proxy->refusals();
    if (over_limit_) remains_.report.outcome = SandboxOutcome::output_limit;
    return std::move(remains_);
  }

 private:
  int socket() const { return remains_.connection.socket.get(); }

  void send_request() {
    if (pending_.empty() && source_ < 0) in_.writer.reset();
    // A sandbox that failed has left its reason on the socket.
    send(socket(), job_.request, {in_.reader.get(), out_.writer.get(), err_.writer.get()});
    // The other ends stay open here too. So no write raises SIGPIPE, and the task's exit wakes this thread only once.
    for (const Descriptor* end : {&in_.writer, &out_.reader, &err_.reader}) {
      if (*end) must(fcntl(end->get(), F_SETFL, O_NONBLOCK), "set up a pipe");
    }
  }

  /// Returns true when the task has finished.
  bool step() {
    std::array<pollfd, 5> waits{{{socket(), POLLIN, 0},
                                 {out_.reader.get(), POLLIN, 0},
                                 {err_.reader.get(), POLLIN, 0},
                                 {pending_.empty() ? -1 : in_.writer.get(), POLLOUT, 0},
                                 {pending_.empty() ? source_ : -1, POLLIN, 0}}};
    must(TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), -1)), "wait for the task");
    if (waits[1].revents) collect(out_, remains_.out);
    if (waits[2].revents) collect(err_, remains_.err);
    if (waits[3].revents) {
      pending_.remove_prefix(std::max<ssize_t>(write(in_.writer.get(), pending_.data(), pending_.size()), 0));
    }
    if (waits[4].revents) read_source();
    if (pending_.empty() && source_ < 0) in_.writer.reset();
    if (!waits[0].revents) return false;
    remains_.report = remains_.connection.receive_report(remains_.files);
    return remains_.report.kind == Report::finished;
  }

  void read_source() {
    chunk_.resize(chunk_bytes);
    const ssize_t count = read(source_, chunk_.data(), chunk_.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return;
    // A closed stdin is an empty one, and so is the write-only one that nohup leaves.
    if (count == 0 || (count < 0 && errno == EBADF)) {
      source_ = -1;
    } else {
      pending_ = std::string_view(chunk_).substr(0, must(count, "read the task's input"));
    }
  }

  /// Returns whether there was anything to read.
  bool collect(const Pipe& pipe, std::string& text) {
    std::array<char, 16 << 10> buffer;
    const ssize_t count = TEMP_FAILURE_RETRY(read(pipe.reader.get(), buffer.data(), buffer.size()));
    if (count <= 0) return false;
    const std::uint64_t room =
        std::min(job_.output_bytes - remains_.out.size() - remains_.err.size(), job_.stream_bytes - text.size());
    text.append(buffer.data(), std::min<std::uint64_t>(count, room));
    if (static_cast<std::uint64_t>(count) > room && !std::exchange(over_limit_, true)) shutdown(socket(), SHUT_WR);
    return true;
  }

  const Job& job_;
  Pipe in_;
  Pipe out_;
  Pipe err_;
  std::string_view pending_;
  int source_;
  std::string chunk_;
  bool over_limit_ = false;
  Remains remains_;
};

}  // namespace

Remains run_job(Supply& supply, Job job) {
  Connection connection = supply.take();
  job.request.has_input = static_cast<bool>(job.folder);
  job.request.has_program = static_cast<bool>(job.program);
  if (job.folder) supply.share(connection, job.folder);
  if (job.program) supply.share(connection, job.program);
  Remains remains = Session(std::move(connection), job).run();
  try {
    supply.refill();
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): this task is done, and the next will meet the cause.
  }
  return remains;
}

}  // namespace weir::sandbox
