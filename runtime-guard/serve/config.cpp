#include "runtime-guard/serve/config.hpp"

#include <fstream>
#include <set>
#include <sstream>

#include "runtime-guard/cli/options.hpp"

namespace weir::serve {
namespace {

/// Reads a value as the command line would.
template <class T>
void read_with(T (*parse)(std::string_view), const YamlValue& map, std::string_view key, T& into) {
  const auto value = map.find(key);
  try {
    if (value) into = parse(value->text());
  } catch (const cli::UsageError& error) {
    value->fail("'" + value->text() + "' " + error.what());
  }
}

Limits read_limits(const YamlValue& map) {
  map.expect_keys({"request_size", "result_size", "nesting", "concurrency", "queue", "connections", "drain"});
  Limits limits;
  for (const auto& [key, size] :
       {std::pair{"request_size", &limits.request_bytes}, {"result_size", &limits.result_bytes}}) {
    read_size(map, key, *size);
    if (*size < 1024 || *size > 1U << 30U) map.at(key).fail("expected a size from 1K to 1G");
  }
  read_count(map, "nesting", limits.nesting, 8, 64);
  read_count(map, "concurrency", limits.concurrency, 1, 1024);
  read_count(map, "queue", limits.queue, 0, 8192);
  // Past the queue there must be a connection left to say "busy" on.
  limits.connections = std::max(limits.connections, 2 * (limits.concurrency + limits.queue));
  read_count(map, "connections", limits.connections, 1, 32768);
  read(map, "drain", limits.drain);
  return limits;
}

PomeriumConfig read_pomerium(const Config& config, const YamlValue& map) {
  map.expect_keys({"audience", "issuer", "keys", "ca_file", "leeway", "refresh"});
  PomeriumConfig pomerium;
  pomerium.issuer = pomerium.audience = map.at("audience").text();
  if (pomerium.audience.empty() || pomerium.audience.find_first_of("/: ") != std::string::npos) {
    map.at("audience").fail("the audience is the route's host name alone, such as tools.example.com");
  }
  read(map, "issuer", pomerium.issuer);
  const YamlValue keys = map.at("keys");
  pomerium.where = keys.where();
  pomerium.keys = keys.text().find("://") == std::string::npos ? config.path_at(keys).string() : keys.text();
  if (const auto file = map.find("ca_file")) pomerium.ca_file = config.path_at(*file);
  if (const auto leeway = map.find("leeway")) pomerium.leeway = std::chrono::seconds(leeway->integer(0, 300));
  read(map, "refresh", pomerium.refresh);
  return pomerium;
}

HttpConfig read_http(const Config& config, const YamlValue& map) {
  map.expect_keys({"pomerium", "hosts", "origins"});
  HttpConfig http{read_pomerium(config, map.at("pomerium")), map.texts_of("hosts"), map.texts_of("origins")};
  if (!map.find("hosts")) http.hosts = {http.pomerium.audience, "localhost", "127.0.0.1", "[::1]"};
  if (!map.find("origins")) http.origins = {"https://" + http.pomerium.audience};
  return http;
}

}  // namespace

Config::Config(const std::string& file, std::string text)
    : file(file), text(std::move(text)), document(YamlValue::parse(this->text, file)) {
  document.expect_keys(
      {"version", "name", "instructions", "limits", "http", "roots", "databases", "sandboxes", "tools"});
  if (const auto version = document.find("version")) version->integer(1, 1);
  read(document, "name", name);
  read(document, "instructions", instructions);
  if (const auto map = document.find("limits")) limits = read_limits(*map);
  if (const auto map = document.find("http")) http = read_http(*this, *map);
}

Config Config::load(const std::string& file) {
  // For its messages about a file that is missing or too large.
  YamlValue::load(file);
  return {file, (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str()};
}

std::filesystem::path Config::path_at(const YamlValue& value) const {
  if (value.text().empty()) value.fail("a path is missing");
  return std::filesystem::absolute(file).parent_path() / value.text();
}

void read(const YamlValue& map, std::string_view key, std::string& into) {
  if (const auto value = map.find(key)) into = value->text();
}

void read(const YamlValue& map, std::string_view key, bool& into) {
  if (const auto value = map.find(key)) into = value->boolean();
}

void read(const YamlValue& map, std::string_view key, std::chrono::milliseconds& into) {
  read_with(cli::parse_seconds, map, key, into);
}

void read_size(const YamlValue& map, std::string_view key, std::uint64_t& into) {
  read_with(cli::parse_size, map, key, into);
}

void read_count(const YamlValue& map, std::string_view key, std::size_t& into, long long least, long long most) {
  if (const auto value = map.find(key)) into = value->integer(least, most);
}

std::vector<std::pair<std::string, YamlValue>> named_under(const YamlValue& map, std::string_view key) {
  const auto inner = map.find(key);
  if (!inner) return {};
  auto members = inner->members();
  std::set<std::string_view> seen;
  for (const auto& [name, value] : members) {
    if (!seen.insert(name).second) value.fail("'" + name + "' is given twice under '" + std::string(key) + "'");
  }
  return members;
}

}  // namespace weir::serve
