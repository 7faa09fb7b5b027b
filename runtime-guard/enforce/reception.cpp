#include "runtime-guard/enforce/reception.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <bit>
#include <csignal>

#include "runtime-guard/sandbox/failure.hpp"

namespace weir::enforcement {
namespace {

using sandbox::must;

/// More than SQLite's limit on a statement.
constexpr std::uint64_t most_question_bytes = 1ULL << 30U;

/// A connection whose question has not all arrived. A stopped process must not hold up the others.
struct Asker {
  Descriptor socket;
  std::string received;

  enum class State : std::uint8_t { waiting, complete, gone };
  State receive(QuestionHeader& header) {
    for (char bytes[16384];;) {
      const ssize_t size = recv(socket.get(), bytes, sizeof bytes, MSG_DONTWAIT);
      if (size <= 0) return size < 0 && (errno == EAGAIN || errno == EINTR) ? State::waiting : State::gone;
      if (received.append(bytes, size).size() < sizeof header) continue;
      std::memcpy(&header, received.data(), sizeof header);
      if (header.bytes > most_question_bytes) return State::gone;
      if (received.size() - sizeof header >= header.bytes) return State::complete;
    }
  }
};

/// Waking a thread costs more than deciding. So while questions come in quick succession, as from a loop over files or
/// statements, neither side sleeps between them.
class Vigil {
 public:
  explicit Vigil(Mailbox& mailbox) : mailbox_(mailbox) {}

  void wait() {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point soon = Clock::now() + std::chrono::microseconds(100);
    if (awake_) {
      while (mailbox_.asked == 0 && Clock::now() < soon) {
      }
      if (mailbox_.asked != 0) return void(++streak_);
      // Without a processor to spare, staying awake only keeps the asker from running.
      streak_needed_ = streak_ < least_streak ? std::min(2 * streak_needed_, 1024) : least_streak;
      mailbox_.attentive = awake_ = false;
    }
    Mailbox::sleep_while(mailbox_.asked, 0, nullptr);
    streak_ = Clock::now() < soon ? streak_ + 1 : 0;
    if (streak_ < streak_needed_) return;
    streak_ = 0;
    mailbox_.attentive = awake_ = true;
  }

 private:
  static constexpr int least_streak = 4;

  Mailbox& mailbox_;
  bool awake_ = false;
  std::int64_t streak_ = 0;
  int streak_needed_ = least_streak;
};

}  // namespace

Reception::Reception(const std::string& socket_path, std::function<bool(Question)> allows, void (*on_thread)())
    : allows_(std::move(allows)),
      listener_(must(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "make a socket")) {
  sockaddr_un address{.sun_family = AF_UNIX};
  socket_path.copy(address.sun_path, sizeof address.sun_path - 1);
  must(bind(listener_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), "bind the guard's socket");
  must(listen(listener_.get(), SOMAXCONN), "listen on the guard's socket");
  make_mailbox();

  // The host's signals are for its own threads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const auto start = [=, this](void (Reception::*serve)()) {
    if (on_thread) on_thread();
    (this->*serve)();
  };
  socket_thread_ = std::thread(start, &Reception::serve_socket);
  mailbox_thread_ = std::thread(start, &Reception::serve_mailbox);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

Reception::~Reception() {
  closing_ = true;
  shutdown(listener_.get(), SHUT_RDWR);
  mailbox_->asked = UINT32_MAX;
  Mailbox::wake(mailbox_->asked);
  socket_thread_.join();
  mailbox_thread_.join();
  munmap(mailbox_, sizeof(Mailbox));
}

/// It has no name by which untrusted text could lead to it, and no asker can shrink it beneath the session.
void Reception::make_mailbox() {
  mailbox_file_.reset(must(memfd_create("weir-mailbox", MFD_CLOEXEC | MFD_ALLOW_SEALING), "make the guard's mailbox"));
  const int file = mailbox_file_.get();
  must(ftruncate(file, sizeof(Mailbox)), "size the guard's mailbox");
  must(fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL), "seal the guard's mailbox");
  void* mapped = mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  must(mapped == MAP_FAILED ? -1 : 0, "map the guard's mailbox");
  mailbox_ = static_cast<Mailbox*>(mapped);
}

void Reception::serve_socket() {
  std::vector<Asker> askers;
  std::vector<pollfd> waits;
  for (;;) {
    waits.assign(1, {listener_.get(), POLLIN, 0});
    for (const Asker& asker : askers) waits.push_back({asker.socket.get(), POLLIN, 0});
    poll(waits.data(), waits.size(), -1);
    if ((waits[0].revents & (POLLHUP | POLLNVAL)) != 0) return;
    if (Descriptor socket(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)); socket) {
      askers.push_back({std::move(socket)});
    }
    std::erase_if(askers, [&](Asker& asker) {
      QuestionHeader header{};
      const Asker::State state = asker.receive(header);
      if (state == Asker::State::complete) {
        Verdict verdict;
        verdict.allowed = answer(header, std::string_view(asker.received).substr(sizeof header)) ? 1 : 0;
        if (header.wants_mailbox) verdict.attach(mailbox_file_.get());
        // Too many descriptors in flight must not turn into a refusal.
        if (sendmsg(asker.socket.get(), &verdict.message, MSG_NOSIGNAL | MSG_DONTWAIT) < 0) {
          send(asker.socket.get(), &verdict.allowed, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
        }
      }
      return state != Asker::State::waiting;
    });
  }
}

void Reception::serve_mailbox() {
  std::string texts;
  for (Vigil vigil(*mailbox_); !closing_;) {
    vigil.wait();
    for (std::uint32_t asked = mailbox_->asked.exchange(0); asked != 0 && !closing_; asked &= asked - 1) {
      Mailbox::Slot& slot = mailbox_->slots[std::countr_zero(asked)];
      // Copied first, since every asker can write here.
      QuestionHeader header{};
      std::memcpy(&header, slot.question, sizeof header);
      const bool fits = header.bytes <= sizeof slot.question - sizeof header;
      const bool allowed = fits && answer(header, texts.assign(slot.question + sizeof header, header.bytes));
      if (slot.answer.exchange(allowed ? Mailbox::allowed : Mailbox::refused) == Mailbox::slept_on) {
        Mailbox::wake(slot.answer);
      }
    }
  }
}

bool Reception::answer(const QuestionHeader& header, std::string_view texts) const {
  if (header.sink > Sink::connection) return false;
  const auto take = [&] {
    const std::string_view text = texts.substr(0, texts.find('\0'));
    texts.remove_prefix(std::min(texts.size(), text.size() + 1));
    return text;
  };
  Question question{.sink = header.sink, .from_descriptor = header.from_descriptor, .follows = header.follows};
  for (std::string_view* field : {&question.asker, &question.function, &question.folder, &question.text})
    *field = take();
  while (!texts.empty()) {
    (question.arguments.size() < header.arguments ? question.arguments : question.environment).push_back(take());
  }
  return allows_(std::move(question));
}

}  // namespace weir::enforcement
