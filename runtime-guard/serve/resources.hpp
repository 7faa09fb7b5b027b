// The roots, databases and sandboxes that tools name.
#pragma once

#include <map>

#include "runtime-guard/serve/config.hpp"
#include "weir/root.hpp"
#include "weir/sandbox.hpp"
#include "weir/sql.hpp"

namespace weir::serve {

struct DatabaseEntry {
  Database connection;
  bool is_postgres = false;
  std::string location;
};

struct SandboxEntry {
  SandboxPolicy policy;
  /// Started when a tool first names it.
  std::optional<Sandbox> sandbox;
};

/// Everything here throws ConfigError.
class Resources {
 public:
  /// The `first` worker runs each database's schema.
  Resources(const Config& config, bool first);

  // What the tool's key of that name refers to.
  const Root& root(const YamlValue& tool);
  const DatabaseEntry& database(const YamlValue& tool);
  const SandboxEntry& sandbox(const YamlValue& tool);

 private:
  std::map<std::string, Root> roots_;
  std::map<std::string, DatabaseEntry> databases_;
  std::map<std::string, SandboxEntry> sandboxes_;
};

/// From the map's `allow_hazards`.
ScanOptions read_scan_options(const YamlValue& map);

/// Text, or `{env: NAME}` to keep it out of the file.
std::string read_secret(const YamlValue& value);

}  // namespace weir::serve
