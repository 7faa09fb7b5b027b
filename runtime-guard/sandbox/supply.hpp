// Where unused sandboxes come from: one helper process, and the pool that it keeps full.
#pragma once

#include <deque>
#include <mutex>
#include <optional>

#include "runtime-guard/sandbox/helper_process.hpp"
#include "runtime-guard/sandbox/wire.hpp"

namespace weir::sandbox {

/// The caller's end of one sandbox. Closing it ends the sandbox.
struct Connection {
  Descriptor socket;
  /// The socket that the proxy serves, once the sandbox has offered it.
  Descriptor listener;
  bool ready = false;
  std::uint64_t number = 0;

  /// Reads one report. Throws for a failure, and when the sandbox has vanished.
  Report receive_report(Descriptor& carried);
  void wait_until_ready();
  /// Whether the sandbox has got far enough to say anything.
  bool has_reported() const;
};

/// Thread-safe. Starts the helper when first needed, and again if it has ended or this process has forked.
class Supply {
 public:
  Supply(Settings settings, std::size_t pool) : settings_(std::move(settings)), pool_size_(pool) {}

  const Settings& settings() const { return settings_; }

  Connection take();
  void refill();
  void wait_until_full();
  /// Has the helper pass an open file or folder to that sandbox, which also reports any failure.
  void share(const Connection& sandbox, const Descriptor& source);

 private:
  void ensure_helper();
  Connection place(Order::Kind when);

  const Settings settings_;
  const std::size_t pool_size_;
  std::mutex mutex_;
  std::optional<HelperProcess> helper_;  ///< Guarded by mutex_.
  std::deque<Connection> pool_;          ///< Guarded by mutex_.
  std::uint64_t ordered_ = 0;            ///< Guarded by mutex_.
};

}  // namespace weir::sandbox
