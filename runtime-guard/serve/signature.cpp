#include "runtime-guard/serve/signature.hpp"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>

#include <algorithm>
#include <array>

namespace weir::serve {
namespace {

constexpr std::size_t p256_bytes = 32;

template <class T>
std::unique_ptr<T, void (*)(T*)> own(T* pointer, void (*release)(T*)) {
  return {pointer, release};
}

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

BIGNUM* number(std::string_view bytes) { return BN_bin2bn(bytes_of(bytes), static_cast<int>(bytes.size()), nullptr); }

const EVP_MD* sha256() {
  static const EVP_MD* const fetched = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  return fetched;
}

/// A context that is ready to verify. Null for values that make no sound key.
EVP_PKEY_CTX* build_key(const char* type, OSSL_PARAM_BLD* builder) {
  const auto parameters = own(OSSL_PARAM_BLD_to_param(builder), OSSL_PARAM_free);
  const auto context = own(EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* key = nullptr;
  if (!parameters || !context || EVP_PKEY_fromdata_init(context.get()) != 1 ||
      EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get()) != 1) {
    return nullptr;
  }
  const auto owned = own(key, EVP_PKEY_free);
  auto ready = own(EVP_PKEY_CTX_new_from_pkey(nullptr, key, nullptr), EVP_PKEY_CTX_free);
  const bool sound = ready && EVP_PKEY_public_check(ready.get()) == 1 && EVP_PKEY_verify_init(ready.get()) == 1 &&
                     EVP_PKEY_CTX_set_signature_md(ready.get(), sha256()) == 1;
  return sound ? ready.release() : nullptr;
}

/// JWS writes the two numbers side by side, and OpenSSL wants DER.
std::string to_der(std::string_view signature) {
  const auto pair = own(ECDSA_SIG_new(), ECDSA_SIG_free);
  if (!pair || signature.size() != 2 * p256_bytes ||
      ECDSA_SIG_set0(pair.get(), number(signature.substr(0, p256_bytes)), number(signature.substr(p256_bytes))) != 1) {
    return "";
  }
  std::array<unsigned char, 80> der{};
  unsigned char* end = der.data();
  i2d_ECDSA_SIG(pair.get(), &end);
  return {der.data(), end};
}

}  // namespace

std::optional<std::string> decode_base64(std::string_view text) {
  std::string padded(text.substr(0, text.find_last_not_of('=') + 1));
  const std::size_t size = padded.size() * 3 / 4;
  if (padded.size() % 4 == 1 || padded.find_first_of("= \t\r\n") != std::string::npos) return std::nullopt;
  std::ranges::replace(padded, '-', '+');
  std::ranges::replace(padded, '_', '/');
  padded.resize((padded.size() + 3) / 4 * 4, 'A');
  std::string bytes(padded.size(), '\0');
  const int count = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), bytes_of(padded),
                                    static_cast<int>(padded.size()));
  if (count < 0) return std::nullopt;
  bytes.resize(size);
  return bytes;
}

PublicKey::PublicKey(EVP_PKEY_CTX* ready, std::string_view algorithm)
    : ready_(ready, EVP_PKEY_CTX_free), algorithm_(algorithm) {}

std::optional<PublicKey> PublicKey::p256(const std::string& x, const std::string& y) {
  if (x.size() != p256_bytes || y.size() != p256_bytes) return std::nullopt;
  const std::string point = "\x04" + x + y;
  const auto builder = own(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, "P-256", 0);
  OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size());
  EVP_PKEY_CTX* key = build_key("EC", builder.get());
  return key ? std::optional(PublicKey(key, "ES256")) : std::nullopt;
}

std::optional<PublicKey> PublicKey::rsa(const std::string& modulus, const std::string& exponent) {
  const auto n = own(number(modulus), BN_free);
  const auto e = own(number(exponent), BN_free);
  if (!n || !e || BN_num_bits(n.get()) < 2048 || BN_num_bits(n.get()) > 8192) return std::nullopt;
  const auto builder = own(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, n.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, e.get());
  EVP_PKEY_CTX* key = build_key("RSA", builder.get());
  return key ? std::optional(PublicKey(key, "RS256")) : std::nullopt;
}

bool PublicKey::signed_this(std::string_view text, const std::string& signature) const {
  const std::string encoded = algorithm_ == "ES256" ? to_der(signature) : signature;
  const auto context = own(EVP_PKEY_CTX_dup(ready_.get()), EVP_PKEY_CTX_free);
  std::array<unsigned char, 32> digest{};
  const bool valid =
      context && EVP_Digest(text.data(), text.size(), digest.data(), nullptr, sha256(), nullptr) == 1 &&
      EVP_PKEY_verify(context.get(), bytes_of(encoded), encoded.size(), digest.data(), digest.size()) == 1;
  if (!valid) ERR_clear_error();
  return valid;
}

}  // namespace weir::serve
