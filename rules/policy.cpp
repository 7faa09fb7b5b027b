#include "rules/policy.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "rules/yaml_reader.hpp"

namespace weir::rules {
namespace {

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t length = std::min(text.size(), text.find_first_of(separators));
    if (length > 0) parts.emplace_back(text.substr(0, length));
    text.remove_prefix(std::min(text.size(), length + 1));
  }
  return parts;
}

/// A list of words may also be written as one text with spaces.
std::vector<std::string> words_of(const YamlValue& row, std::string_view key) {
  std::vector<std::string> words;
  for (const std::string& text : row.texts_of(key)) std::ranges::move(split(text, " \n"), std::back_inserter(words));
  return words;
}

/// Each of `names`, in each of the row's classes if it lists any.
std::vector<Signature> signatures(const YamlValue& row, const std::vector<std::string>& names) {
  if (names.empty()) row.fail("a name is missing");
  const std::vector<std::string> owners = words_of(row, "in");
  std::vector<Signature> result;
  for (const std::string& written : names) {
    const std::size_t at = written.find('@');
    Signature signature{.name = written.substr(0, at)};
    if (at != std::string::npos) signature.parameters = split(std::string_view(written).substr(at + 1), ",");
    if (signature.name.find("operator") == std::string::npos &&
        signature.name.find_first_of("(<") != std::string::npos) {
      row.fail("write '" + written + "' without parameters or template arguments");
    }
    if (owners.empty()) result.push_back(signature);
    for (const std::string& owner : owners) {
      const std::string own_name = owner.substr(owner.rfind(':') + 1);
      result.push_back(
          {(owner == "::" ? "" : owner) + "::" + (signature.name == "constructor" ? own_name : signature.name),
           signature.parameters});
    }
  }
  return result;
}

std::vector<Signature> functions_of(const YamlValue& row) {
  row.at("function");
  return signatures(row, words_of(row, "function"));
}

std::vector<int> positions(const YamlValue& list, bool may_return) {
  std::vector<int> result;
  for (const YamlValue& item : list.items()) {
    const std::string word = item.text();
    if (word == "this") {
      result.push_back(receiver);
    } else if (word == "return" && may_return) {
      result.push_back(returned);
    } else if (word.find_first_not_of("-0123456789") == std::string::npos) {
      result.push_back(item.integer(0, 255));
    } else {
      const std::array<std::string_view, 3> choices = {"0", "this", "return"};
      item.fail(unknown_word("position", word, std::span(choices).first(may_return ? 3 : 2)));
    }
  }
  if (result.empty()) list.fail("expected at least one position, counted from 0");
  return result;
}

Rule read_rule(const YamlValue& value) { return static_cast<Rule>(value.one_of(rule_names, "rule")); }

std::string read_reason(const YamlValue& row) {
  std::string reason = row.at("reason").text();
  if (reason.find_first_not_of(" \t\n") == std::string::npos) row.at("reason").fail("the reason is empty");
  return reason;
}

/// The index of the one key among `keys` that the row has.
std::optional<std::size_t> only_key(const YamlValue& row, std::span<const std::string_view> keys) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!row.find(keys[i])) continue;
    if (found) row.fail("give only one of '" + std::string(keys[*found]) + "' and '" + std::string(keys[i]) + "'");
    found = i;
  }
  return found;
}

