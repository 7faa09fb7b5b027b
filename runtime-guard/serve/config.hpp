// The tools file, and the parts of it that concern the service as a whole.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "rules/yaml_reader.hpp"

namespace weir::serve {

using rules::YamlValue;

struct Limits {
  std::uint64_t request_bytes = 4U << 20U;
  std::uint64_t result_bytes = 16U << 20U;
  std::size_t nesting = 32;
  std::size_t concurrency = 8;
  std::size_t queue = 64;
  std::size_t connections = 256;
  std::chrono::milliseconds drain = std::chrono::seconds(30);
};

struct PomeriumConfig {
  std::string issuer;
  std::string audience;
  /// A URL, or an absolute path.
  std::string keys;
  std::string ca_file;
  /// "FILE:LINE" of `keys`.
  std::string where;
  std::chrono::seconds leeway{60};
  std::chrono::milliseconds refresh = std::chrono::minutes(5);
};

struct HttpConfig {
  PomeriumConfig pomerium;
  std::vector<std::string> hosts;
  std::vector<std::string> origins;
};

struct Config {
  /// Throws ConfigError. The tools themselves are read by declare_tools().
  Config(const std::string& file, std::string text);
  static Config load(const std::string& file);

  /// A relative path starts at the file's folder.
  std::filesystem::path path_at(const YamlValue& value) const;

  std::string file;
  /// Workers get this, so that a later edit of the file cannot make them differ.
  std::string text;
  YamlValue document;
  std::string name = "weir";
  std::string instructions;
  Limits limits;
  std::optional<HttpConfig> http;
};

// Each leaves `into` alone when the map lacks the key.
void read(const YamlValue& map, std::string_view key, std::string& into);
void read(const YamlValue& map, std::string_view key, bool& into);
void read(const YamlValue& map, std::string_view key, std::chrono::milliseconds& into);
void read_size(const YamlValue& map, std::string_view key, std::uint64_t& into);
void read_count(const YamlValue& map, std::string_view key, std::size_t& into, long long least, long long most);

/// The members of the map under `key`, if there is one. Refuses a name that is given twice.
std::vector<std::pair<std::string, YamlValue>> named_under(const YamlValue& map, std::string_view key);

}  // namespace weir::serve
