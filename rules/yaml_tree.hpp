// A parsed YAML document, and a flat form of it that is read back many times faster than YAML is.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weir::rules {

struct YamlNode {
  enum Kind : std::uint8_t { null, scalar, list, map };

  Kind kind = null;
  int line = 0;
  std::string text;
  /// A map's keys and values alternate. An alias shares its anchor's node.
  std::vector<std::shared_ptr<const YamlNode>> children;
};

/// The documents that are not empty. Throws YAML::Exception.
std::vector<std::shared_ptr<const YamlNode>> parse_documents(const std::string& text);

std::string flatten(const YamlNode& node);
/// Consumes what flatten() wrote, and trusts it.
std::shared_ptr<const YamlNode> unflatten(std::string_view& flat);

}  // namespace weir::rules