Source read_source(const YamlValue& row, bool built_in) {
  static constexpr std::array<std::string_view, 10> kinds = {"function", "callback", "override", "field",  "type",
                                                             "variable", "key",      "holder",   "marker", "handler"};
  row.expect_keys({"function", "callback",   "override", "field", "type",   "variable",  "key",
                   "holder",   "marker",     "handler",  "in",    "taints", "parameter", "under",
                   "beside",   "not_beside", "mentions", "types", "what",   "process"});
  const auto kind = only_key(row, kinds);
  if (!kind)
    row.fail("a source needs one of: function callback override field type variable key holder marker handler");
  Source source{.kind = static_cast<SourceKind>(*kind), .built_in = built_in};
  switch (source.kind) {
    case SourceKind::function:
      row.expect_keys({"function", "in", "taints", "what", "process"});
      source.positions = row.find("taints") ? positions(row.at("taints"), true) : std::vector{returned};
      break;
    case SourceKind::callback:
    case SourceKind::override_:
      row.expect_keys({kinds[*kind], "in", "parameter", "what", "process"});
      source.positions = positions(row.at("parameter"), false);
      break;
    case SourceKind::key:
    case SourceKind::holder:
      row.expect_keys({kinds[*kind], "under", "beside", "not_beside", "mentions", "what", "process"});
      source.under = words_of(row, "under");
      source.beside = words_of(row, "beside");
      source.not_beside = words_of(row, "not_beside");
      source.mentions = row.texts_of("mentions");
      break;
    case SourceKind::marker:
      row.expect_keys({"marker", "mentions", "what", "process"});
      source.mentions = row.texts_of("mentions");
      break;
    case SourceKind::handler:
      row.expect_keys({"handler", "types", "what"});
      source.types = words_of(row, "types");
      break;
    default:
      row.expect_keys({kinds[*kind], "in", "what", "process"});
  }
  if (source.kind >= SourceKind::key && source.kind <= SourceKind::marker) {
    for (const YamlValue& item : row.items_of(kinds[*kind])) source.names.push_back({item.text()});
  } else {
    source.names = signatures(row, words_of(row, kinds[*kind]));
  }
  if (const auto what = row.find("what")) source.what = what->text();
  if (const auto process = row.find("process")) source.process = process->boolean();
  return source;
}

Sink read_sink(const YamlValue& row, bool built_in) {
  row.expect_keys({"function", "in", "args", "rule", "when"});
  Sink sink{functions_of(row), positions(row.at("args"), false), read_rule(row.at("rule"))};
  sink.built_in = built_in;
  if (const auto when = row.find("when")) {
    when->expect_keys({"arg", "is"});
    sink.when_argument = when->at("arg").integer(0, 255);
    for (const YamlValue& item : when->at("is").items()) sink.when_is.push_back(item.text());
  }
  return sink;
}

MessageSink read_message_sink(const YamlValue& row) {
  row.expect_keys({"message", "key", "rule"});
  return {row.texts_of("message"), row.at("key").text(), read_rule(row.at("rule"))};
}

Mapper read_mapper(const YamlValue& row, bool built_in) {
  static constexpr std::array<std::string_view, 4> kinds = {"maps", "guards", "checks", "accepts"};
  row.expect_keys({"function", "in", "rules", "reason", "maps", "guards", "checks", "accepts"});
  Mapper mapper{.functions = functions_of(row), .reason = read_reason(row), .where = row.where(), .built_in = built_in};
  for (const YamlValue& rule : row.at("rules").items()) mapper.rules |= bit_of(read_rule(rule));
  if (mapper.rules == 0) row.at("rules").fail("expected at least one rule");
  if (const auto kind = only_key(row, kinds)) {
    mapper.kind = static_cast<MapperKind>(*kind);
    mapper.positions = positions(row.at(kinds[*kind]), mapper.kind == MapperKind::maps);
  }
  return mapper;
}

void read_models(const YamlValue& row, std::vector<Model>& models) {
  row.expect_keys({"in", "functions"});
  for (const auto& [names, effects] : row.at("functions").members()) {
    try {
      const std::string source = effects.text();
      models.push_back({signatures(row, split(names, " \n")), parse_effects(source == "nothing" ? "" : source)});
    } catch (const std::invalid_argument& error) {
      effects.fail(error.what());
    }
  }
}

FieldModel read_field(const YamlValue& row) {
  static constexpr std::array<std::string_view, 6> roles = {"first", "second", "child", "sibling", "content", "clean"};
  row.expect_keys({"field", "is"});
  return {words_of(row, "field"), static_cast<FieldRole>(row.at("is").one_of(roles, "role"))};
}

Library read_library(const YamlValue& row) {
  row.expect_keys({"folders", "files", "marker", "with"});
  return {row.texts_of("folders"), row.texts_of("files"), row.find("marker") ? row.at("marker").text() : "",
          row.texts_of("with")};
}

