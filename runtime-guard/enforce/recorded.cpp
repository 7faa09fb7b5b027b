#include "runtime-guard/enforce/recorded.hpp"

#include <utility>

#include "rules/yaml_reader.hpp"

namespace weir::enforcement {
namespace {

using Json = nlohmann::json;
using Texts = std::vector<std::string>;
using rules::Rule;

/// A lone string is a list of one.
Texts texts_of(const Json& record, const std::string& key) {
  const auto found = record.find(key);
  if (found == record.end()) return {};
  if (found->is_string()) return {found->get<std::string>()};
  if (found->is_array() && std::ranges::all_of(*found, &Json::is_string)) return found->get<Texts>();
  throw std::invalid_argument("'" + key + "' must be a list of strings");
}

std::string text_of(const Json& record, const std::string& key, const std::string& fallback = "") {
  if (!record.contains(key)) return fallback;
  if (!record[key].is_string()) throw std::invalid_argument("'" + key + "' must be a string");
  return record[key];
}

/// Whether the key has the second of its two values.
bool chooses(const Json& record, const std::string& key, const std::string& usual, const std::string& other) {
  const std::string value = text_of(record, key, usual);
  if (value != usual && value != other) throw std::invalid_argument("'" + key + "' must be " + usual + " or " + other);
  return value == other;
}

/// Under `eval`, a text is a library's path, an interpreter's command line, or the code itself.
Sink sink_for_eval(const std::string& text, const Settings& settings) {
  if (text.find_first_of(" \n(;=`") == std::string::npos) return Sink::library;
  return rules::find_program(settings.programs, text.substr(0, text.find(' '))) ? Sink::shell : Sink::exec;
}

Sink sink_for(const Json& record, const Settings& settings) {
  const std::string name = text_of(record, "rule");
  const std::optional<Rule> rule = rules::rule_named(name);
  if (!rule) throw std::invalid_argument(rules::unknown_word("rule", name, rules::rule_names));
  if (record.contains("argv")) return Sink::exec;
  switch (*rule) {
    case Rule::sql:
      return chooses(record, "engine", "sqlite", "postgres") ? Sink::postgres : Sink::sqlite;
    case Rule::path:
      return chooses(record, "access", "read", "write") ? Sink::write : Sink::read;
    case Rule::template_:
      return Sink::format;
    case Rule::network:
      return Sink::url;
    case Rule::eval:
      return sink_for_eval(text_of(record, "text"), settings);
    default:
      return Sink::shell;
  }
}

}  // namespace

std::optional<Objection> decide_record(const Json& record, Settings settings) {
  if (!record.is_object()) throw std::invalid_argument("expected one JSON object");
  if (!record.contains("untrusted")) throw std::invalid_argument("'untrusted' is missing");
  if (!record.contains("text") && !record.contains("argv")) throw std::invalid_argument("'text' is missing");
  if (record.contains("root"))
    settings.guard.roots = {std::filesystem::weakly_canonical(std::filesystem::absolute(text_of(record, "root")))};
  const std::string folder =
      settings.guard.roots.empty() ? std::filesystem::current_path().string() : settings.guard.roots[0];
  std::string text = text_of(record, "text");
  Texts arguments = texts_of(record, "argv");
  const Sink sink = sink_for(record, settings);
  if (sink == Sink::exec && !record.contains("argv")) arguments = {"python", "-c", std::exchange(text, "")};
  const Texts environment = texts_of(record, "environment");

  Judge judge(std::move(settings));
  for (const bool in_flight : {false, true}) {
    const Origin origin{std::make_shared<Call>(Call{text_of(record, "tool"), in_flight}), text_of(record, "argument")};
    for (const std::string& value : texts_of(record, in_flight ? "untrusted" : "kept")) judge.learn(value, origin);
  }
  // A sink takes a C string.
  return judge.decide({.sink = sink,
                       .text = std::string_view(text).substr(0, text.find('\0')),
                       .arguments = {arguments.begin(), arguments.end()},
                       .environment = {environment.begin(), environment.end()},
                       .folder = folder});
}

}  // namespace weir::enforcement
