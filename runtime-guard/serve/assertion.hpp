// Verifies the JWT that Pomerium puts in X-Pomerium-Jwt-Assertion.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>

#include "runtime-guard/serve/config.hpp"
#include "runtime-guard/serve/identity.hpp"
#include "runtime-guard/serve/signature.hpp"
#include "weir/url.hpp"

namespace weir::serve {

/// Thread-safe.
class Verifier {
 public:
  /// Throws ConfigError for a file without keys. A URL that does not answer yet is tried again later.
  explicit Verifier(const PomeriumConfig& config);

  /// The refusal's rule says which check failed.
  Result<Identity> verify(std::string_view token);

  bool has_keys();

 private:
  using Clock = std::chrono::steady_clock;
  struct Keys {
    std::vector<std::pair<std::string, PublicKey>> by_id;
    Clock::time_point loaded;
  };

  Result<Keys> load() const;
  /// Loads them again first if they are old, or lack the id.
  std::shared_ptr<const Keys> keys_for(const std::string& id);
  std::shared_ptr<const Keys> usable_keys();

  const PomeriumConfig& config_;
  std::optional<Url> url_;
  std::mutex loading_;
  Clock::time_point next_attempt_;  ///< Guarded by loading_.
  std::mutex mutex_;
  std::shared_ptr<const Keys> keys_ = std::make_shared<Keys>();  ///< Guarded by mutex_.
};

}  // namespace weir::serve
