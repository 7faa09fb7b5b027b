// The way to the session. Each question has a connection of its own, because programs close descriptors at will.
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "runtime-guard/enforce/interposer/hook.hpp"

namespace weir::enforcement {

constinit Link session_link{};
constinit thread_local bool exempt;

namespace {

/// The strings that this program was started with, which were judged then.
const char* inherited_first;
const char* inherited_last;

template <std::size_t Size>
void join(char (&target)[Size], const char* first, const char* second) {
  target[0] = '\0';
  if (std::strlen(first) + std::strlen(second) < Size) stpcpy(stpcpy(target, first), second);
}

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

  bool answer() {
    flush();
    char byte = 0;
    return sound_ && TEMP_FAILURE_RETRY(syscall(SYS_read, socket_, &byte, 1)) == 1 && byte == 1;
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
      if (*entry < inherited_first || *entry > inherited_last) visit(*entry, std::strlen(*entry));
    }
  };
  each_text([&](const char*, std::size_t size) { header.bytes += size + 1; });
  Connection connection;
  connection.add(&header, sizeof header);
  each_text([&](const char* text, std::size_t size) {
    connection.add(text, size);
    connection.add("", 1);
  });
  return connection.answer();
}

/// Looks in one loaded object and in what it depends on.
void* find_from(const char* object, const char* name) {
  static constinit std::atomic<void*> real_dlopen;
  void* handle = next<decltype(&dlopen)>(real_dlopen, "dlopen")(object, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  void* found = handle ? dlsym(handle, name) : nullptr;
  return found == dlsym(RTLD_DEFAULT, name) ? nullptr : found;
}

[[gnu::constructor]] void start(int, char** arguments, char** environment) {
  // The kernel lays these strings out in order, above the array.
  if (arguments && environment && *environment > reinterpret_cast<char*>(environment)) {
    for (char** entry = environment; *entry; ++entry) inherited_last = std::max<const char*>(inherited_last, *entry);
    inherited_first = *environment;
  }
  if (!session_link.looked) attach_from_environment();
}

}  // namespace

void attach(const char* folder, const char* library) {
  join(session_link.session, "WEIR_GUARD_SESSION=", folder);
  join(session_link.preload, "LD_PRELOAD=", library);
  char path[sizeof session_link.session];
  join(path, folder, filter_file);
  const int file = static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC));
  void* mapped = mmap(nullptr, sizeof(Filter), PROT_READ, MAP_SHARED, file, 0);
  syscall(SYS_close, file);
  if (mapped == MAP_FAILED) {
    // With this in its place, every call asks.
    mapped = mmap(nullptr, sizeof(Filter), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) abort();
    auto& stand_in = *static_cast<Filter*>(mapped);
    stand_in.any_text = stand_in.any_percent = true;
    for (auto& word : stand_in.recent_names) word = UINT64_MAX;
  }
  session_link.filter = static_cast<const Filter*>(mapped);
}

void attach_from_environment() {
  const int error = errno;
  const char* folder = getenv(session_variable);
  const char* preloaded = getenv("LD_PRELOAD");
  if (folder && preloaded) {
    // The interposer is always first in the list.
    char library[most_interposer_path_bytes + 1];
    *stpncpy(library, preloaded, std::min(std::strcspn(preloaded, ": "), most_interposer_path_bytes)) = '\0';
    attach(folder, library);
  }
  session_link.looked = true;
  errno = error;
}

bool allows(const Query& query) {
  const Filter* filter = active_filter();
  if (!filter || !query.text || exempt) return true;
  const int error = errno;
  const bool allowed = reads_beneath_root(*filter, query) || ask(query) || filter->monitor;
  errno = allowed ? error : EACCES;
  return allowed;
}

void* find_next(std::atomic<void*>& cache, const char* name, void* caller) {
  // A plug-in's libraries are outside the global scope, and two plug-ins may each bring their own copy.
  struct Recent {
    void* caller;
    const char* name;
    void* found;
  };
  static constinit thread_local Recent recents [[gnu::tls_model("initial-exec")]][4]{};
  for (const Recent& recent : recents) {
    if (recent.caller == caller && recent.name == name) return recent.found;
  }
  if (void* found = dlsym(RTLD_NEXT, name)) return cache = found;
  Dl_info object{};
  void* found = dladdr(caller, &object) != 0 ? find_from(object.dli_fname, name) : nullptr;
  // After a tail call, the caller is someone else.
  for (const link_map* map = _r_debug.r_map; map && !found; map = map->l_next) found = find_from(map->l_name, name);
  if (!found) abort();
  dlerror();
  std::copy_backward(recents, recents + 3, recents + 4);
  recents[0] = {caller, name, found};
  return found;
}

}  // namespace weir::enforcement
