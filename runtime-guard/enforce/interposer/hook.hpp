// The interposer refuses nothing itself: it asks its session. It allocates nothing and takes no lock on the way, so
// that it works after vfork and in signal handlers, and it needs no C++ runtime, so that it loads quickly into every
// child.
#pragma once

#include <fcntl.h>

#include <cerrno>

#include "runtime-guard/enforce/wire.hpp"

#pragma GCC visibility push(hidden)
namespace weir::enforcement {

struct Link {
  std::atomic<bool> looked;
  /// Null outside a session.
  std::atomic<const Filter*> filter;
  /// Environment entries, as children need them.
  char session[160];
  char preload[sizeof "LD_PRELOAD=" + most_interposer_path_bytes];
  /// The environment that this program was started with, which was judged then.
  const char* inherited_first;
  const char* inherited_last;
};
extern constinit Link session_link;

/// Set on the session's own threads, when it lives in the guarded process.
extern constinit thread_local bool exempt [[gnu::tls_model("initial-exec")]];

/// Leaves `target` empty if they do not fit.
template <std::size_t Size>
void join(char (&target)[Size], const char* first, const char* second) {
  target[0] = '\0';
  if (std::strlen(first) + std::strlen(second) < Size) stpcpy(stpcpy(target, first), second);
}

/// Joins the session in that folder. `library` is what children preload.
void attach(const char* folder, const char* library);
void attach_from_environment();

/// Null until the session holds untrusted text.
inline const Filter* active_filter() {
  if (!session_link.looked.load(std::memory_order_acquire)) attach_from_environment();
  const Filter* filter = session_link.filter.load(std::memory_order_acquire);
  return filter && filter->any_text.load(std::memory_order_acquire) ? filter : nullptr;
}

struct Query {
  Sink sink;
  const char* function;
  const char* text;
  /// Stops early at a NUL.
  std::size_t most = SIZE_MAX;
  int folder = AT_FDCWD;
  bool follows = true;
  char* const* arguments = nullptr;
  char* const* environment = nullptr;
};

/// Sets errno to EACCES for a refusal, and otherwise leaves it alone. A session that does not answer refuses.
bool allows(const Query& query);

inline bool allows_path(Sink sink, const char* function, const char* path, int folder = AT_FDCWD, bool follows = true) {
  const Filter* filter = active_filter();
  return !filter || !path || !filter->may_touch(path) ||
         allows({.sink = sink, .function = function, .text = path, .folder = folder, .follows = follows});
}

/// The definition that `caller` would have got without the interposer. It is stored in `cache` if all callers share it.
void* find_next(std::atomic<void*>& cache, const char* name, void* caller);

template <class Function>
Function next(std::atomic<void*>& cache, const char* name, void* caller = nullptr) {
  void* known = cache.load(std::memory_order_relaxed);
  return reinterpret_cast<Function>(known ? known : find_next(cache, name, caller));
}

}  // namespace weir::enforcement
#pragma GCC visibility pop

// NOLINTBEGIN(bugprone-macro-parentheses)

/// Starts the definition of `name` under another C++ name, so that it need not match any header's declaration.
#define WEIR_REPLACE(Return, name, parameters)                                        \
  extern "C" [[gnu::visibility("default")]] Return hook_##name parameters asm(#name); \
  [[maybe_unused]] static constinit std::atomic<void*> next_##name;                   \
  Return hook_##name parameters

#define WEIR_NEXT(name) next<decltype(&hook_##name)>(next_##name, #name, __builtin_return_address(0))

/// Calls the real function if `allowed`, which may use `function` for its name. Otherwise returns `failure`.
#define WEIR_HOOK(Return, name, parameters, arguments, allowed, failure) \
  WEIR_REPLACE(Return, name, parameters) {                               \
    constexpr const char* function = #name;                              \
    if (!(allowed)) return failure;                                      \
    return WEIR_NEXT(name) arguments;                                    \
  }

// NOLINTEND(bugprone-macro-parentheses)
