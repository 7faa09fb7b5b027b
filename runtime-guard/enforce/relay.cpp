#include "runtime-guard/enforce/relay.hpp"
#include "runtime-guard/messages/lines.hpp"

namespace weir::enforcement {
namespace {

constexpr int deepest = 200;
constexpr std::size_t most_values = 1'000'000;
constexpr std::size_t most_name_bytes = 200;
constexpr std::size_t most_pending = 10'000;

Result<Json> parse(std::string_view text) { return parse_json(text, deepest, most_values); }

/// The keys and strings of a JSON text, as far as it can be read. A tree would lose one value of a repeated key.
class Strings : public nlohmann::json_sax<Json> {
 public:
  std::vector<std::string> found;

  bool string(std::string& text) override {
    found.push_back(text);
    return true;
  }
  bool key(std::string& text) override { return string(text); }
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(std::int64_t) override { return true; }
  bool number_unsigned(std::uint64_t) override { return true; }
  bool number_float(double, const std::string&) override { return true; }
  bool binary(Json::binary_t&) override { return true; }
  bool start_object(std::size_t) override { return true; }
  bool end_object() override { return true; }
  bool start_array(std::size_t) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(std::size_t, const std::string&, const Json::exception&) override { return false; }
};

std::string error_line(const Json& id, int code, const std::string& why) {
  const Json error = {{"code", code}, {"message", "weir-guard refused this message: it " + why}};
  return dump({{"jsonrpc", "2.0"}, {"id", id}, {"error", error}}) + '\n';
}

bool is_failure(const Json& answer) {
  return answer.contains("error") || member(member(answer, "result"), "isError") == true;
}

/// Clients put the id first or last, so it can often be read from a line that cannot.
Json guess_id(std::string_view line) {
  for (const std::size_t at : {line.substr(0, 64).find("\"id\":"), line.rfind("\"id\":")}) {
    if (at == std::string_view::npos) continue;
    const std::string_view rest = line.substr(at + 5);
    Json id = parse(rest.substr(0, rest.find_first_of(",}"))).value_or(Json());
    if (id.is_number() || id.is_string()) return id;
  }
  return nullptr;
}

}  // namespace

void Relay::learn(const Json& value, const Origin& origin, int depth) {
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    if (!session_.learn(text, origin) && !session_.monitors()) {
      throw Refused({"", "too-large", "has more text than can be remembered, with the other calls in flight"});
    }
    // Servers take JSON inside a string, too.
    if (depth < deepest && text.size() <= 64U << 10U && (text.starts_with('{') || text.starts_with('['))) {
      Strings inner;
      Json::sax_parse(text, &inner);
      learn(std::move(inner.found), origin, depth + deepest / 2);
    }
  } else if (value.is_array()) {
    for (const Json& item : value) learn(item, origin, depth + 1);
  } else if (value.is_object()) {
    for (const auto& [key, item] : value.items()) {
      // The first keys are the tool's parameters. Deeper ones may be data, so they stay out of the log.
      if (depth > 0) learn(key, origin, deepest);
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
  try {
    learn(member(parameters, "arguments"), {call, "arguments"}, 0);
    for (const char* key : {"uri", "argument", "inputResponses"}) learn(member(parameters, key), {call, key}, 1);
    learn(written, {call, "content"}, 1);
  } catch (const Refused&) {
    session_.end_call(*call);
    throw;
  }
  if (!written.is_null()) return session_.end_call(*call);
  // A call without an id is never answered, and stays in flight until it is crowded out.
  const std::lock_guard lock(mutex_);
  if (pending_.size() == most_pending) session_.end_call(*pending_.extract(pending_.begin()).mapped().call);
  pending_.emplace(member(message, "id"), Pending{call, is_tool});
}

std::optional<std::string> Relay::from_client(std::string_view line) {
  if (is_blank_line(line)) return std::nullopt;
  const Result<Json> message = parse(line);
  try {
    if (!message.value().is_array()) read_request(*message);
    if (message->is_array()) std::ranges::for_each(*message, [&](const Json& one) { read_request(one); });
    return std::nullopt;
  } catch (const Refused& refused) {
    if (session_.monitors()) return std::nullopt;
    // The server's parser may be more forgiving, and would then act on strings that were never learnt.
    return error_line(message ? member(*message, "id") : guess_id(line), message ? -32600 : -32700,
                      refused.refusal().reason);
  }
}

std::string Relay::long_line_from_client(const Outline& line) {
  return error_line(guess_id(line.text()), -32600, "is longer than 256 MiB");
}

std::string Relay::long_line_from_server(const Outline& line) {
  const Json top = parse(line.text()).value_or(Json());
  const std::optional<Pending> pending = top.contains("method") ? std::nullopt : take(member(top, "id"));
  if (pending) session_.end_call(*pending->call);
  if (!top.contains("id") || top.contains("method")) return "";
  return error_line(top["id"], -32603, "has an answer longer than 256 MiB");
}

bool Relay::amend(Json& message, const std::function<bool()>& has_failed) {
  if (!message.contains("id") || message.contains("method")) return false;
  const std::optional<Pending> pending = take(message["id"]);
  if (!pending) return false;
  std::string refusal = session_.refusal_of(*pending->call, true);
  if (!refusal.empty()) refusal = session_.refusal_of(*pending->call, has_failed());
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
  // An answer may be large, and nearly always its id is all that matters.
  const Outline outline = Outline().add(line);
  const bool is_batch = outline.text().find('[') < outline.text().find('{');
  Json message = parse(is_batch ? line : outline.text()).value_or(Json());
  // Servers pass on bytes that are not Unicode, and the call has ended all the same.
  if (message.is_null() && line.starts_with('{')) message = {{"id", guess_id(line)}};
  bool amended = !message.is_array() && amend(message, [&] {
    if (Result<Json> whole = parse(line)) message = std::move(*whole);
    return is_failure(message);
  });
  if (message.is_array()) {
    for (Json& one : message) amended |= amend(one, [&] { return is_failure(one); });
  }
  return amended ? std::optional(dump(message) + '\n') : std::nullopt;
}

}  // namespace weir::enforcement
