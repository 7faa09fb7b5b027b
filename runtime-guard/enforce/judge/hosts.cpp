// URLs, hosts and database servers.
#include <algorithm>
#include <charconv>

#include "runtime-guard/enforce/judge/trial.hpp"
#include "runtime-guard/mappers/fetch.hpp"
#include "runtime-guard/mappers/filling.hpp"

namespace weir::enforcement {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Where one of `stops` comes next, or else the end.
std::size_t next_of(std::string_view text, std::string_view stops, std::size_t from) {
  return std::min(text.size(), text.find_first_of(stops, from));
}

/// The parts of a URL that say where it leads. libcurl takes one, two or three slashes after the scheme.
struct Authority {
  explicit Authority(std::string_view url) {
    const std::size_t colon = next_of(url, ":/?#@", 0);
    const bool has_scheme = url.substr(colon).starts_with(":/");
    if (has_scheme && equal_ignoring_case(url.substr(0, colon), "file")) {
      host_begin = host_end = end = colon + 1;
      return;
    }
    const std::size_t slashes = has_scheme ? colon + 1 : 0;
    host_begin = has_scheme || url.starts_with("//") ? std::min(url.size(), url.find_first_not_of('/', slashes)) : 0;
    end = next_of(url, "/?#", host_begin);
    host_begin = std::max(host_begin, url.substr(0, end).rfind('@') + 1);
    const bool is_bracketed = url.substr(host_begin).starts_with('[');
    host_begin += is_bracketed ? 1 : 0;
    host_end = next_of(url.substr(0, end), is_bracketed ? "]" : ":", host_begin);
  }

  std::size_t host_begin, host_end, end;
};

/// One setting of a libpq connection string, and where its value stands, inside any quotes.
struct Setting {
  std::string_view key;
  std::size_t begin, end;

  /// It picks the server, a file, or how far the server is trusted.
  bool steers() const {
    static constexpr std::string_view keys[] = {"host",     "hostaddr",  "port",          "service",     "options",
                                                "passfile", "sslmode",   "sslcert",       "sslkey",      "sslrootcert",
                                                "sslcrl",   "sslcrldir", "sslkeylogfile", "oauth_issuer"};
    return std::ranges::count(keys, key) > 0;
  }
};

constexpr std::string_view blanks = " \t\n\v\f\r";

std::vector<Setting> settings_of_pairs(std::string_view text) {
  std::vector<Setting> settings;
  for (std::size_t at = 0, equals = 0; (equals = text.find('=', at)) != npos; at = settings.back().end + 1) {
    at = text.find_first_not_of(blanks, at);
    const std::string_view key = text.substr(at, std::min(equals, next_of(text, blanks, at)) - at);
    std::size_t begin = std::min(text.size(), text.find_first_not_of(blanks, equals + 1));
    const bool is_quoted = text.substr(begin).starts_with('\'');
    std::size_t end = begin += is_quoted ? 1 : 0;
    while (end < text.size() && !holds(is_quoted ? "'" : blanks, text.substr(end, 1))) end += text[end] == '\\' ? 2 : 1;
    settings.push_back({key, begin, std::min(end, text.size())});
  }
  return settings;
}

/// `at` is past the scheme. Unlike other URLs, these have no fragment, and only a slash ends the search for a user.
std::vector<Setting> settings_of_uri(std::string_view text, std::size_t at) {
  std::vector<Setting> settings;
  const auto take = [&](std::string_view key, std::string_view stops) {
    settings.push_back({key, at, next_of(text, stops, at)});
    at = settings.back().end + 1;
  };
  if (text.substr(next_of(text, "@/", at)).starts_with('@')) take("user", "@");
  take("host", "/?");
  if (at < text.size() && text[at - 1] == '/') take("dbname", "?");
  for (std::size_t equals = 0; (equals = text.find('=', at)) != npos;) {
    const std::string_view key = text.substr(at, equals - at);
    at = equals + 1;
    take(key, "&");
  }
  return settings;
}

/// Whether a match within a value gives a whole item of it, a host's first name, or its domain.
bool chooses_item(std::string_view text, const Setting& setting, const Match& match) {
  const std::string_view matched = text.substr(match.begin, match.size());
  const bool starts = match.begin == setting.begin || holds(",[", text.substr(match.begin - 1, 1));
  if (match.end == setting.end || holds(",:]", text.substr(match.end, 1))) return starts || holds_any(matched, ".,/");
  return starts && holds("./", text.substr(match.end, 1)) && matched.find_first_not_of("0123456789") != npos;
}

}  // namespace

