// Finds the session, and the functions that the hooks stand in front of.
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "runtime-guard/enforce/interposer/hook.hpp"

namespace weir::enforcement {

constinit Link session_link{};
constinit thread_local bool exempt;

namespace {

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
    const char*& last = session_link.inherited_last;
    for (char** entry = environment; *entry; ++entry) last = std::max<const char*>(last, *entry);
    session_link.inherited_first = *environment;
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
