#include "rules/yaml_reader.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <set>

namespace weir::rules {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (std::tolower(static_cast<unsigned char>(letter)) != to[i - 1]);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

/// YAML allows a lone CR to end a line, but yaml-cpp would read on, inside a comment too.
std::string with_newlines(std::string_view text) {
  std::string result(text);
  if (text.find('\n') == std::string_view::npos) std::ranges::replace(result, '\r', '\n');
  return result;
}

}  // namespace

std::string unknown_word(std::string_view what, std::string_view word, std::span<const std::string_view> choices) {
  word = word.substr(0, 100);
  std::string message = "unknown " + std::string(what) + " '" + std::string(word) + "'; ";
  const auto nearest = std::ranges::min_element(choices, {}, [&](auto choice) { return edit_distance(word, choice); });
  if (nearest != choices.end() && edit_distance(word, *nearest) <= std::max<std::size_t>(2, word.size() / 3)) {
    return message + "did you mean '" + std::string(*nearest) + "'?";
  }
  message += "expected one of:";
  for (const std::string_view choice : choices) message.append(" ").append(choice);
  return message;
}

YamlValue::YamlValue(const YAML::Node& node, std::shared_ptr<const std::string> file, int fallback_line)
    : node_(std::make_shared<YAML::Node>(node)),
      file_(std::move(file)),
      // An empty value is marked at the next token, which may be lines later.
      line_(node.IsNull() || node.Mark().is_null() ? fallback_line : node.Mark().line + 1) {}

YamlValue YamlValue::parse(std::string_view text, std::string file) {
  const auto name = std::make_shared<const std::string>(std::move(file));
  const auto at_line = [&](const YAML::Mark& mark) { return *name + ":" + std::to_string(mark.line + 1) + ": "; };
  try {
    std::vector<YAML::Node> documents = YAML::LoadAll(with_newlines(text));
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) throw ConfigError(at_line(documents[1].Mark()) + "a second document; remove the '---'");
    return {documents.empty() ? YAML::Node() : documents.front(), name, 1};
  } catch (const YAML::DeepRecursion& error) {
    throw ConfigError(at_line(error.mark) + "nested too deeply");
  } catch (const YAML::Exception& error) {
    const char* hint = "";
    if (text.find("\n\t") != std::string_view::npos) hint = "; indent with spaces, not tabs";
    if (text.find("\xC2\xA0") != std::string_view::npos) hint = "; it holds a no-break space";
    if (text.find("```") != std::string_view::npos) hint = "; remove the ``` lines";
    throw ConfigError(at_line(error.mark) + "not valid YAML: " + error.msg + hint);
  }
}

YamlValue YamlValue::load(const std::string& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) throw ConfigError(file + ": " + error.message());
  if (size > max_bytes) throw ConfigError(file + ": larger than the limit of 4 MiB");
  std::string text(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), text.size()))
    throw ConfigError(file + ": cannot be read");
  return parse(text, file);
}

void YamlValue::expect_keys(std::initializer_list<std::string_view> known) const {
  if (node_->IsNull()) return;
  if (!is_map()) fail("expected 'key: value' pairs");
  std::set<std::size_t> seen;
  for (const auto& pair : *node_) {
    const YamlValue key = child(pair.first);
    if (!seen.insert(key.one_of(known, "key")).second)
      key.fail("key '" + key.text() + "' is given twice; merge the two");
  }
}

std::vector<std::pair<std::string, YamlValue>> YamlValue::members() const {
  if (!node_->IsNull() && !is_map()) fail("expected 'key: value' pairs");
  std::vector<std::pair<std::string, YamlValue>> result;
  for (const auto& pair : *node_) {
    const YamlValue key = child(pair.first);
    result.emplace_back(key.text(), key.child(pair.second));
  }
  return result;
}

std::optional<YamlValue> YamlValue::find(std::string_view key) const {
  if (!is_map()) return std::nullopt;
  for (const auto& pair : *node_) {
    if (pair.first.Scalar() == key) return child(pair.first).child(pair.second);
  }
  return std::nullopt;
}

YamlValue YamlValue::at(std::string_view key) const {
  if (auto value = find(key)) return *value;
  fail("missing key '" + std::string(key) + "'");
}

bool YamlValue::is_map() const { return node_->IsMap(); }

std::vector<YamlValue> YamlValue::items() const {
  if (node_->IsNull()) return {};
  if (!node_->IsSequence()) return {*this};
  std::vector<YamlValue> result;
  for (const YAML::Node& item : *node_) result.push_back(child(item));
  return result;
}

std::vector<YamlValue> YamlValue::items_of(std::string_view key) const {
  const auto list = find(key);
  return list ? list->items() : std::vector<YamlValue>();
}

std::vector<std::string> YamlValue::texts_of(std::string_view key) const {
  std::vector<std::string> result;
  for (const YamlValue& item : items_of(key)) result.push_back(item.text());
  return result;
}

std::string YamlValue::text() const {
  if (!node_->IsScalar()) fail(node_->IsNull() ? "a value is missing" : "expected one value, not a list or a map");
  return node_->Scalar();
}

long long YamlValue::integer(long long least, long long most) const {
  const std::string digits = text();
  long long value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size() || value < least || value > most) {
    fail("expected a whole number from " + std::to_string(least) + " to " + std::to_string(most) + ", not '" + digits +
         "'");
  }
  return value;
}

bool YamlValue::boolean() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(*node_, value)) fail("expected true or false");
  return value;
}

std::size_t YamlValue::one_of(std::span<const std::string_view> choices, std::string_view what) const {
  const std::string word = text();
  const auto found = std::ranges::find(choices, word);
  if (found == choices.end()) fail(unknown_word(what, word, choices));
  return found - choices.begin();
}

std::string YamlValue::where() const { return *file_ + ":" + std::to_string(line_); }

void YamlValue::fail(const std::string& message) const { throw ConfigError(where() + ": " + message); }

}  // namespace weir::rules
