#include "runtime-guard/serve/resources.hpp"

#include <cstdlib>

#include "runtime-guard/serve/slots.hpp"

namespace weir::serve {
namespace {

template <class Enum>
Enum read_enum(const YamlValue& value, std::size_t count, std::string_view what) {
  std::vector<std::string_view> names(count);
  for (std::size_t index = 0; index < count; ++index) names[index] = name_of(static_cast<Enum>(index));
  return static_cast<Enum>(value.one_of(names, what));
}

template <class T>
T& look_up(std::map<std::string, T>& all, const YamlValue& tool, const std::string& key, const char* section) {
  const YamlValue name = tool.at(key);
  if (all.empty()) name.fail("declare '" + name.text() + "' under '" + section + "'");
  std::vector<std::string_view> names;
  names.reserve(all.size());
  for (const auto& entry : all) names.push_back(entry.first);
  name.one_of(names, key);
  return all.at(name.text());
}

/// Whether the file, or a link on the way to it, is beneath the root.
bool holds(const Root& root, std::filesystem::path path) {
  const auto is_inside = [&](const std::filesystem::path& place) {
    std::error_code ignored;
    const std::string real = std::filesystem::weakly_canonical(place, ignored) / "";
    return real.starts_with((std::filesystem::path(root.directory()) / "").native());
  };
  std::error_code ignored;
  if (is_inside(path) && !std::filesystem::equivalent(path, root.directory(), ignored)) return true;
  for (; path.has_relative_path(); path = path.parent_path()) {
    const std::string name = path.filename();
    if (!name.empty() && name != "." && name != ".." && is_inside(path.parent_path())) return true;
  }
  return false;
}

std::filesystem::path folder_of(const Config& config, const YamlValue& root) {
  return config.path_at(root.is_map() ? root.at("path") : root);
}

Root read_root(const Config& config, const YamlValue& map) {
  RootOptions options{.max_file_bytes = 8U << 20U};
  bool writable = false;
  if (map.is_map()) map.expect_keys({"path", "writable", "max_file_size", "max_entries"});
  read(map, "writable", writable);
  read_size(map, "max_file_size", options.max_file_bytes);
  read_count(map, "max_entries", options.max_entries, 1, 10'000'000);
  options.read_only = !writable;
  return declared_at(map, [&] { return Root(folder_of(config, map), options); });
}

DatabaseEntry read_database(const Config& config, const YamlValue& map, bool first) {
  map.expect_keys({"sqlite", "postgres", "schema"});
  const auto postgres = map.find("postgres");
  const auto schema = map.find("schema");
  if (postgres.has_value() == map.find("sqlite").has_value()) map.fail("a database has one of 'sqlite' and 'postgres'");
  const std::string location = postgres ? read_secret(*postgres) : config.path_at(map.at("sqlite")).string();
  if (!postgres && map.at("sqlite").text() == ":memory:") map.fail("name a file: workers cannot share :memory:");
  if (!postgres && !schema && !std::filesystem::exists(location)) {
    map.fail(location + " does not exist; give a 'schema' to have it made");
  }
  const Database database =
      declared_at(map, [&] { return postgres ? Database::postgres(location) : Database::sqlite(location); });
  if (schema && first) declared_at(*schema, [&] { database.declare_schema(schema->text()); });
  return {database, postgres.has_value(), location};
}

SandboxPolicy read_policy(const Config& config, const YamlValue& map, SandboxPolicy policy) {
  map.expect_keys({"timeout", "cpu", "memory", "processes", "file_size", "files", "disk", "max_output", "read_only",
                   "allow_origins", "allow_addresses", "allow_hazards", "cgroup", "tier", "pool"});
  SandboxLimits& limits = policy.limits;
  read(map, "timeout", limits.wall_time);
  read(map, "cpu", limits.cpu_time);
  read_size(map, "memory", limits.memory_bytes);
  read_count(map, "processes", limits.processes, 1, INT32_MAX);
  read_size(map, "file_size", limits.file_bytes);
  read_count(map, "files", limits.files, 0, INT32_MAX);
  read_size(map, "disk", limits.disk_bytes);
  read_size(map, "max_output", limits.output_bytes);
  read_count(map, "pool", policy.pool, 0, 64);
  for (const YamlValue& path : map.items_of("read_only")) policy.read_only.push_back(config.path_at(path));
  policy.allowed_origins = map.texts_of("allow_origins");
  policy.allowed_addresses = map.texts_of("allow_addresses");
  policy.scan = read_scan_options(map);
  if (const auto cgroup = map.find("cgroup")) policy.cgroup = config.path_at(*cgroup);
  if (const auto tier = map.find("tier")) policy.tier = read_enum<SandboxTier>(*tier, 3, "tier");
  return policy;
}

}  // namespace

Resources::Resources(const Config& config, bool first) {
  // The service opens these by name, each new worker afresh, so the model must not be able to replace them.
  std::vector<std::string> trusted{std::filesystem::absolute(config.file)};
  if (config.http) trusted.insert(trusted.end(), {config.http->pomerium.keys, config.http->pomerium.ca_file});
  for (const auto& [name, map] : named_under(config.document, "databases")) {
    const DatabaseEntry& entry = databases_.emplace(name, read_database(config, map, first)).first->second;
    if (!entry.is_postgres) trusted.push_back(entry.location);
  }
  const SandboxPolicy standard{.limits = {.output_bytes = 2U << 20U}, .pool = 2};
  sandboxes_["default"].policy = standard;
  for (const auto& [name, map] : named_under(config.document, "sandboxes")) {
    const SandboxPolicy& policy = sandboxes_[name].policy = read_policy(config, map, standard);
    trusted.insert(trusted.end(), policy.read_only.begin(), policy.read_only.end());
  }
  const auto roots = named_under(config.document, "roots");
  for (const auto& [name, map] : roots) {
    roots_.emplace(name, read_root(config, map));
    trusted.push_back(folder_of(config, map));
  }
  for (const auto& [name, map] : roots) {
    const Root& root = roots_.at(name);
    for (const std::string& path : trusted) {
      if (root.options().read_only || !path.starts_with('/') || !holds(root, path)) continue;
      map.fail("this root is writable and holds " + path + ", which the model could then replace; move one of them");
    }
  }
}

const Root& Resources::root(const YamlValue& tool) { return look_up(roots_, tool, "root", "roots"); }

const DatabaseEntry& Resources::database(const YamlValue& tool) {
  return look_up(databases_, tool, "database", "databases");
}

const SandboxEntry& Resources::sandbox(const YamlValue& tool) {
  SandboxEntry& entry =
      tool.find("sandbox") ? look_up(sandboxes_, tool, "sandbox", "sandboxes") : sandboxes_["default"];
  if (!entry.sandbox) declared_at(tool, [&] { entry.sandbox.emplace(entry.policy); });
  return entry;
}

ScanOptions read_scan_options(const YamlValue& map) {
  ScanOptions options;
  for (const YamlValue& name : map.items_of("allow_hazards")) {
    options.allow.push_back(read_enum<Hazard>(name, hazard_count, "hazard"));
  }
  return options;
}

std::string read_secret(const YamlValue& value) {
  if (!value.is_map()) return value.text();
  value.expect_keys({"env"});
  const std::string name = value.at("env").text();
  const char* secret = std::getenv(name.c_str());
  if (!secret) value.fail("the environment has no " + name);
  return secret;
}

}  // namespace weir::serve
