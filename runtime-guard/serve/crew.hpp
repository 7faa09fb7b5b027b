// The workers, and the queue for them. Calls run in processes of their own so that a call of any kind can be ended at
// once, so that a crash loses one call, and so that no process that starts a sandbox has ever held a token.
#pragma once

#include <chrono>
#include <list>
#include <mutex>
#include <vector>

#include "runtime-guard/serve/channel.hpp"
#include "runtime-guard/serve/config.hpp"

namespace weir::serve {

/// What ends a call early.
struct Interruptions {
  /// Readable when the call is cancelled. Negative for none.
  int cancelled = -1;
  /// The client's socket, whose closing cancels the call. Negative for none.
  int client = -1;
  /// For running, once the wait in the queue is over. Zero for none.
  std::chrono::milliseconds deadline{};
};

/// Thread-safe.
class Crew {
 public:
  /// Starts the first worker. Throws ConfigError with its verdict on the tools.
  explicit Crew(const Config& config);
  ~Crew();

  /// A JSON list with `listing`, `groups` and `deadline` for each tool.
  const std::string& catalogue() const { return catalogue_; }

  /// Waits its turn, and gives a worker's answer. The outcome "cancelled" has no body.
  Message call(std::size_t tool, std::string_view arguments, const Interruptions& interruptions);

  /// Ends every call, now and from now on.
  void stop() const { stopped_.set(); }

 private:
  /// A right to run one call. It has no worker until one is needed.
  using Seat = Descriptor;
  struct Waiter {
    Event turn;
    std::optional<Seat> seat;
  };
  enum class Wake : std::uint8_t { ready, cancelled, stopped, late };

  Message run(Seat& seat, std::size_t tool, std::string_view arguments, const Interruptions& interruptions);
  void give_back(Seat seat);
  Seat start_worker(bool first) const;
  Wake wait(int descriptor, const Interruptions& interruptions, std::chrono::milliseconds limit) const;
  static Message interrupted(Wake why);

  const Config& config_;
  std::string catalogue_;
  Event stopped_;
  std::mutex mutex_;
  std::vector<Seat> free_;      ///< The last is the most recently used, so the warmest. Guarded by mutex_.
  std::list<Waiter*> waiting_;  ///< Guarded by mutex_, as is each one's seat.
};

}  // namespace weir::serve
