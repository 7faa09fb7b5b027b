// The two signature algorithms that Pomerium signs with, on OpenSSL.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct evp_pkey_ctx_st;

namespace weir::serve {

/// Either alphabet, with or without padding.
std::optional<std::string> decode_base64(std::string_view text);

/// Thread-safe, and cheap to copy. Numbers are big-endian bytes.
class PublicKey {
 public:
  static std::optional<PublicKey> p256(const std::string& x, const std::string& y);
  /// Nothing below 2048 bits.
  static std::optional<PublicKey> rsa(const std::string& modulus, const std::string& exponent);

  /// "ES256" or "RS256". The key decides it, never the token.
  std::string_view algorithm() const { return algorithm_; }
  bool signed_this(std::string_view text, const std::string& signature) const;

 private:
  PublicKey(evp_pkey_ctx_st* ready, std::string_view algorithm);

  /// Copied for each check, which spares OpenSSL 3 its search for the algorithm.
  std::shared_ptr<evp_pkey_ctx_st> ready_;
  std::string_view algorithm_;
};

}  // namespace weir::serve
