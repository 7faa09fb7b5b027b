// Strict reading of YAML that users write: every mistake names its file and line, and suggests a correction.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace weir::rules {

struct YamlNode;

/// what() reads "FILE:LINE: message".
struct ConfigError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One value of a document. Each accessor throws ConfigError when the value has another shape.
class YamlValue {
 public:
  static constexpr std::size_t max_bytes = 4U << 20U;

  static YamlValue parse(std::string_view text, std::string file);
  static YamlValue load(const std::string& file);
  /// A form that only the build writes and only this program reads, many times faster than YAML.
  std::string flat() const;
  static YamlValue from_flat(std::string_view flat, std::string file);

  /// Requires a map whose keys are all among `known`, each at most once. An empty value is an empty map.
  void expect_keys(std::initializer_list<std::string_view> known) const;
  std::optional<YamlValue> find(std::string_view key) const;
  YamlValue at(std::string_view key) const;
  /// A map's keys and values, in the file's order.
  std::vector<std::pair<std::string, YamlValue>> members() const;

  bool is_map() const;
  /// A list's items. A lone value is a list of one, and an empty value a list of none.
  std::vector<YamlValue> items() const;
  std::vector<YamlValue> items_of(std::string_view key) const;
  std::vector<std::string> texts_of(std::string_view key) const;

  std::string text() const;
  long long integer(long long least, long long most) const;
  bool boolean() const;
  /// The index of this word among `choices`.
  std::size_t one_of(std::span<const std::string_view> choices, std::string_view what) const;

  /// "FILE:LINE"
  std::string where() const;
  [[noreturn]] void fail(const std::string& message) const;

 private:
  YamlValue(std::shared_ptr<const YamlNode> node, std::shared_ptr<const std::string> file, int fallback_line);
  YamlValue child(std::shared_ptr<const YamlNode> node) const { return {std::move(node), file_, line_}; }

  std::shared_ptr<const YamlNode> node_;
  std::shared_ptr<const std::string> file_;
  int line_;
};

/// "unknown WHAT 'WORD'", then the nearest of `choices`, or all of them when none is near.
std::string unknown_word(std::string_view what, std::string_view word, std::span<const std::string_view> choices);

}  // namespace weir::rules