void Trial::check_url(std::string_view text) {
  const Subject& subject = examine(Sink::url, std::string(text));
  const Authority authority(text);
  for (const Match& match : subject.matches) {
    const std::string_view matched = text.substr(match.begin, match.size());
    if (match.begin >= authority.end || match.end < authority.host_end || match.end <= authority.host_begin) continue;
    // A word such as `com` or `80` ends many hosts.
    if (match.begin > authority.host_begin && match.end <= authority.end && !holds_any(matched, ".@:")) continue;
    if (checked_url(std::string(text), judge_.network_)) return;
    suspect({&subject, match, Rule::network, "would choose a host that is not among the allowed origins", true});
  }
}

bool Trial::is_allowed_host(std::string_view host) const {
  const std::optional<Address> address = Address::parse(host);
  // The port is not known yet, so any that an origin names will do.
  return std::ranges::any_of(judge_.settings().guard.origins, [&](std::string_view origin) {
    const std::string_view scheme = origin.substr(0, origin.find(':'));
    std::uint16_t port = scheme == "https" ? 443 : 80;
    std::from_chars(origin.begin() + origin.rfind(':') + 1, origin.end(), port);
    return judge_.network_.check_origin(scheme, host, port) &&
           (!address || judge_.network_.check_address(*address, port));
  });
}

void Trial::check_host(std::string_view host) {
  const Subject& subject = examine(Sink::host, std::string(host), Form::host);
  for (const Match& match : subject.matches) {
    // Texts mention the URLs of hosts that the server also uses by itself.
    const bool is_mention = !match.needle->in_flight() && (!match.needle->has(Form::text) || !holds(host, "."));
    if (match.size() < host.size() || is_mention || is_allowed_host(host)) continue;
    suspect({&subject, match, Rule::network, "would choose a host that is not among the allowed origins", true});
  }
}

void Trial::check_connection(std::string_view text) {
  const Subject& subject = examine(Sink::connection, std::string(text));
  const bool is_uri = text.starts_with("postgres://") || text.starts_with("postgresql://");
  const std::size_t start = is_uri ? text.find('/') + 2 : 0;
  const std::vector<Setting> settings = is_uri ? settings_of_uri(text, start) : settings_of_pairs(text);
  for (const Match& match : subject.matches) {
    const std::string_view matched = text.substr(match.begin, match.size());
    // A trimmed string is weighed too.
    if (match.end <= start || matched.starts_with(' ') || matched.ends_with(' ')) continue;
    const std::size_t quotes = match.size() > 2 && matched.starts_with('\'') && matched.ends_with('\'') ? 1 : 0;
    const auto setting = std::ranges::find_if(settings, [&](const Setting& one) {
      return (one.begin <= match.begin && match.end <= one.end) ||
             (one.begin == match.begin + quotes && match.end - quotes == one.end);
    });
    const bool escapes_end = !is_uri && ends_in_escape(matched) && !text.substr(match.end).starts_with('\\');
    const bool changes =
        setting == settings.end()
            ? match.size() > 1 && holds_any(matched, is_uri ? "=/?@&" : "=' \t\n\v\f\r")
            : escapes_end || (setting->steers() && (quotes == 1 || chooses_item(text, *setting, match)));
    if (changes) {
      suspect({&subject, match, Rule::network, "would choose the database server or a setting of the connection"});
    }
  }
}

}  // namespace weir::enforcement