std::string read_date(const YamlValue& value) {
  std::string text = value.text();
  const bool shaped = text.size() == 10 && text[4] == '-' && text[7] == '-' &&
                      std::ranges::count_if(text, [](char c) { return c >= '0' && c <= '9'; }) == 8;
  const auto number = [&](std::size_t start) { return std::stoi(text.substr(start)); };
  if (!shaped || !(std::chrono::year(number(0)) / number(5) / number(8)).ok()) {
    value.fail("expected a date as YYYY-MM-DD, not '" + text + "'");
  }
  return text;
}

Waiver read_waiver(const YamlValue& row) {
  row.expect_keys({"entry", "rule", "argument", "reason", "expires"});
  Waiver waiver{.entry = row.at("entry").text(), .rule = read_rule(row.at("rule")), .reason = read_reason(row)};
  if (const auto argument = row.find("argument")) waiver.argument = argument->text();
  if (const auto expires = row.find("expires")) waiver.expires = read_date(*expires);
  waiver.where = row.where();
  return waiver;
}

AcceptedGap read_accepted(const YamlValue& row) {
  row.expect_keys({"gap", "files", "reason"});
  return {static_cast<Gap>(row.at("gap").one_of(gap_names, "gap")), row.texts_of("files"), read_reason(row)};
}

}  // namespace

bool name_matches(std::string_view pattern, std::string_view qualified) {
  if (pattern.ends_with("::*")) {
    const std::size_t owner_end = qualified.rfind("::");
    if (owner_end == std::string_view::npos) return false;
    pattern.remove_suffix(3);
    qualified = qualified.substr(0, owner_end);
  }
  if (pattern.starts_with("::")) return qualified == pattern.substr(2);
  if (!qualified.ends_with(pattern)) return false;
  qualified.remove_suffix(pattern.size());
  return qualified.empty() || qualified.ends_with("::");
}

void read_pack(const YamlValue& document, bool built_in, Policy& policy) {
  document.expect_keys({"version", "sources", "sinks", "mappers", "waivers", "accept", "exclude", "include", "programs",
                        "models", "fields", "libraries", "header_folders", "guard"});
  if (const auto version = document.find("version"); version && version->text() != "1") {
    version->fail("this Weir reads version 1, not '" + version->text() + "'");
  }
  for (const YamlValue& row : document.items_of("sources")) policy.sources.push_back(read_source(row, built_in));
  for (const YamlValue& row : document.items_of("sinks")) {
    row.find("message") ? policy.message_sinks.push_back(read_message_sink(row))
                        : policy.sinks.push_back(read_sink(row, built_in));
  }
  for (const YamlValue& row : document.items_of("mappers")) policy.mappers.push_back(read_mapper(row, built_in));
  for (const YamlValue& row : document.items_of("waivers")) policy.waivers.push_back(read_waiver(row));
  for (const YamlValue& row : document.items_of("accept")) policy.accepted.push_back(read_accepted(row));
  for (const YamlValue& row : document.items_of("exclude")) policy.exclude.push_back(row.text());
  for (const YamlValue& row : document.items_of("include")) policy.include.push_back(row.text());
  for (const YamlValue& row : document.items_of("programs")) policy.programs.push_back(read_program(row));
  for (const YamlValue& row : document.items_of("models")) read_models(row, policy.models);
  for (const YamlValue& row : document.items_of("fields")) policy.fields.push_back(read_field(row));
  for (const YamlValue& row : document.items_of("libraries")) policy.libraries.push_back(read_library(row));
  for (const YamlValue& row : document.items_of("header_folders")) policy.header_folders.push_back(row.text());
  if (const auto guard = document.find("guard")) {
    guard->expect_keys({"roots", "write", "read", "hide", "origins"});
    policy.guard = {guard->texts_of("roots"), guard->texts_of("write"), guard->texts_of("read"),
                    guard->texts_of("hide"), guard->texts_of("origins")};
  }
}

std::optional<std::filesystem::path> find_config(const std::filesystem::path& start) {
  for (std::filesystem::path folder = std::filesystem::absolute(start);; folder = folder.parent_path()) {
    std::error_code not_a_folder;
    if (std::filesystem::exists(folder / "weir.yaml", not_a_folder)) return folder / "weir.yaml";
    if (folder == folder.root_path()) return std::nullopt;
  }
}

}  // namespace weir::rules
