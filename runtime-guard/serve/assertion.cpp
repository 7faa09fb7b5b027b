#include "runtime-guard/serve/assertion.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "runtime-guard/messages/json.hpp"
#include "runtime-guard/serve/log.hpp"

namespace weir::serve {
namespace {

constexpr std::size_t deepest = 16;
/// Tokens with made-up key ids must not turn into a flood of requests for keys.
constexpr std::chrono::seconds between_attempts{1};
/// How long keys outlive a failed refresh. Without an end, cutting off their source would keep a withdrawn key alive.
constexpr std::chrono::hours grace{1};

Refusal refuse(const char* rule, const std::string& reason) { return {"", rule, reason}; }

std::optional<PublicKey> read_key(const Json& key) {
  const auto field = [&](const char* name) { return decode_base64(text_of(key, name)).value_or(""); };
  std::optional<PublicKey> found;
  if (text_of(key, "kty") == "EC" && text_of(key, "crv") == "P-256") found = PublicKey::p256(field("x"), field("y"));
  if (text_of(key, "kty") == "RSA") found = PublicKey::rsa(field("n"), field("e"));
  if (!found || (key.contains("use") && text_of(key, "use") != "sig")) return std::nullopt;
  return !key.contains("alg") || text_of(key, "alg") == found->algorithm() ? found : std::nullopt;
}

Json read_part(std::string_view part) { return parse_json(decode_base64(part).value_or(""), deepest).value_or(Json()); }

/// A claim that is one text, or a list of them.
std::vector<std::string> texts_of(const Json& claim) {
  std::vector<std::string> texts;
  if (claim.is_object()) return texts;
  for (const Json& item : claim) {
    if (item.is_string()) texts.push_back(item.get<std::string>());
  }
  return texts;
}

Result<Identity> check_claims(const Json& claims, const PomeriumConfig& config) {
  // Pomerium's setting jwt_issuer_format picks one of these two.
  const std::string issuer = text_of(claims, "iss");
  if (issuer != config.issuer && issuer != "https://" + config.issuer + "/") {
    return refuse("issuer", "the assertion has another issuer");
  }
  if (std::ranges::count(texts_of(member(claims, "aud")), config.audience) == 0) {
    return refuse("audience", "the assertion is for another audience");
  }
  const double now = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  const auto leeway = static_cast<double>(config.leeway.count());
  const Json& end = member(claims, "exp");
  if (!end.is_number() || end.get<double>() + leeway <= now) return refuse("expired", "the assertion has expired");
  for (const char* name : {"iat", "nbf"}) {
    const Json& start = member(claims, name);
    if (start.is_null() || (start.is_number() && start.get<double>() - leeway <= now)) continue;
    return refuse("early", "the assertion is not valid yet");
  }
  Identity identity{text_of(claims, "sub"), text_of(claims, "email"), texts_of(member(claims, "groups"))};
  // On a public route, Pomerium signs for anyone, with an empty subject.
  if (identity.subject.empty()) return refuse("anonymous", "the assertion names no user");
  return identity;
}

}  // namespace

Verifier::Verifier(const PomeriumConfig& config) : config_(config) {
  if (!config.keys.starts_with('/')) {
    const auto is_at = [&](const std::string& origin) {
      const std::string rest = config.keys.substr(std::min(origin.size(), config.keys.size()));
      return config.keys.starts_with(origin) && rest.find_first_of(":/") == 0;
    };
    if (!config.keys.starts_with("https://") && !is_at("http://127.0.0.1") && !is_at("http://localhost") &&
        !is_at("http://[::1]")) {
      throw rules::ConfigError(config.where + ": keys must come over https, from this host, or from a file");
    }
    try {
      // The operator wrote this URL, and Pomerium usually has a private address.
      url_.emplace(config.keys, std::vector<Slot>(),
                   UrlOptions{.addresses = {"0.0.0.0/0", "::/0"},
                              .timeout = std::chrono::seconds(5),
                              .max_bytes = 1U << 20U,
                              .max_redirects = 0,
                              .ca_file = config.ca_file});
    } catch (const Refused& refused) {
      throw rules::ConfigError(config.where + ": " + refused.refusal().reason);
    }
    keys_for("");
    return;
  }
  const Result<Keys> keys = load();
  if (!keys) throw rules::ConfigError(config.where + ": " + keys.refusal().reason);
  if (keys->by_id.empty()) throw rules::ConfigError(config.where + ": the file has no ES256 or RS256 key");
  keys_ = std::make_shared<Keys>(*keys);
}

Result<Verifier::Keys> Verifier::load() const {
  std::string text;
  if (url_) {
    Result<Response> response = url_->fetch();
    if (!response) return response.refusal();
    if (response->status != 200) return refuse("keys", "HTTP status " + std::to_string(response->status));
    text = std::move(response->body);
  } else {
    const std::ifstream file(config_.keys);
    if (!file) return refuse("keys", config_.keys + " cannot be read");
    text = (std::ostringstream() << file.rdbuf()).str();
  }
  const Json set = parse_json(text, deepest).value_or(Json());
  if (!member(set, "keys").is_array()) return refuse("keys", R"(expected a JSON Web Key Set: {"keys": [...]})");
  Keys keys{.loaded = Clock::now()};
  for (const Json& entry : set["keys"]) {
    if (const std::optional<PublicKey> key = read_key(entry)) keys.by_id.emplace_back(text_of(entry, "kid"), *key);
  }
  return keys;
}

std::shared_ptr<const Verifier::Keys> Verifier::usable_keys() {
  const std::scoped_lock lock(mutex_);
  if (!keys_->by_id.empty() && Clock::now() > keys_->loaded + config_.refresh + grace) keys_ = std::make_shared<Keys>();
  return keys_;
}

std::shared_ptr<const Verifier::Keys> Verifier::keys_for(const std::string& id) {
  std::shared_ptr<const Keys> keys = usable_keys();
  const bool known = std::ranges::any_of(keys->by_id, [&](const auto& key) { return id.empty() || key.first == id; });
  if (known && Clock::now() < keys->loaded + config_.refresh) return keys;

  // A caller whose key is at hand does not wait for someone else's refresh.
  const std::unique_lock lock = known ? std::unique_lock(loading_, std::try_to_lock) : std::unique_lock(loading_);
  if (lock && Clock::now() >= next_attempt_) {
    Result<Keys> loaded = load();
    next_attempt_ = Clock::now() + between_attempts;
    if (loaded) {
      const std::scoped_lock swapping(mutex_);
      keys_ = std::make_shared<Keys>(std::move(*loaded));
    } else {
      log_event("keys-failed", {{"reason", loaded.refusal().reason}});
    }
  }
  return usable_keys();
}

bool Verifier::has_keys() { return !keys_for("")->by_id.empty(); }

Result<Identity> Verifier::verify(std::string_view token) {
  if (token.empty()) return refuse("missing", "X-Pomerium-Jwt-Assertion is missing; is pass_identity_headers set?");
  if (std::ranges::count(token, '.') != 2) return refuse("malformed", "the assertion is not a signed JWT");
  const std::size_t first_dot = token.find('.');
  const std::size_t last_dot = token.rfind('.');
  const Json header = read_part(token.substr(0, first_dot));
  const std::string algorithm = text_of(header, "alg");
  if (algorithm != "ES256" && algorithm != "RS256") return refuse("algorithm", "the algorithm must be ES256 or RS256");
  if (header.contains("crit")) return refuse("malformed", "the assertion needs an extension");

  const std::string id = text_of(header, "kid");
  const std::shared_ptr<const Keys> keys = keys_for(id);
  if (keys->by_id.empty()) return refuse("no-keys", "the service has no keys to check the assertion with");
  const std::string signature = decode_base64(token.substr(last_dot + 1)).value_or("");
  const bool is_signed = std::ranges::any_of(keys->by_id, [&](const auto& key) {
    return (id.empty() || key.first == id) && key.second.algorithm() == algorithm &&
           key.second.signed_this(token.substr(0, last_dot), signature);
  });
  if (!is_signed) return refuse("signature", "the assertion was not signed by a trusted key");
  return check_claims(read_part(token.substr(first_dot + 1, last_dot - first_dot - 1)), config_);
}

}  // namespace weir::serve
