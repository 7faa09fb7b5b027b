#include "runtime-guard/enforce/relay.hpp"

namespace weir::enforcement {
namespace {

using Json = nlohmann::json;

constexpr int deepest = 200;
constexpr std::size_t most_name_bytes = 200;
constexpr std::size_t most_pending = 10'000;

/// Discarded for text that is not JSON or nests too deeply.
Json parse(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted) {
      depth += static_cast<int>(text[i] == '[' || text[i] == '{') - static_cast<int>(text[i] == ']' || text[i] == '}');
      if (depth > deepest) return Json::value_t::discarded;
    }
  }
  return Json::parse(text, nullptr, false);
}

const Json& member(const Json& object, const char* key) {
  static const Json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

/// Clients put the id first or last, so it can often be read from a line that cannot.
Json guess_id(std::string_view line) {
  for (const std::size_t at : {line.substr(0, 64).find("\"id\":"), line.rfind("\"id\":")}) {
    if (at == std::string_view::npos) continue;
    const std::string_view rest = line.substr(at + 5);
    Json id = parse(rest.substr(0, rest.find_first_of(",}")));
    if (id.is_number() || id.is_string()) return id;
  }
  return nullptr;
}

}  // namespace

void Relay::learn(const Json& value, const Origin& origin, int depth) {
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    session_.learn(text, origin);
    // Servers take JSON inside a string, too.
    if (depth < deepest && text.size() <= 64U << 10U && (text.starts_with('{') || text.starts_with('['))) {
      learn(parse(text), origin, depth + deepest / 2);
    }
  } else if (value.is_array()) {
    for (const Json& item : value) learn(item, origin, depth + 1);
  } else if (value.is_object()) {
    for (const auto& [key, item] : value.items()) {
      // The first keys are the tool's parameters. Deeper ones may be data, so they stay out of the log.
      if (depth > 0) session_.learn(key, origin);
      learn(item, depth > 0 ? origin : Origin{origin.call, key.substr(0, most_name_bytes)}, depth + 1);
    }
  }
}

std::optional<Relay::Pending> Relay::take(const Json& id) {
  const std::lock_guard lock(mutex_);
  const auto found = pending_.lower_bound(id);
  if (found == pending_.end() || found->first != id) return std::nullopt;
  return std::move(pending_.extract(found).mapped());
}

void Relay::read_request(const Json& message) {
  const Json& method = member(message, "method");
  const Json& parameters = member(message, "params");
  if (method == "notifications/cancelled") {
    // It may never be answered. Its strings are kept like any others.
    if (const std::optional<Pending> pending = take(member(parameters, "requestId"))) session_.end_call(*pending->call);
  }
  // What a model wrote for the server's own request, by sampling or elicitation.
  const Json& written = member(member(message, "result"), "content");
  const bool is_tool = method == "tools/call";
  if (!is_tool && method != "prompts/get" && method != "resources/read" && method != "resources/subscribe" &&
      method != "completion/complete" && written.is_null()) {
    return;
  }
  const Json& name = is_tool ? member(parameters, "name") : method;
  const std::shared_ptr<Call> call = session_.begin_call(name.is_string() ? name.get<std::string>() : "sampling");
  learn(member(parameters, "arguments"), {call, "arguments"}, 0);
  for (const char* key : {"uri", "argument", "inputResponses"}) learn(member(parameters, key), {call, key}, 1);
  learn(written, {call, "content"}, 1);
  if (!written.is_null()) return session_.end_call(*call);
  // A call without an id is never answered, and stays in flight until it is crowded out.
  const std::lock_guard lock(mutex_);
  if (pending_.size() == most_pending) session_.end_call(*pending_.extract(pending_.begin()).mapped().call);
  pending_.emplace(member(message, "id"), Pending{call, is_tool});
}

std::optional<std::string> Relay::from_client(std::string_view line) {
  if (line.find_first_not_of(" \t\r\n") == std::string_view::npos) return std::nullopt;
  const Json message = parse(line);
  if (message.is_discarded()) {
    if (session_.monitors()) return std::nullopt;
    // The server's parser may be more forgiving, and would then act on strings that were never learnt.
    const Json error = {{"code", -32700},
                        {"message",
                         "weir-guard refused this message: it is not one line of valid JSON and Unicode, "
                         "nested at most 200 deep"}};
    return Json{{"jsonrpc", "2.0"}, {"id", guess_id(line)}, {"error", error}}.dump() + '\n';
  }
  if (!message.is_array()) read_request(message);
  if (message.is_array()) std::ranges::for_each(message, [&](const Json& one) { read_request(one); });
  return std::nullopt;
}

bool Relay::amend(Json& message) {
  if (!message.contains("id") || message.contains("method")) return false;
  const std::optional<Pending> pending = take(message["id"]);
  if (!pending) return false;
  const bool failed = message.contains("error") || member(member(message, "result"), "isError") == true;
  const std::string refusal = session_.refusal_of(*pending->call, failed);
  session_.end_call(*pending->call);
  if (refusal.empty()) return false;
  const Json type = member(member(message, "result"), "resultType");
  message = {{"jsonrpc", "2.0"}, {"id", message["id"]}};
  if (pending->is_tool) {
    message["result"] = {{"content", Json::array({{{"type", "text"}, {"text", refusal}}})}, {"isError", true}};
    if (!type.is_null()) message["result"]["resultType"] = "complete";
  } else {
    message["error"] = {{"code", -32602}, {"message", refusal}};
  }
  return true;
}

std::optional<std::string> Relay::from_server(std::string_view line) {
  Json message = parse(line);
  // Servers pass on bytes that are not Unicode, and the call has ended all the same.
  if (message.is_discarded() && line.starts_with('{')) message = {{"id", guess_id(line)}};
  bool amended = !message.is_array() && amend(message);
  if (message.is_array()) std::ranges::for_each(message, [&](Json& one) { amended |= amend(one); });
  return amended ? std::optional(message.dump() + '\n') : std::nullopt;
}

}  // namespace weir::enforcement
