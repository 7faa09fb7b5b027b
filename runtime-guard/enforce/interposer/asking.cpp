// Puts a question to the session. No descriptor is kept between questions, because programs close them at will.
#include <sys/mman.h>
#include <sys/un.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <ctime>

#include "runtime-guard/enforce/interposer/hook.hpp"

namespace weir::enforcement {
namespace {

constinit std::atomic<Mailbox*> mailbox;

class Connection {
 public:
  Connection() : socket_(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_un address{.sun_family = AF_UNIX};
    join(address.sun_path, session_link.session + sizeof session_variable, socket_file);
    sound_ = TEMP_FAILURE_RETRY(syscall(SYS_connect, socket_, &address, sizeof address)) == 0;
  }
  ~Connection() { syscall(SYS_close, socket_); }

  void add(const void* bytes, std::size_t size) {
    if (used_ + size > sizeof buffer_) flush();
    if (size > sizeof buffer_) return send(static_cast<const char*>(bytes), size);
    std::memcpy(buffer_ + used_, bytes, size);
    used_ += size;
  }

  bool is_sound() const { return sound_; }

  bool answer() {
    flush();
    Verdict verdict;
    verdict.attach(-1);
    if (!sound_ || TEMP_FAILURE_RETRY(syscall(SYS_recvmsg, socket_, &verdict.message, MSG_CMSG_CLOEXEC)) != 1)
      return false;
    if (const int file = verdict.attached(); file >= 0) {
      void* mapped = mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
      if (mapped != MAP_FAILED) mailbox = static_cast<Mailbox*>(mapped);
      syscall(SYS_close, file);
    }
    return verdict.allowed == 1;
  }

 private:
  void flush() {
    send(buffer_, used_);
    used_ = 0;
  }

  void send(const char* bytes, std::size_t size) {
    while (sound_ && size > 0) {
      const long sent = TEMP_FAILURE_RETRY(syscall(SYS_sendto, socket_, bytes, size, MSG_NOSIGNAL, nullptr, 0));
      sound_ = sent > 0;
      bytes += sent;
      size -= sent;
    }
  }

  int socket_;
  bool sound_;
  std::size_t used_ = 0;
  char buffer_[2048];
};

std::int64_t microseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000 + now.tv_nsec / 1000;
}

/// One slot of the mailbox, if there is one and it has room.
class Letter {
 public:
  explicit Letter(std::size_t size) : box_(mailbox) {
    if (!box_ || size > sizeof slot_->question) return;
    for (std::uint32_t taken = box_->taken; !slot_ && taken != UINT32_MAX;) {
      const int index = std::countr_one(taken);
      bit_ = 1U << static_cast<unsigned>(index);
      if (box_->taken.compare_exchange_weak(taken, taken | bit_)) slot_ = &box_->slots[index];
    }
  }
  ~Letter() {
    if (slot_) box_->taken &= ~bit_;
  }

  explicit operator bool() const { return slot_ != nullptr; }

  void add(const void* bytes, std::size_t size) {
    // Another thread may lengthen a text after it was measured.
    size = std::min(size, sizeof slot_->question - used_);
    // Not memcpy(): a program's thread sanitizer would see that, but not the atomics that order it.
    std::copy_n(static_cast<const char*>(bytes), size, static_cast<volatile char*>(slot_->question + used_));
    used_ += size;
  }

  bool answer() {
    std::atomic<std::uint32_t>& answer = slot_->answer;
    answer = Mailbox::awaited;
    box_->asked |= bit_;
    if (!box_->attentive) Mailbox::wake(box_->asked);
    for (const std::int64_t end = microseconds() + 50;
         answer == Mailbox::awaited && box_->attentive && microseconds() < end;) {
    }
    std::uint32_t awaited = Mailbox::awaited;
    answer.compare_exchange_strong(awaited, Mailbox::slept_on);
    // Only the socket shows that the session has gone. A timer's signals must not put that off for ever.
    for (const timespec patience{.tv_nsec = 100'000'000}; answer == Mailbox::slept_on;) {
      if (Mailbox::sleep_while(answer, Mailbox::slept_on, &patience) < 0 && errno != EAGAIN &&
          !Connection().is_sound()) {
        mailbox = nullptr;
        return false;
      }
    }
    return answer == Mailbox::allowed;
  }

