#include "rules/yaml_reader.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <set>

#include "rules/yaml_tree.hpp"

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

YamlValue::YamlValue(std::shared_ptr<const YamlNode> node, std::shared_ptr<const std::string> file, int fallback_line)
    : node_(std::move(node)),
      file_(std::move(file)),
      // An empty value is marked at the next token, which may be lines later.
      line_(node_->kind == YamlNode::null ? fallback_line : node_->line) {}

std::string YamlValue::flat() const { return flatten(*node_); }

YamlValue YamlValue::from_flat(std::string_view flat, std::string file) {
  return {unflatten(flat), std::make_shared<const std::string>(std::move(file)), 1};
}

YamlValue YamlValue::parse(std::string_view text, std::string file) {
  const auto name = std::make_shared<const std::string>(std::move(file));
  const auto at_line = [&](const YAML::Mark& mark) { return *name + ":" + std::to_string(mark.line + 1) + ": "; };
  try {
    const auto documents = parse_documents(with_newlines(text));
    if (documents.size() > 1) YamlValue(documents[1], name, 1).fail("a second document; remove the '---'");
    return {documents.empty() ? std::make_shared<YamlNode>() : documents.front(), name, 1};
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
  if (node_->kind == YamlNode::null) return;
  if (!is_map()) fail("expected 'key: value' pairs");
  std::set<std::size_t> seen;
  for (std::size_t i = 0; i < node_->children.size(); i += 2) {
    const YamlValue key = child(node_->children[i]);
    if (!seen.insert(key.one_of(known, "key")).second)
      key.fail("key '" + key.text() + "' is given twice; merge the two");
  }
}

std::vector<std::pair<std::string, YamlValue>> YamlValue::members() const {
  if (node_->kind != YamlNode::null && !is_map()) fail("expected 'key: value' pairs");
  std::vector<std::pair<std::string, YamlValue>> result;
  for (std::size_t i = 0; i < node_->children.size(); i += 2) {
    const YamlValue key = child(node_->children[i]);
    result.emplace_back(key.text(), key.child(node_->children[i + 1]));
  }
  return result;
}

std::optional<YamlValue> YamlValue::find(std::string_view key) const {
  if (!is_map()) return std::nullopt;
  for (std::size_t i = 0; i < node_->children.size(); i += 2) {
    if (node_->children[i]->text == key) return child(node_->children[i]).child(node_->children[i + 1]);
  }
  return std::nullopt;
}

YamlValue YamlValue::at(std::string_view key) const {
  if (auto value = find(key)) return *value;
  fail("missing key '" + std::string(key) + "'");
}

bool YamlValue::is_map() const { return node_->kind == YamlNode::map; }

std::vector<YamlValue> YamlValue::items() const {
  if (node_->kind == YamlNode::null) return {};
  if (node_->kind != YamlNode::list) return {*this};
  std::vector<YamlValue> result;
  result.reserve(node_->children.size());
  for (const auto& item : node_->children) result.push_back(child(item));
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
  if (node_->kind != YamlNode::scalar)
    fail(node_->kind == YamlNode::null ? "a value is missing" : "expected one value, not a list or a map");
  return node_->text;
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
  if (!YAML::convert<bool>::decode(YAML::Node(node_->text), value)) fail("expected true or false");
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