 private:
  Mailbox* box_;
  Mailbox::Slot* slot_ = nullptr;
  std::uint32_t bit_ = 0;
  std::size_t used_ = 0;
};

/// Leaves it empty when there is no name.
void name_descriptor(int file, char (&name)[PATH_MAX]) {
  if (file == AT_FDCWD) {
    if (syscall(SYS_getcwd, name, sizeof name) < 0) name[0] = '\0';
    return;
  }
  char link[32] = "/proc/self/fd/";
  char* digits = link + std::strlen(link);
  char* end = digits;
  for (unsigned rest = file; end == digits || rest > 0; rest /= 10) *end++ = static_cast<char>('0' + rest % 10);
  std::reverse(digits, end);
  name[std::max(0L, syscall(SYS_readlinkat, AT_FDCWD, link, name, sizeof name - 1))] = '\0';
}

/// The session allows every read that lands beneath a root, and the kernel says where one lands far sooner.
[[gnu::noinline]] bool reads_beneath_root(const Filter& filter, const Query& query) {
  if (query.sink != Sink::read) return false;
  // Closing an O_PATH descriptor releases none of the program's locks on the file.
  const long file =
      syscall(SYS_openat, query.folder, query.text, O_PATH | O_CLOEXEC | (query.follows ? 0 : O_NOFOLLOW));
  if (file < 0) return false;
  char path[PATH_MAX];
  name_descriptor(static_cast<int>(file), path);
  syscall(SYS_close, file);
  return filter.is_beneath_root(path);
}

[[gnu::noinline]] bool ask(const Query& query) {
  char folder[PATH_MAX];
  folder[0] = '\0';
  if (query.sink >= Sink::read && query.sink <= Sink::library && query.text[0] != '/')
    name_descriptor(query.folder, folder);
  QuestionHeader header{};
  header.sink = query.sink;
  header.from_descriptor = query.folder != AT_FDCWD;
  header.follows = query.follows;
  while (query.arguments && query.arguments[header.arguments]) ++header.arguments;
  const auto each_text = [&](auto visit) {
    for (const char* text : std::initializer_list<const char*>{program_invocation_short_name, query.function, folder}) {
      visit(text, std::strlen(text));
    }
    visit(query.text, query.most == SIZE_MAX ? std::strlen(query.text) : strnlen(query.text, query.most));
    for (char* const* word = query.arguments; word && *word; ++word) visit(*word, std::strlen(*word));
    for (char* const* entry = query.environment; entry && *entry; ++entry) {
      if (*entry < session_link.inherited_first || *entry > session_link.inherited_last)
        visit(*entry, std::strlen(*entry));
    }
  };
  each_text([&](const char*, std::size_t size) { header.bytes += size + 1; });
  const auto ask_by = [&](auto&& way) {
    way.add(&header, sizeof header);
    each_text([&](const char* text, std::size_t size) {
      way.add(text, size);
      way.add("", 1);
    });
    return way.answer();
  };
  if (Letter letter(sizeof header + header.bytes); letter) return ask_by(letter);
  // Most processes ask once, before they become another program.
  static constinit std::atomic<std::uint64_t> connections;
  header.wants_mailbox = ++connections == 2;
  return ask_by(Connection());
}

}  // namespace

bool allows(const Query& query) {
  const Filter* filter = active_filter();
  if (!filter || !query.text || exempt) return true;
  const int error = errno;
  const bool allowed = reads_beneath_root(*filter, query) || ask(query) || filter->monitor;
  errno = allowed ? error : EACCES;
  return allowed;
}

}  // namespace weir::enforcement
